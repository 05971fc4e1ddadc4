package callout

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/superserver/superserver/internal/text/suggest"
)

// Config describes one service.
type Config struct {
	URL       string
	SecretURL bool
	Headers   map[string]string
	Timeout   time.Duration
}

// Services are the services by name. They share nothing, so that a slow one holds up no other.
type Services map[string]*service

type service struct {
	base      *url.URL
	headers   http.Header
	timeout   time.Duration
	hide      *strings.Replacer
	transport *http.Transport // used without a client, so no redirect is followed; it has no proxy
	sending   chan struct{}
	open      atomic.Int32
}

// New checks the services' settings. Its error holds no secret.
func New(configs map[string]Config) (Services, error) {
	if len(configs) > maxServices {
		return nil, fmt.Errorf("there are %d services; the limit is %d", len(configs), maxServices)
	}
	all := Services{}
	for _, name := range slices.Sorted(maps.Keys(configs)) {
		s, err := newService(configs[name])
		if err != nil {
			return nil, fmt.Errorf("the service %q: %w", name, err)
		}
		all[name] = s
	}
	return all, nil
}

func newService(cfg Config) (*service, error) {
	base, err := url.Parse(cfg.URL)
	switch {
	case err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "" || base.Fragment != "" || strings.Contains(cfg.URL, " "):
		return nil, errors.New("its URL must be like https://host/path, with no quotes, spaces or #")
	case cfg.Timeout < 0 || cfg.Timeout > maxTimeout:
		return nil, fmt.Errorf("its timeout must be at most %s, and not negative", maxTimeout)
	}
	own := http.Request{Header: http.Header{}}
	if base.User != nil {
		password, _ := base.User.Password()
		own.SetBasicAuth(base.User.Username(), password)
	}
	for name, value := range cfg.Headers {
		if err := checkHeader(name, value); err != nil {
			return nil, err
		}
		own.Header.Set(name, value)
	}
	timeout := cmp.Or(cfg.Timeout, defaultTimeout)
	return &service{
		base: base, headers: own.Header, timeout: timeout, hide: hider(base, cfg.SecretURL, own.Header), sending: make(chan struct{}, maxSending),
		transport: &http.Transport{
			DialContext: (&net.Dialer{Timeout: timeout}).DialContext, TLSHandshakeTimeout: timeout, ForceAttemptHTTP2: true,
			MaxIdleConnsPerHost: maxSending, IdleConnTimeout: 30 * time.Second, MaxResponseHeaderBytes: maxHead,
		},
	}, nil
}

// Close ends the connections that are idle.
func (all Services) Close() {
	for _, s := range all {
		s.transport.CloseIdleConnections()
	}
}

// Call makes a request that has passed Check. Neither its response nor its error holds a secret.
func (all Services) Call(ctx context.Context, r Request) (Response, error) {
	s := all[r.Service]
	if s == nil {
		hint := suggest.Hint(r.Service, slices.Sorted(maps.Keys(all)))
		return Response{}, fmt.Errorf("the settings name no such service%s", cmp.Or(hint, "; add a section [services.NAME] to them"))
	}
	defer s.open.Add(-1)
	if s.open.Add(1) > maxOpen {
		return Response{}, fmt.Errorf("%d requests wait for it already, which is the limit", maxOpen)
	}
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	request, err := s.build(ctx, r)
	if err != nil {
		return Response{}, err
	}
	select {
	case s.sending <- struct{}{}:
		defer func() { <-s.sending }()
	case <-ctx.Done():
		return Response{}, s.explain(ctx, ctx.Err())
	}
	response, err := s.transport.RoundTrip(request)
	if err != nil {
		return Response{}, s.explain(ctx, err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, MaxBody+1))
	switch {
	case err != nil:
		return Response{}, s.explain(ctx, err)
	case len(body) > MaxBody:
		return Response{}, fmt.Errorf("its answer is over %d MiB, which is the limit", MaxBody>>20)
	}
	headers := make(map[string]string, len(response.Header))
	for name, values := range response.Header {
		headers[strings.ToLower(name)] = s.hide.Replace(strings.Join(values, ", "))
	}
	return Response{response.StatusCode, headers, s.hide.Replace(string(body))}, nil
}

func (s *service) build(ctx context.Context, r Request) (*http.Request, error) {
	to := *s.base
	if to.User = nil; r.Path != "" {
		more := url.URL{Path: "/" + strings.TrimPrefix(r.Path, "/")}
		to.RawPath = strings.TrimSuffix(to.EscapedPath(), "/") + more.EscapedPath()
		to.Path, _ = url.PathUnescape(to.RawPath) // of two encoded paths
	}
	query, fixed := url.Values{}, s.base.Query()
	for name, value := range r.Query {
		if fixed.Has(name) {
			return nil, fmt.Errorf("its URL has the parameter %q, which a script cannot set", name)
		}
		query.Set(name, value)
	}
	to.RawQuery = strings.Trim(to.RawQuery+"&"+query.Encode(), "&")
	request, err := http.NewRequestWithContext(ctx, r.Method, to.String(), strings.NewReader(r.Body))
	if err != nil {
		return nil, errors.New("the request makes no valid URL")
	}
	request.Header.Set("User-Agent", "SuperServer")
	for name, value := range r.Headers {
		for own := range s.headers {
			if headerKey(own) == headerKey(name) {
				return nil, fmt.Errorf("the settings give it the header %s, which a script cannot set", own)
			}
		}
		request.Header.Set(name, value)
	}
	maps.Copy(request.Header, s.headers)
	return request, nil
}

// explain names a failure in words of its own, since an error's text may quote the URL or the answer.
func (s *service) explain(ctx context.Context, err error) error {
	_, noName := errors.AsType[*net.DNSError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	failed, _ := errors.AsType[*net.OpError](err)
	switch {
	case noName:
		return errors.New("its host's name was not found")
	case ctx.Err() != nil || failed != nil && failed.Timeout():
		return fmt.Errorf("it did not answer within %s", s.timeout)
	case untrusted:
		return errors.New("its certificate is expired, for another name, or from a CA that this machine does not trust")
	case notTLS:
		return errors.New("its URL begins with https, but it does not speak TLS")
	case errors.Is(err, syscall.ECONNREFUSED):
		return errors.New("it refused the connection")
	case failed != nil && failed.Op == "dial":
		return errors.New("it cannot be reached")
	}
	return fmt.Errorf("the connection broke, or the answer was not HTTP with at most %d KiB of headers", maxHead>>10)
}
