// Package fixed turns lengths and angles into the whole numbers that the wire carries, and back.
package fixed

import "math"

// Thousandths rounds a length.
func Thousandths(v float64) int32 { return int32(math.Round(v * 1000)) }

// Units undoes Thousandths.
func Units(v int32) float64 { return float64(v) / 1000 }

// Direction rounds an angle to one of 256.
func Direction(degrees float64) byte {
	if math.Abs(degrees) > 360 {
		degrees = math.Mod(degrees, 360)
	}
	return byte(int(math.Round(degrees * 256 / 360)))
}

// Degrees undoes Direction.
func Degrees(direction byte) float64 { return float64(direction) * 360 / 256 }
