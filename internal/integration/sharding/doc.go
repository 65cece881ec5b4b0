// Package sharding tests hashring's adapters with real clients and servers.
package sharding
