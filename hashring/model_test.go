package hashring_test

import (
	"cmp"
	"crypto/md5"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"example.com/ashlar.git/hashring"
)

// The models follow the written format of each placement by brute force, and share no code
// with the package.

// A model returns, for some nodes, a function that lists them as a key prefers them.
type model func(nodes []node) func(key string) []node

func splitMix(seed uint64, i int) uint64 {
	x := seed + uint64(i+1)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

var modelLogs = sync.OnceValue(func() []int64 {
	logs := make([]int64, 257)
	for i := range logs {
		logs[i] = int64(math.Log2(1+float64(i)/256) * (1 << 32))
	}
	return logs
})

func modelScore(n node, arc uint64, width int) uint64 {
	rank := arc
	for round := range 3 {
		if round > 0 {
			rank ^= rank >> ((width + 1) / 2)
		}
		word := splitMix(xxhash.Sum64String(n.Name), round)
		rank = (rank*(word|1) + word>>32) % (1 << width)
	}
	rest := 1<<width - rank
	exponent := bits.Len64(rest) - 1
	fraction := int64(rest<<(32-exponent) - 1<<32)
	logs := modelLogs()[fraction>>24:]
	cost := int64(width-exponent)<<32 - logs[0] - (logs[1]-logs[0])*(fraction%(1<<24))/(1<<24)
	quotient, _ := big.NewRat(cost, int64(float64(max(n.Weight, 1)))).Float64()
	return math.Float64bits(quotient) >> 16
}

func balancedModel(width int) model {
	return func(nodes []node) func(string) []node {
		return func(key string) []node {
			scores := map[string]uint64{}
			for _, n := range nodes {
				scores[n.Name] = modelScore(n, xxhash.Sum64String(key)>>(64-width), width)
			}
			return slices.SortedFunc(slices.Values(nodes), func(a, b node) int {
				return cmp.Or(cmp.Compare(scores[a.Name], scores[b.Name]), cmp.Compare(a.Name, b.Name))
			})
		}
	}
}

type circleModel struct {
	points func(n node, all []node) []uint32
	hash   func(key string) uint32
	tie    func(a, b node) int // nil for the listed order
	unique bool
}

func (m circleModel) model(nodes []node) func(string) []node {
	if m.tie != nil {
		nodes = slices.SortedFunc(slices.Values(nodes), m.tie)
	}
	type point struct {
		at    uint32
		owner int
	}
	var circle []point
	for i, n := range nodes {
		for _, at := range m.points(n, nodes) {
			circle = append(circle, point{at, i})
		}
	}
	slices.SortFunc(circle, func(a, b point) int { return cmp.Or(cmp.Compare(a.at, b.at), a.owner-b.owner) })
	if m.unique {
		circle = slices.CompactFunc(circle, func(a, b point) bool { return a.at == b.at })
	}
	return func(key string) (order []node) {
		first, _ := slices.BinarySearchFunc(circle, m.hash(key), func(p point, at uint32) int { return cmp.Compare(p.at, at) })
		seen := make([]bool, len(nodes))
		for i := 0; len(order) < len(nodes); i++ {
			owner := i - len(circle)
			if owner < 0 {
				owner = circle[(first+i)%len(circle)].owner
			}
			if !seen[owner] {
				seen[owner], order = true, append(order, nodes[owner])
			}
		}
		return order
	}
}

func virtualModel(perWeight int) model {
	return circleModel{
		points: func(n node, _ []node) (points []uint32) {
			for i := range perWeight * max(n.Weight, 1) {
				points = append(points, uint32(splitMix(xxhash.Sum64String(n.Name), i)>>32))
			}
			return points
		},
		hash: func(key string) uint32 { return uint32(xxhash.Sum64String(key) >> 32) },
		tie:  func(a, b node) int { return cmp.Compare(a.Name, b.Name) },
	}.model
}

var nginxModel = circleModel{
	points: func(n node, _ []node) (points []uint32) {
		host, port, _ := strings.Cut(n.Name, ":")
		var previous uint32
		for range 160 * max(n.Weight, 1) {
			previous = crc32.ChecksumIEEE(binary.LittleEndian.AppendUint32([]byte(host+"\x00"+port), previous))
			points = append(points, previous)
		}
		return points
	},
	hash:   func(key string) uint32 { return crc32.ChecksumIEEE([]byte(key)) },
	unique: true,
}.model

func md5Word(text string, i int) uint32 {
	sum := md5.Sum([]byte(text))
	return binary.LittleEndian.Uint32(sum[4*i:])
}

var libmemcachedModel = circleModel{
	points: func(n node, all []node) (points []uint32) {
		total := 0
		for _, other := range all {
			total += max(other.Weight, 1)
		}
		for i := range 4 * int(float32(max(n.Weight, 1))/float32(total)*40*float32(len(all))) {
			points = append(points, md5Word(fmt.Sprint(strings.TrimSuffix(n.Name, ":11211"), "-", i/4), i%4))
		}
		return points
	},
	hash: func(key string) uint32 { return md5Word(key, 0) },
}.model

// modelReplicas turns a key's preference into its replicas that are up.
func modelReplicas(preferred []node, down map[string]bool) []string {
	var leaders, followers []string
	led := map[string]bool{}
	for _, n := range preferred {
		if led[n.Zone] {
			followers = append(followers, n.Name)
		} else {
			leaders = append(leaders, n.Name)
		}
		led[n.Zone] = true
	}
	return slices.DeleteFunc(append(leaders, followers...), func(name string) bool { return down[name] })
}

// A subject is a placement, its model, and the sizes to try.
type subject struct {
	placement hashring.Placement
	model     model
	names     int
	weights   []int
}

var subjects = []subject{
	{hashring.Balanced(1), balancedModel(0), 5, []int{0, 2}},
	{hashring.Balanced(8), balancedModel(3), 20, []int{1, 2, 4}},
	{hashring.Balanced(1 << 7), balancedModel(7), 150, []int{1}},
	{hashring.Balanced(1 << 10), balancedModel(10), 12, []int{1, 1, 3, 1000, math.MaxInt / 2}},
	{hashring.Balanced(1 << 13), balancedModel(13), 90, []int{0, 1, 2, 3, 7}},
	{hashring.VirtualNodes(1), virtualModel(1), 4, []int{1}},
	{hashring.VirtualNodes(7), virtualModel(7), 80, []int{0, 1, 5}},
	{hashring.Nginx(), nginxModel, 8, []int{1, 2}},
	{hashring.Libmemcached(), libmemcachedModel, 8, []int{1, 1, 2, 500}},
}
