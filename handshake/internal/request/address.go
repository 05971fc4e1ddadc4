package request

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Client returns the address of whoever sent a request. It follows
// X-Forwarded-For from the right for as long as a trusted proxy is speaking;
// whatever stands further left, the client may have made up.
func Client(r *http.Request, proxies []netip.Prefix) netip.Addr {
	addr := Address(r.RemoteAddr)
	hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	for hops != "" && slices.ContainsFunc(proxies, func(p netip.Prefix) bool { return p.Contains(addr) }) {
		comma := strings.LastIndexByte(hops, ',')
		next := Address(strings.TrimSpace(hops[comma+1:]))
		if !next.IsValid() {
			break
		}
		addr, hops = next, hops[:max(comma, 0)]
	}
	return addr
}

// Address reads an IP address with or without a port. Anything else gives the zero Addr.
func Address(text string) netip.Addr {
	addr, _ := netip.ParseAddr(hostname(text))
	return addr.Unmap().WithZone("")
}

// Host returns the host that a request named, or else the address it arrived at.
func Host(r *http.Request) string {
	if host := hostname(r.Host); host != "" {
		return host
	}
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr); ok {
		return hostname(local.String())
	}
	return "localhost"
}

func hostname(text string) string {
	if _, err := netip.ParseAddr(text); err == nil {
		return text
	}
	return (&url.URL{Host: text}).Hostname()
}
