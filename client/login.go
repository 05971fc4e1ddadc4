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
	"strconv"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/login"
)

// grant is what a login gives.
type grant struct {
	session      cryptoudp.Session
	key          cryptoudp.Key
	token        string
	events, feed string
	timeout      time.Duration
}

// gate makes the HTTPS requests. It belongs to Login, and then to Client.run.
type gate struct {
	servers []*url.URL
	http    *http.Client
	// The host that last answered, and the address at which it did.
	host    string
	reached net.Addr
}

func newGate(cfg Config) (*gate, error) {
	dial := cfg.Dial // so that the closure below does not keep the password
	servers, err := parseServers(cfg.Server)
	transport := &http.Transport{
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			ctx, cancel := context.WithTimeout(ctx, dialTimeout)
			defer cancel()
			return dial(ctx, network, address)
		},
		TLSClientConfig:     &tls.Config{RootCAs: cfg.CAs, MinVersion: tls.VersionTLS12},
		TLSHandshakeTimeout: requestTimeout,
	}
	return &gate{servers: servers, http: &http.Client{
		Transport: transport, Timeout: requestTimeout,
		// A redirect could take the password elsewhere.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, err
}

// admit logs in for the first time, waiting as the server asks while ctx allows.
func (g *gate) admit(ctx context.Context, cfg *Config) (grant, error) {
	request := login.Request{Name: cfg.Name, Password: cfg.Password}
	if cfg.Password == "" {
		request = login.Request{Token: cfg.Token}
	}
	var refused error
	for {
		granted, err := g.try(ctx, request, cfg.Register && cfg.Password != "")
		if err != nil && ctx.Err() != nil && refused != nil {
			return grant{}, fmt.Errorf("%w (%w)", refused, ctx.Err())
		}
		wait := retryAfter(err)
		if wait == 0 {
			return granted, err
		}
		refused, wait = err, wait+rand.N(wait/4)
		if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < wait {
			return grant{}, err
		}
		sleep(ctx, wait)
	}
}

// try asks each server in turn, until one gives an answer that the others would repeat.
func (g *gate) try(ctx context.Context, request login.Request, register bool) (granted grant, err error) {
	defer g.http.CloseIdleConnections()
	var refused error
	for _, server := range g.servers {
		granted, err = g.tryServer(ctx, server, request, register)
		if retryAfter(err) > 0 {
			refused = err
		} else if !errors.Is(err, ErrUnreachable) && !fromStranger(err) {
			return granted, err
		}
	}
	if refused != nil {
		err = refused
	}
	return grant{}, err
}

func (g *gate) tryServer(ctx context.Context, server *url.URL, request login.Request, register bool) (grant, error) {
	var unregistered error
	if register {
		// Whatever the server has against a new account, the old one may still log in.
		_, unregistered = g.post(ctx, server, login.RegisterPath, request)
		if errors.Is(unregistered, ErrUnreachable) || errors.Is(unregistered, ErrUntrusted) {
			return grant{}, unregistered
		}
	}
	request.Protocol = login.Protocol
	body, err := g.post(ctx, server, login.LoginPath, request)
	switch {
	case err == nil:
		return parseGrant(body)
	case unregistered != nil && errors.Is(err, ErrWrongPassword):
		return grant{}, unregistered
	}
	return grant{}, err
}

func (g *gate) post(ctx context.Context, server *url.URL, path string, request login.Request) ([]byte, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		g.host, g.reached = server.Hostname(), got.Conn.RemoteAddr()
	}})
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, server.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	post.Header.Set("Content-Type", "application/json")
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
	_ = json.Unmarshal(body, &failure) // without a code, the status speaks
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
		return grant{}, fmt.Errorf("%w (version %d, not %d)", ErrWrongProtocol, reply.Protocol, login.Protocol)
	case errors.Join(errJSON, errSession, errEvents, errFeed) != nil || reply.Protocol == 0 || len(reply.Key) != len(cryptoudp.Key{}):
		return grant{}, strangerError("its reply is no login")
	}
	return grant{
		session: cryptoudp.Session(session), key: cryptoudp.Key(reply.Key), token: reply.Token,
		events: reply.Events, feed: reply.Feed, timeout: time.Duration(max(0, reply.TimeoutMS)) * time.Millisecond,
	}, nil
}
