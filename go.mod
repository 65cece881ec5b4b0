module example.com/ashlar.git

go 1.26.0

require (
	github.com/RoaringBitmap/roaring/v2 v2.36.0
	github.com/cespare/xxhash/v2 v2.3.0
	github.com/stretchr/testify v1.12.1
	github.com/twmb/murmur3 v1.2.2
	golang.org/x/exp v0.0.0-20261211212107-2c960c75c82f
	golang.org/x/sys v0.51.0
	pgregory.net/rapid v1.3.0
)

require (
	github.com/bits-and-blooms/bitset v1.24.4 // indirect
	github.com/mschoch/smat v0.2.0 // indirect
	go.yaml.in/yaml/v3 v3.0.5 // indirect
)
