package server

import (
	"cmp"
	"fmt"
	"math"

	"github.com/superserver/superserver/internal/protocol/rates"
)

const (
	// ownFiles is how many open files are reserved for the server itself. The database's connections take
	// up to 35, the listeners, NATS and the log about 15, and the rest is for the
	// admin port and for reading scripts.
	ownFiles = 96
	// One in arrivalShare of the other files, and at least minArrivals, is kept for
	// connections that are logging in or have yet to attach.
	arrivalShare = 8
	minArrivals  = 6

	noFileLimit = math.MaxInt32
)

// fileShares divides the process's limit of open files, so that neither players
// nor strangers can take those of the database and the admin port.
type fileShares struct {
	players int // each has a connection to the feed
	logins  int // connections to the login port
	feeds   int // connections to the feed port, the players' among them
}

func shareFiles(limit, maxPlayers int) fileShares {
	shared := max(limit-min(ownFiles, limit*3/4), minArrivals+1)
	players := min(maxPlayers, shared-max(shared/arrivalShare, minArrivals))
	logins := (shared - players) / 4 * 3 // a login takes longer than an attach
	return fileShares{players: players, logins: logins, feeds: shared - logins}
}

// filesFor returns a limit that has room for this many players.
func filesFor(players int) int {
	return ownFiles + players + max(players/(arrivalShare-1), minArrivals) + 1
}

// planFiles reads the limit, and warns if it is too low for the players that were asked for.
func (s *Server) planFiles() fileShares {
	limit, wanted := fileLimit(), min(cmp.Or(s.cfg.MaxPlayers, rates.DefaultPlayers), noFileLimit/2)
	shares := shareFiles(limit, wanted)
	if shares.players < wanted {
		s.cfg.Log.Warn(fmt.Sprintf("the limit of %d open files has room for %d players, and more will be refused as full: "+
			"raise LimitNOFILE or ulimit -n to %d, or set --max-players %[2]d", limit, shares.players, filesFor(wanted)), "max_players", wanted)
	}
	return shares
}
