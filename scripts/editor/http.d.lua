---@meta
-- HTTP requests to other services, for lua-language-server.

---@class (exact) HTTPOptions
---@field method? "GET"|"HEAD"|"POST"|"PUT"|"PATCH"|"DELETE" GET by default, or POST with json or body.
---@field path? string What follows the service's URL, as plain text such as "/orders/7".
---@field query? table<string, string|number|boolean> The URL's parameters.
---@field headers? table<string, string|number|boolean> Headers besides those that the settings give.
---@field json? any A value to send as JSON.
---@field body? string Text to send as it is, in place of json.

---@class HTTPResponse
---@field status integer Such as 200. A 429 or a 5xx raises an error instead.
---@field headers table<string, string> By their names in lower case.
---@field body string The answer as it came.
---@field json any The decoded body, or nil if it is not JSON.

---The services that the operator's settings name. Only a task can call them.
http = {}

---Waits for a service's answer. It raises an error on a failure, a 429 or a 5xx, so that a job tries again.
---@param service string The NAME of a section [services.NAME] in the server's settings.
---@param options? HTTPOptions
---@return HTTPResponse
function http.request(service, options) end
