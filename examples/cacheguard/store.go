package main

import (
	"sync"
	"time"
)

const storeLatency = 10 * time.Millisecond

// A store stands for a slow database, and counts its load.
type store struct {
	mu            sync.Mutex
	rows          map[string]string
	loads, absent int
}

// get returns the value that key had when the call began, or "".
func (s *store) get(key string) string {
	s.mu.Lock()
	value := s.rows[key]
	s.loads++
	if value == "" {
		s.absent++
	}
	s.mu.Unlock()
	time.Sleep(storeLatency)
	return value
}

func (s *store) put(key, value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rows[key] = value
}
