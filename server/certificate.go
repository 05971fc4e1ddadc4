package server

import (
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strings"

	"github.com/superserver/superserver/certs"
)

const (
	lacksHostName  = "the server's own certificate lacks this machine's name, so players cannot log in by it: rename the machine, or give --tls-cert"
	lacksAddresses = "the server's own certificate lacks this machine's addresses, so players cannot log in by them: " +
		"under systemd, add AF_NETLINK to RestrictAddressFamilies; or give --tls-cert"
)

func (s *Server) openCertificate() (err error) {
	if cfg := &s.cfg; cfg.TLSCert != "" {
		s.certificate, err = certs.Load(cfg.TLSCert, cfg.TLSKey)
	} else {
		s.caFile = filepath.Join(cfg.Data, "ca.pem")
		s.certificate, err = certs.Development(cfg.Data, certificateNames(cfg, s.addrs.Login, os.Hostname, net.InterfaceAddrs)...)
	}
	return err
}

// certificateNames are the names by which players may reach the login, for the
// development certificate.
func certificateNames(cfg *Config, login net.Addr, hostname func() (string, error), addresses func() ([]net.Addr, error)) []string {
	var names []string
	for _, address := range []string{cfg.Login, login.String(), cfg.PublicEvents, cfg.PublicFeed} {
		host, _, _ := net.SplitHostPort(address)
		if ip, err := netip.ParseAddr(host); host != "" && (err != nil || !ip.IsUnspecified() && ip.Zone() == "") {
			names = append(names, host)
		}
	}
	if !addrPort(login).Addr().IsUnspecified() {
		return names
	}
	// The server starts though a look-up fails, since players may use another of the names.
	switch host, err := hostname(); {
	case err != nil:
		cfg.Log.Warn(lacksHostName, "error", err)
	case strings.ContainsFunc(host, notInHostName):
		cfg.Log.Warn(lacksHostName, "error", fmt.Errorf("%q has more than letters, digits, hyphens and dots", host))
	default:
		names = append(names, host)
	}
	interfaces, err := addresses()
	if err != nil {
		cfg.Log.Warn(lacksAddresses, "error", err)
	}
	for _, a := range interfaces {
		if network, ok := a.(*net.IPNet); ok && network.IP.IsGlobalUnicast() {
			names = append(names, network.IP.String())
		}
	}
	return names
}

func notInHostName(r rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-.", r)
}
