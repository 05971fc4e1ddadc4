package check

import "testing"

func TestMistakesInCallingOutAreFound(t *testing.T) {
	expect(t, folder{"a.lua": `job "a" { run = function()
  http.reqest("s")
  http:request("s")
  http.request("s", { jsno = {} })
  http.request("s", { method = "PSOT" })
  http.request("s", { path = "/a?b=1" })
  http.request("https://example.com")
  http.request("s", { method = "post", path = "/v1.2/a b", json = {} })
  post(1, "a")
  http.request("s")
end }
event "b" { run = function() http.request("s") end }
event "c" { waits = true, run = function()
  http.request("s", { query = { a = 1 } })
  http.request("s", { json = {} })
end }`},
		`a.lua:2: did you mean "request"`, `a.lua:3: with a dot`, `a.lua:4: did you mean "json"`, `a.lua:5: did you mean "POST"`, `a.lua:6: query =`,
		`a.lua:7: not a URL`, `a.lua:10: waits after a change`, `a.lua:12: waits = true`, `a.lua:15: can only GET`)
}

func TestAWorldMayHaveItsOwnHTTP(t *testing.T) {
	expect(t, folder{"a.lua": `http = { request = print, get = print }
event "b" { run = function() http.get(http.request("https://example.com", { own = 1 })) end }`})
}
