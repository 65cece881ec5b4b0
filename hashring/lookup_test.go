package hashring_test

import (
	"hash/crc32"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/ashlar.git/hashing"
	"example.com/ashlar.git/hashring"
)

func TestAllLookupsAgree(t *testing.T) {
	eachPlacement(t, every, func(t *testing.T, p hashring.Placement) {
		for _, tags := range []bool{false, true} {
			r, err := hashring.New(hashring.Config{Placement: p, HashTags: tags}, fleet(9, 2)...)
			require.NoError(t, err)
			for _, down := range []bool{false, true} {
				r.SetDown("node-3", down)
				for _, key := range append(numbered("a{b}", 50), append(keys[:50:50], "")...) {
					byBytes, _ := r.GetBytes([]byte(key))
					byHash, _ := r.GetHash(r.Hash(key))
					whole, _ := r.GetNode(key)
					for _, got := range []string{byBytes, byHash, whole.Name, r.AppendReplicas(nil, key, 2)[0]} {
						require.Equal(t, get(r, key), got)
					}
				}
			}
		}
	})
}

func TestHash(t *testing.T) {
	require.Equal(t, hashing.String("key"), new(ring).Hash("key"))
	require.Zero(t, newRing(t, hashring.Twemproxy(hashring.FNV1a64)).Hash(""))
	nginx := newRing(t, hashring.Nginx())
	for length := range 40 {
		key := strings.Repeat("aé\x00\xff-", 7)[:length]
		require.Equal(t, uint64(crc32.ChecksumIEEE([]byte(key))), nginx.Hash(key))
	}
}

func TestHashTags(t *testing.T) {
	r, err := hashring.New[string](hashring.Config{HashTags: true})
	require.NoError(t, err)
	for key, hashed := range map[string]string{
		"{user}.posts": "user", "a{b}{c}": "b", "a{{b}}c": "{b", "}a{b}": "b",
		"a{}{b}": "a{}{b}", "a{b": "a{b", "a}b{": "a}b{", "{": "{", "": "",
	} {
		require.Equal(t, hashing.String(hashed), r.Hash(key), key)
		require.Equal(t, hashing.String(key), new(ring).Hash(key), key)
	}
}

func TestMoreReplicasThanNodesGivesEveryNodeOnce(t *testing.T) {
	eachPlacement(t, every, func(t *testing.T, p hashring.Placement) {
		r := newRing(t, p, fleet(5, 2)...)
		for _, key := range keys[:50] {
			require.ElementsMatch(t, numbered("node-", 5), r.AppendReplicas(nil, key, math.MaxInt))
		}
		require.Empty(t, r.AppendReplicas(nil, "key", 0))
		require.Empty(t, r.AppendReplicas(nil, "key", -1))
	})
}

func TestKeysOfADownNodeGoToTheirSecondReplicas(t *testing.T) {
	eachPlacement(t, every, func(t *testing.T, p hashring.Placement) {
		for _, zones := range []int{1, 3} {
			r := newRing(t, p, fleet(9, zones)...)
			before := r.Clone()
			r.SetDown("node-4", true)
			for _, key := range keys {
				replicas := before.AppendReplicas(nil, key, 2)
				if replicas[0] != "node-4" {
					require.Equal(t, replicas[0], get(r, key))
					continue
				}
				heir, _ := r.GetNode(key)
				require.Equal(t, replicas[1], heir.Name)
				require.True(t, zones == 1 || heir.Zone != "zone-1", "with zones, the heir is in another")
			}
			r.SetDown("node-4", false)
			require.Zero(t, planOf(t, before, r).Len())
		}
	})
}

func TestReplicasSpreadOverZonesFirst(t *testing.T) {
	eachPlacement(t, every, func(t *testing.T, p hashring.Placement) {
		nodes := append(hashring.Names(numbered("unzoned-", 30)...),
			node{Name: "a", Value: "a", Zone: "a"}, node{Name: "b", Value: "b", Zone: "b"})
		r := newRing(t, p, nodes...)
		for _, key := range keys[:200] {
			require.Subset(t, r.AppendReplicas(nil, key, 3), []string{"a", "b"})
		}
	})
}

func TestLookupsDoNotAllocate(t *testing.T) {
	eachPlacement(t, every, func(t *testing.T, p hashring.Placement) {
		r, dst, i := newRing(t, p, fleet(70, 3)...), make([]string, 0, 70), 0
		for _, down := range []bool{false, true} {
			r.SetDown("node-1", down)
			require.Zero(t, testing.AllocsPerRun(200, func() {
				i++
				key := "prefix:" + keys[i] // on the stack, unless a lookup lets it escape
				r.Get(key)
				r.GetBytes([]byte{1, byte(i)})
				r.GetHash(uint64(i) << 56)
				r.GetNode(key)
				for _, n := range []int{1, 3, 8, 20, 70} {
					r.AppendReplicas(dst, key, n)
				}
			}))
		}
	})
}
