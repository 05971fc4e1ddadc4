//go:build !unix

package server

func fileLimit() int { return noFileLimit }
