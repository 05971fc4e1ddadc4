package client

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/pause"
	"github.com/superserver/superserver/internal/protocol/login"
)

// grant is the result of a successful login.
type grant struct {
	session      cryptoudp.Session
	key          cryptoudp.Key
	token        string
	login        uint64 // the login's number; 0 from a server that sends none
	who          login.Who
	events, feed string
	timeout      time.Duration
}

// gate makes the HTTPS requests. It belongs to Login, and then to Client.run.
type gate struct {
	servers []*url.URL // in the order of the next try
	http    *http.Client
	// The host that last answered, and the address at which it did.
	host    string
	reached net.Addr
}

func newGate(cfg Config) (*gate, error) {
	dial := cfg.Dial // so that the closure below does not keep the password
	servers, err := parseServers(cfg.Server)
	rand.Shuffle(len(servers), func(i, j int) { servers[i], servers[j] = servers[j], servers[i] })
	transport := &http.Transport{
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			ctx, cancel := context.WithTimeout(ctx, dialTimeout)
			defer cancel()
			return dial(ctx, network, address)
		},
		TLSClientConfig:     &tls.Config{RootCAs: cfg.CAs, MinVersion: tls.VersionTLS12},
		TLSHandshakeTimeout: requestTimeout,
		IdleConnTimeout:     requestTimeout,
		MaxConnsPerHost:     1, // so that a try waits for the connection that the last one began
	}
	return &gate{servers: servers, http: &http.Client{
		Transport: transport,
		// A redirect could take the password elsewhere.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, err
}

// attempt is one try at logging in.
type attempt struct {
	login.Request
	register bool
	hurried  bool         // give up early on a slow server, and try the next
	call     *accountCall // sent in place of the login, and then there is no grant
}

func firstAttempt(cfg *Config) attempt {
	a := attempt{Request: login.Request{Character: cfg.Character}, hurried: true}
	switch {
	case cfg.Password != "":
		a.Name, a.Password, a.register = cfg.Name, cfg.Password, cfg.Register
	case cfg.Guest != "":
		a.Name, a.Guest = cfg.Name, cfg.Guest
	default:
		a.Token = cfg.Token
	}
	return a
}

// admit logs in for the first time, waiting as the server asks while ctx allows.
func (g *gate) admit(ctx context.Context, a attempt) (grant, error) {
	defer g.http.CloseIdleConnections()
	var refused error
	for began := time.Now(); ; {
		granted, err := g.try(ctx, a)
		if err != nil && ctx.Err() != nil && refused != nil {
			return grant{}, fmt.Errorf("%w (%w)", refused, ctx.Err())
		}
		if errors.Is(err, errSlow) && time.Since(began) < requestTimeout {
			a.hurried = false // all were slow, so give each its full time
			continue
		}
		wait := retryAfter(err)
		if wait == 0 {
			return granted, err
		}
		refused, wait = err, wait+rand.N(wait/4)
		if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < wait {
			return grant{}, err
		}
		pause.For(ctx, wait)
	}
}

// try asks each server in turn, until one succeeds or gives a refusal that all would give, such as a wrong
// password. Otherwise it returns the error that is the likeliest to be temporary.
func (g *gate) try(ctx context.Context, a attempt) (_ grant, best error) {
	for i, server := range g.servers {
		granted, err := g.tryServer(ctx, server, a)
		if hope(err) == 0 {
			// This server goes last: if its session is lost, it is the likeliest to be down.
			g.servers = slices.Concat(g.servers[i+1:], g.servers[:i+1])
			return granted, err
		}
		if hope(err) > hope(best) || hope(err) == hope(best) && retryAfter(err) < retryAfter(best) {
			best = err
		}
	}
	return grant{}, best
}

// hope ranks a failure by how likely a later try is to succeed. It is 0 for success, and for a
// refusal that every server would give.
func hope(err error) int {
	switch {
	case retryAfter(err) > 0:
		return 4
	case errors.Is(err, errSlow):
		return 3
	case errors.Is(err, ErrUntrusted), fromStranger(err):
		return 2
	case errors.Is(err, ErrUnreachable):
		return 1
	}
	return 0
}

func (g *gate) tryServer(ctx context.Context, server *url.URL, a attempt) (grant, error) {
	var unregistered error
	if a.register {
		// Even if registering is refused, the account may exist already, so the request goes on.
		_, unregistered = g.post(ctx, server, login.RegisterPath, a)
		if errors.Is(unregistered, ErrUnreachable) || errors.Is(unregistered, ErrUntrusted) {
			return grant{}, unregistered
		}
	}
	a.Protocol = login.Protocol
	path := login.LoginPath
	if a.call != nil {
		path = a.call.path
	}
	body, err := g.post(ctx, server, path, a)
	switch {
	case err == nil && a.call != nil:
		return grant{}, a.call.parse(body)
	case err == nil:
		granted, err := parseGrant(body)
		if err == nil && a.Character != "" && granted.who.Character == "" {
			return grant{}, explanation{ErrWrongProtocol, "it is too old to choose a character"}
		}
		return granted, err
	case unregistered != nil && errors.Is(err, ErrWrongPassword):
		return grant{}, unregistered
	}
	return grant{}, err
}

// watch returns the context of one request, which ends with errSlow when it is
// another server's turn. A connection that is under way then goes on, for the
// next try to use: a server that a crowd has slowed loses no work.
func (g *gate) watch(ctx context.Context, server *url.URL, a attempt) (_ context.Context, stop func()) {
	greeting, answer := requestTimeout, requestTimeout
	if len(g.servers) > 1 {
		if greeting = greetingWait; a.hurried && a.Token != "" {
			answer = tokenWait
		} else if a.hurried {
			answer = passwordWait
		}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	limit := time.AfterFunc(greeting, func() { cancel(errSlow) })
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		g.host, g.reached = server.Hostname(), got.Conn.RemoteAddr()
		limit.Reset(answer)
	}}), func() { limit.Stop(); cancel(nil) }
}

