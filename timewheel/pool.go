package timewheel

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
)

// A pool runs callbacks on as few goroutines as keep them moving.
//
// While any callback is unclaimed there is a spare: a worker that has been
// started and has yet to run. The runtime runs it when a processor is free, as
// one is the moment a callback blocks, and it then starts the next spare. So
// quick callbacks share about one worker per processor, and each stuck one costs
// a goroutine and delays nothing. A worker that finds no work ends.
type pool struct {
	maxWorkers int // 0 for no limit
	onPanic    func(any)

	mu         sync.Mutex
	head, tail *batch
	workers    int
	hasSpare   bool
	drained    chan struct{} // made by wait; closed by the last worker
}

// A batch is callbacks that fired together. Workers claim them one at a time,
// since any of them may block.
type batch struct {
	callbacks []func()
	claimed   atomic.Int32
	next      *batch
}

// claim returns the index of a callback that is now the caller's to run, or false.
func (b *batch) claim() (int, bool) {
	i := int(b.claimed.Add(1)) - 1
	return i, i < len(b.callbacks)
}

// submit queues a copy of callbacks. If it returns true the caller has become the
// spare, and must call work at once, on its own goroutine or a new one.
func (p *pool) submit(callbacks []func()) (hired bool) {
	if len(callbacks) == 0 {
		return false
	}
	b := &batch{callbacks: slices.Clone(callbacks)}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.enqueue(b)
	return p.hire()
}

// wait returns once no callback is queued or running. Nothing may be submitted meanwhile.
func (p *pool) wait(ctx context.Context) error {
	p.mu.Lock()
	if p.workers == 0 {
		p.mu.Unlock()
		return nil
	}
	if p.drained == nil {
		p.drained = make(chan struct{})
	}
	drained := p.drained
	p.mu.Unlock()
	select {
	case <-drained:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// work is a worker. A panic or Goexit ends it, and retire replaces it.
func (p *pool) work() {
	defer func() {
		value := recover()
		if value != nil && p.onPanic == nil {
			panic(value) // without retiring, or Shutdown could return and the program exit unharmed
		}
		defer p.retire()
		if value != nil {
			p.onPanic(value)
		}
	}()
	for b, i := p.take(true); b != nil; b, i = p.take(false) {
		for ok := true; ok; i, ok = b.claim() {
			f := b.callbacks[i]
			b.callbacks[i] = nil
			f()
		}
	}
}

// take claims a callback of the first batch that has one. The rest of the batch
// goes to the back of the queue, so that workers share one only as a last resort.
func (p *pool) take(wasSpare bool) (*batch, int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if wasSpare {
		p.hasSpare = false
	}
	for p.head != nil {
		b := p.head
		p.head, b.next = b.next, nil
		if i, ok := b.claim(); ok {
			if i+1 < len(b.callbacks) {
				p.enqueue(b)
			}
			p.startSpare()
			return b, i
		}
	}
	p.tail = nil
	return nil, 0
}

func (p *pool) retire() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.workers--
	p.startSpare()
	if p.workers == 0 && p.drained != nil {
		close(p.drained)
		p.drained = nil
	}
}

func (p *pool) enqueue(b *batch) {
	if p.head == nil {
		p.head = b
	} else {
		p.tail.next = b
	}
	p.tail = b
}

func (p *pool) startSpare() {
	if p.hire() {
		go p.work()
	}
}

// hire counts a spare in, if one is needed and allowed.
func (p *pool) hire() bool {
	if p.head == nil || p.hasSpare || p.maxWorkers > 0 && p.workers >= p.maxWorkers {
		return false
	}
	p.hasSpare = true
	p.workers++
	return true
}
