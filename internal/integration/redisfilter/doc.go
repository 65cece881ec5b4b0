// Package redisfilter tests the shared Bloom filter against a real Redis and a real Redis Cluster.
package redisfilter
