package manager_test

import (
	"context"
	"fmt"
	"os"
	"testing/fstest"

	"github.com/superserver/superserver/manager"
)

func ExampleCheck() {
	world := fstest.MapFS{"hello.lua": {Data: []byte(`on("logn", print)`)}}
	findings, err := manager.Check(context.Background(), world)
	if err != nil {
		panic(err)
	}
	for _, finding := range findings {
		fmt.Println(finding.In("."))
	}
	// Output: hello.lua:1: there is no hook "logn"; did you mean "login"?
}

func ExampleTest() {
	world := fstest.MapFS{
		"gold.lua":      {Data: []byte(`on("login", function(player) player:add("gold", 5) end)`)},
		"gold_test.lua": {Data: []byte(`test("a gift", function(t) t:equal(t:join("ana"):get("gold"), 5) end)`)},
	}
	result, err := manager.Test(context.Background(), world, manager.TestConfig{Out: os.Stdout})
	fmt.Println(result.Failed, err)
	// Output:
	// ok   gold_test.lua (1 passed)
	// 0 <nil>
}
