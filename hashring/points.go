package hashring

import (
	"crypto/md5"
	"encoding/binary"
	"strconv"
	"strings"

	"example.com/ashlar.git/hashing"
)

// pointCount returns how many points m has on the circle of r.
func (p Placement) pointCount(m member, r *roster) int {
	if p.scheme == virtualNodes || p.scheme == nginx {
		return p.size * int(m.weight)
	}
	// Each step rounds to float32 as in C, which is why 25 equal servers get 39 digests
	// and not 40. A very light server gets none.
	share := float32(m.weight) / float32(r.weight)
	digests := float32(float32(share*160) / 4 * float32(len(r.members)))
	return 4 * int(digests)
}

// placePoints fills points with the positions of the named node.
func (p Placement) placePoints(points []uint32, name string) {
	switch p.scheme {
	case virtualNodes:
		virtualPoints(points, name)
	case nginx:
		nginxPoints(points, name)
	default:
		ketamaPoints(points, name)
	}
}

// virtualPoints takes the outputs of SplitMix64, seeded by the name. Name and counter
// are never joined as text, so "1" and "11" share no points.
func virtualPoints(points []uint32, name string) {
	const increment = 0x9e3779b97f4a7c15
	state := hashing.String(name)
	for i := range points {
		points[i] = uint32(hashing.Uint64(state) >> 32)
		state += increment
	}
}

func nginxPoints(points []uint32, name string) {
	host, port := nginxAddress(name)
	text := []byte(host + "\x00" + port + "\x00\x00\x00\x00")
	for i := range points {
		points[i] = crc(text)
		binary.LittleEndian.PutUint32(text[len(text)-4:], points[i])
	}
}

// nginxAddress splits the address of a "server" line as nginx does.
func nginxAddress(name string) (host, port string) {
	const unix = "unix:"
	if len(name) >= len(unix) && strings.EqualFold(name[:len(unix)], unix) {
		return name[len(unix):], ""
	}
	if host, hasPort := strings.CutSuffix(strings.TrimRight(name, "0123456789"), ":"); hasPort {
		return host, name[len(host)+1:]
	}
	return name, ""
}

func ketamaPoints(points []uint32, name string) {
	prefix := append(make([]byte, 0, 64), ketamaName(name)...)
	prefix = append(prefix, '-')
	for i := range len(points) / 4 {
		digest := md5.Sum(strconv.AppendInt(prefix, int64(i), 10))
		for j := range 4 {
			points[4*i+j] = binary.LittleEndian.Uint32(digest[4*j:])
		}
	}
}

// ketamaName leaves out memcached's default port.
func ketamaName(name string) string { return strings.TrimSuffix(name, ":11211") }
