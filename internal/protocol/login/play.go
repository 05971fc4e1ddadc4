package login

const (
	// PlayPath is the route that upgrades to a WebSocket.
	PlayPath = "/v1/play"
	// Subprotocol is the WebSocket's binary subprotocol.
	Subprotocol = "superserver.1"
	// NoSession is the code that refuses a Resume whose session or secret is unknown.
	NoSession = "no_session"
)

// PlayRequest is a login as the first message on a WebSocket.
type PlayRequest struct {
	Request
	Register bool `json:"register,omitempty"` // make the account first, if the name is free
}

// PlayReply is the answer to a PlayRequest that succeeded.
type PlayReply struct {
	Type      string `json:"type,omitempty"` // "login", in a subprotocol whose messages all have a type
	Protocol  int    `json:"protocol"`
	Session   string `json:"session"`          // 16 hex digits
	Secret    string `json:"secret,omitempty"` // for a Resume
	Token     string `json:"token"`
	Login     uint64 `json:"login"`
	TimeoutMS int    `json:"timeout_ms"`
	Who
}

// Resume is the first message on a WebSocket that takes over a session.
type Resume struct {
	Session string `json:"session"`
	Secret  string `json:"secret"`
	Replies uint32 `json:"replies"` // how many the client has received
	Notice  uint32 `json:"notice"`  // the number of the last that it received
}

// Resumed is the answer to a Resume that succeeded.
type Resumed struct {
	Events uint32 `json:"events"` // how many the session has received
}

// PlayFailure is the answer to a first message that was refused.
type PlayFailure struct {
	Type string `json:"type,omitempty"` // "error", in a subprotocol whose messages all have a type
	Failure
	RetryAfter int `json:"retry_after,omitempty"` // seconds
}
