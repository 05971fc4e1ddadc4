//go:build !linux

package main

// Only Linux has a packaged service, whose user root would stand in for.

func actAsOwnerOf(string) error { return nil }

func actAsCaller() error { return nil }
