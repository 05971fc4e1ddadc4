package web

import (
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// guard says why the plain port refuses a request, if it does. A trusted proxy
// may send anything. Otherwise the port must be on loopback, and then the checks
// keep out other sites' pages, which a browser on this machine would let in.
func (s *Site) guard(r *http.Request) error {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // no network contains the zero address
	if slices.ContainsFunc(s.cfg.TrustedProxies, func(p netip.Prefix) bool { return p.Contains(peer.Addr().Unmap().WithZone("")) }) {
		return nil
	}
	if !s.local {
		return errors.New("this port serves only the proxies in --trusted-proxies: use the proxy's address, or the login port")
	}
	if !isLoopback(r.Host) { // a site has pointed its own name at this machine, or a proxy is not listed
		return errors.New("this port answers only as localhost or 127.0.0.1: use one of those, or list the proxy in --trusted-proxies")
	}
	for _, origin := range r.Header.Values("Origin") {
		if u, err := url.Parse(origin); err != nil || !isLoopback(u.Host) {
			return errors.New("this port takes only pages from localhost or 127.0.0.1: from any other, connect to the login port with wss://")
		}
	}
	return nil
}

func isLoopback(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	ip, _ := netip.ParseAddr(host) // the zero address is not loopback
	return ip.IsLoopback() || strings.EqualFold(host, "localhost")
}