func (g *gate) post(ctx context.Context, server *url.URL, path string, a attempt) ([]byte, error) {
	request := login.AccountRequest{Request: a.Request}
	if a.call != nil {
		request.Options, request.NewPassword = a.call.options, a.call.password
	}
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	ctx, stop := g.watch(ctx, server, a)
	defer stop()
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, server.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	post.Header.Set("Content-Type", "application/json")
	// A login left unread in a frozen server could later replace the session that another gave.
	post.Close = path != login.RegisterPath
	response, err := g.http.Do(post)
	if err != nil {
		return nil, transportError(err)
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(io.LimitReader(response.Body, maxLoginReply)); err != nil {
		return nil, transportError(err)
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return body, nil
	}
	var failure login.Failure
	_ = json.Unmarshal(body, &failure) // without a code, the HTTP status decides
	err = failureError(response.StatusCode, failure)
	if response.StatusCode != http.StatusTooManyRequests && response.StatusCode != http.StatusServiceUnavailable {
		return nil, err
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	return nil, refusal{err, time.Duration(min(max(seconds, 1), int(maxRetryAfter.Seconds()))) * time.Second}
}

func parseGrant(body []byte) (grant, error) {
	var reply login.Reply
	errJSON := json.Unmarshal(body, &reply)
	session, errSession := strconv.ParseUint(reply.Session, 16, 64)
	_, _, errEvents := net.SplitHostPort(reply.Events)
	_, _, errFeed := net.SplitHostPort(reply.Feed)
	switch {
	case reply.Protocol != 0 && reply.Protocol != login.Protocol:
		return grant{}, explanation{ErrWrongProtocol, fmt.Sprintf("version %d, not %d", reply.Protocol, login.Protocol)}
	case errors.Join(errJSON, errSession, errEvents, errFeed) != nil || reply.Protocol == 0 || len(reply.Key) != len(cryptoudp.Key{}):
		return grant{}, strangerError("its reply is no login")
	}
	return grant{
		session: cryptoudp.Session(session), key: cryptoudp.Key(reply.Key), token: reply.Token, login: reply.Login, who: reply.Who,
		events: reply.Events, feed: reply.Feed, timeout: time.Duration(max(0, reply.TimeoutMS)) * time.Millisecond,
	}, nil
}
