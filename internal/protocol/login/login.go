// Package login holds the JSON bodies of the HTTPS login, which the server and
// the Go SDK share. It has no state.
package login

// Protocol is the version of the wire protocol.
const Protocol = 1

// The routes that make an account and a session. Both take a Request by POST.
const (
	RegisterPath = "/v1/register"
	LoginPath    = "/v1/login"
)

// Request carries a name and a password or, except to register, a token or a guest's secret.
type Request struct {
	Name     string `json:"name,omitempty"`
	Password string `json:"password,omitempty"`
	Token    string `json:"token,omitempty"`
	Guest    string `json:"guest,omitempty"` // with Name, a login makes the account if there is none
	Protocol int    `json:"protocol,omitempty"`
	// Character is a character's name. A login without it enters as the one last played.
	Character string `json:"character,omitempty"`
	// ReturnTo goes with the token of a client that lost its session and returns
	// by itself. It is the Login of the last Reply.
	ReturnTo uint64 `json:"return_to,omitempty"`
}

// Reply is the answer to a login that succeeded.
type Reply struct {
	Protocol  int    `json:"protocol"`
	Session   string `json:"session"` // 16 hex digits
	Key       []byte `json:"key"`     // 16 bytes
	Token     string `json:"token"`
	Events    string `json:"events"` // host:port, UDP
	Feed      string `json:"feed"`   // host:port, TCP
	TimeoutMS int    `json:"timeout_ms"`
	Login     uint64 `json:"login"` // its number among the account's logins
	Who
}

// Who names the account and the character of a login.
type Who struct {
	Name      string `json:"name,omitempty"` // the account's
	Character string `json:"character,omitempty"`
	UID       uint64 `json:"uid,omitempty"`
}

// Failure is the body of every answer with a status of 400 or more.
type Failure struct {
	Code    string `json:"error"`
	Message string `json:"message"`
	Reason  string `json:"reason,omitempty"` // of a ban or a kick, as it was given
}

// The codes of a Failure, with their statuses.
const (
	BadRequest         = "bad_request"         // 400; also 404 and 405
	BadName            = "bad_name"            // 400
	BadPassword        = "bad_password"        // 400
	WrongProtocol      = "wrong_protocol"      // 400
	WrongCredentials   = "wrong_credentials"   // 401
	BadToken           = "bad_token"           // 401
	Banned             = "banned"              // 403
	Kicked             = "kicked"              // 403
	RegistrationClosed = "registration_closed" // 403
	NoGuests           = "no_guests"           // 403
	NeedsPassword      = "needs_password"      // 403
	NoCharacter        = "no_character"        // 404
	TooManyCharacters  = "too_many_characters" // 409
	LastCharacter      = "last_character"      // 409
	InWorld            = "in_world"            // 409
	NameTaken          = "name_taken"          // 409
	Replaced           = "replaced"            // 409
	TooLarge           = "too_large"           // 413
	TooManyAttempts    = "too_many_attempts"   // 429
	Full               = "full"                // 503
	Busy               = "busy"                // 503
)
