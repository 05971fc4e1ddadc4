package admin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/text/printable"
)

const (
	// callTimeout is beyond the longest that the port waits for the database.
	callTimeout = 15 * time.Second
	// reloadTimeout leaves room for a world's migrations.
	reloadTimeout = 5 * time.Minute
	// maxAnswer holds the list of several times the players that a server takes.
	maxAnswer = 64 << 20
)

// Client calls an admin port. Its errors are safe to print.
type Client struct {
	base, data, token string
}

// NewClient takes the address that the server was told to listen on, or a URL,
// and the data folder that holds the token.
func NewClient(address, data string) (*Client, error) {
	base := strings.TrimRight(address, "/")
	if !strings.Contains(address, "://") {
		host, port, err := net.SplitHostPort(base)
		if err != nil {
			return nil, fmt.Errorf("%q is not the address of an admin port: give --admin host:port, such as 127.0.0.1:9734", address)
		}
		if host == "" || net.ParseIP(host).IsUnspecified() {
			host = "localhost"
		}
		base = "http://" + net.JoinHostPort(host, port)
	}
	token, err := ReadToken(data)
	if err != nil {
		return nil, fmt.Errorf("%w; give the server's data folder with --data DIR, as a user who may read it", err)
	}
	return &Client{base: base, data: data, token: token}, nil
}

// Status returns the server's state.
func (c *Client) Status(ctx context.Context) (status Status, err error) {
	err = c.call(ctx, callTimeout, "/v1/status", nil, &status)
	return status, err
}

// Players lists the sessions whose name holds find or whose zone, map, instance or gateway it is, in the order named.
func (c *Client) Players(ctx context.Context, find, sort string) (players Players, err error) {
	err = c.call(ctx, callTimeout, "/v1/players?"+url.Values{"find": {find}, "sort": {sort}}.Encode(), nil, &players)
	return players, err
}

// Instances lists the running instances whose id or key holds find.
func (c *Client) Instances(ctx context.Context, find string) (list Instances, err error) {
	err = c.call(ctx, callTimeout, "/v1/instances?"+url.Values{"find": {find}}.Encode(), nil, &list)
	return list, err
}

// Kick ends a session, and returns whose it was.
func (c *Client) Kick(ctx context.Context, k Kick) (kicked Player, err error) {
	err = c.call(ctx, callTimeout, "/v1/kick", k, &kicked)
	return kicked, err
}

// Announce tells every player, and returns how many there are.
func (c *Client) Announce(ctx context.Context, text string) (int, error) {
	var told announced
	err := c.call(ctx, callTimeout, "/v1/announce", announcement{text}, &told)
	return told.Players, err
}

// Reload has the server read its scripts and its certificate again.
func (c *Client) Reload(ctx context.Context) (r Reloaded, err error) {
	err = c.call(ctx, reloadTimeout, "/v1/reload", struct{}{}, &r)
	return r, err
}

// ReloadHere is Reload for this one of a cluster's processes.
func (c *Client) ReloadHere(ctx context.Context) (r Reloaded, err error) {
	err = c.call(ctx, reloadTimeout, "/v1/reload/here", struct{}{}, &r)
	return r, err
}

// Drain empties a gateway over a time, and returns how many sessions it ended.
// Without force, it fails unless another gateway takes logins.
func (c *Client) Drain(ctx context.Context, over time.Duration, force bool) (int, error) {
	var moved drained
	err := c.call(ctx, over+callTimeout, "/v1/drain", drainOrder{over.Seconds(), force}, &moved)
	return moved.Players, err
}

// Resume lets a drained gateway take players again.
func (c *Client) Resume(ctx context.Context) error {
	return c.call(ctx, callTimeout, "/v1/resume", struct{}{}, &struct{}{})
}

// call is a GET if body is nil, and otherwise a POST.
func (c *Client) call(ctx context.Context, timeout time.Duration, path string, body, result any) error {
	return c.callWith(ctx, timeout, path, http.Header{}, body, result)
}

func (c *Client) callWith(ctx context.Context, timeout time.Duration, path string, header http.Header, body, result any) error {
	method, content := http.MethodGet, []byte(nil)
	if body != nil {
		method = http.MethodPost
		content, _ = json.Marshal(body) // of strings, numbers and valid JSON
	}
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, bytes.NewReader(content))
	if err != nil {
		return fmt.Errorf("%q is not the address of an admin port: give --admin host:port", c.base)
	}
	request.Header = header
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	// No proxy and no redirect, so that the token goes only where it was sent.
	direct := &http.Client{
		Timeout: timeout, Transport: &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := direct.Do(request)
	if err != nil {
		return c.noAnswer(method, errors.Unwrap(err))
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer+1))
	if err != nil {
		return c.noAnswer(method, err)
	}
	if len(reply) > maxAnswer {
		return fmt.Errorf("the answer is over %d MiB: ask for less, or for an export use `superserver account export`", maxAnswer>>20)
	}
	var failure login.Failure
	if response.StatusCode != http.StatusOK {
		result = &failure
	}
	switch err := json.Unmarshal(reply, result); {
	case err == nil && response.StatusCode == http.StatusOK:
		return nil
	case err != nil || failure.Message == "":
		return fmt.Errorf("%s does not answer as an admin port does (HTTP %d): check --admin", c.base, response.StatusCode)
	case response.StatusCode == http.StatusUnauthorized:
		return fmt.Errorf("%s refuses the token in %s: give that server's data folder with --data DIR", c.base, TokenFile(c.data))
	}
	return errors.New(printable.Text(failure.Message))
}

// noAnswer warns that a change may have been made, unless the request was never sent.
func (c *Client) noAnswer(method string, cause error) error {
	advice := "is the server running, and is that its --admin address?"
	if op, ok := errors.AsType[*net.OpError](cause); method == http.MethodPost && (!ok || op.Op != "dial") {
		advice = "the request may have been carried out, so look before you repeat it"
	}
	return fmt.Errorf("no answer from %s (%s): %s", c.base, printable.Text(cause.Error()), advice)
}
