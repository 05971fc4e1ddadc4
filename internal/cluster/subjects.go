package cluster

// Every subject begins with "superserver.". A manager's holds the random name
// under which it took the lease, so worlds can share a NATS and a deposed
// manager hears from nobody new.
const inboxPrefix = "superserver.inbox"

func helloSubject(holder string) string      { return "superserver.manager." + holder + ".hello" }
func askManagerSubject(holder string) string { return "superserver.manager." + holder + ".ask" }

func upSubject(link string) string         { return "superserver.link." + link + ".up" }
func downSubject(link string) string       { return "superserver.link." + link + ".down" }
func askGatewaySubject(link string) string { return "superserver.link." + link + ".ask" }

// hello is a gateway's request for a link, and greeting the manager's reply.
// Both are JSON, which every version can read.
type hello struct {
	Version int    `json:"version"`
	Build   string `json:"build"`
	Name    string `json:"name"`
}

type greeting struct {
	Link    string `json:"link,omitempty"`
	Name    string `json:"name"`
	Refusal string `json:"refusal,omitempty"`
}
