package server

import (
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strings"

	"github.com/superserver/superserver/certs"
)

func (s *Server) openCertificate() (err error) {
	if cfg := &s.cfg; cfg.TLSCert != "" {
		s.certificate, err = certs.Load(cfg.TLSCert, cfg.TLSKey)
	} else {
		s.caFile = filepath.Join(cfg.Data, "ca.pem")
		s.certificate, err = certs.Development(cfg.Data, certificateNames(cfg, s.addrs.Login)...)
	}
	return err
}

// certificateNames are the names by which players may reach the login, for the
// development certificate.
func certificateNames(cfg *Config, login net.Addr) []string {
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
	// Either look-up may fail; the certificate then names less.
	if host, err := os.Hostname(); err == nil && !strings.ContainsFunc(host, notInHostName) {
		names = append(names, host)
	}
	interfaces, _ := net.InterfaceAddrs()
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
