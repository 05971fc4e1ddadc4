//go:build linux && enet

package main

import (
	"bytes"
	"fmt"
	"math"
)

// chart draws the cost of a move against the number of players. A hollow point
// is a number that the server did not hold.
func chart(all []series, counts []int) []byte {
	const left, top, width, height = 60, 50, 540, 260
	colours := map[string]string{"floor": "#555b66", "floor, tuned": "#a0a6b0", "SuperServer": "#1769e0", "ENet": "#d9480f", "ENet, lossy": "#e8a33d"}
	highest := 0.0
	for _, s := range all {
		for players := range s.runs {
			highest = max(highest, s.median(players, cpu))
		}
	}
	step := math.Ceil(highest/50) * 10
	x := func(players int) float64 { return left + width*float64(players)/float64(counts[len(counts)-1]) }
	y := func(us float64) float64 { return top + height*(1-us/(5*step)) }

	var svg bytes.Buffer
	line := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	line(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 740 370" font-family="sans-serif" font-size="13" fill="#333">`)
	line(`<rect width="740" height="370" fill="#fff"/>`)
	line(`<text x="%d" y="28" font-size="15" font-weight="bold">Server CPU for one move, in µs (lower is better)</text>`, left)
	for us := 0.0; us <= 5*step; us += step {
		line(`<path d="M%d %.1fh%d" stroke="#e5e5e5"/><text x="%d" y="%.1f" text-anchor="end">%g</text>`, left, y(us), width, left-8, y(us)+4, us)
	}
	for _, players := range counts {
		line(`<text x="%.1f" y="%d" text-anchor="middle">%d</text>`, x(players), top+height+18, players)
	}
	line(`<text x="%d" y="%d" text-anchor="middle">players on one core; hollow: under 99.9%% delivered, or seen later than 100 ms at p99</text>`, left+width/2, top+height+44)
	for i, s := range all {
		colour, points, dots := colours[s.name], "", ""
		for _, players := range counts {
			if len(s.runs[players]) == 0 {
				continue
			}
			fill, at := "#fff", y(s.median(players, cpu))
			if s.holds(players) {
				fill = colour
			}
			points += fmt.Sprintf("%.1f,%.1f ", x(players), at)
			dots += fmt.Sprintf(`<circle cx="%.1f" cy="%.1f" r="4" fill="%s"/>`, x(players), at, fill)
		}
		line(`<g stroke="%s" stroke-width="2"><polyline points="%s" fill="none"/>%s</g>`, colour, points, dots)
		line(`<text x="%d" y="%d" fill="%s" font-weight="bold">%s</text>`, left+width+24, top+14+22*i, colour, s.name)
	}
	line(`</svg>`)
	return svg.Bytes()
}
