package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"example.com/ashlar.git/examples/internal/atomicfile"
	"example.com/ashlar.git/skiplist"
)

// A board is a sorted set kept on disk as a snapshot and a journal of the scores
// since. Replaying a score twice is harmless, because only the best counts.
type board struct {
	mu     sync.RWMutex
	scores *skiplist.SortedSet[string, int64]

	snapshot  string
	journal   *os.File
	journaled int
	torn      bool // the journal may end in half a line
}

type submission struct {
	Player string `json:"player"`
	Score  *int64 `json:"score"`
}

func openBoard(dir string) (*board, error) {
	b := &board{
		// Of two players with one score, whoever got there first ranks higher.
		scores:   skiplist.New[string, int64](skiplist.Config{Descending: true, ByArrival: true}),
		snapshot: filepath.Join(dir, "snapshot"),
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	err := atomicfile.Load(b.snapshot, b.scores)
	if err != nil {
		return nil, err
	}
	if b.journal, err = os.OpenFile(filepath.Join(dir, "journal"), os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return nil, err
	}
	if err = b.replay(); err == nil {
		err = b.checkpoint()
	}
	if err != nil {
		return nil, errors.Join(err, b.journal.Close())
	}
	return b, nil
}

func (b *board) replay() error {
	text, err := io.ReadAll(b.journal)
	if err != nil {
		return err
	}
	// A last line with no end was cut short by a crash, and so never acknowledged.
	for line := range bytes.Lines(text[:bytes.LastIndexByte(text, '\n')+1]) {
		var s submission
		if err := json.Unmarshal(line, &s); err != nil || s.Score == nil {
			return fmt.Errorf("%s has a damaged line: %q", b.journal.Name(), line)
		}
		if _, err := b.scores.AddIf(s.Player, *s.Score, skiplist.IfGreater); err != nil {
			return err
		}
	}
	return nil
}

// checkpoint folds the journal into the snapshot.
func (b *board) checkpoint() error {
	if err := atomicfile.Save(b.snapshot, b.scores); err != nil {
		return err
	}
	_, err := b.journal.Seek(0, io.SeekStart)
	err = errors.Join(err, b.journal.Truncate(0))
	b.journaled, b.torn = 0, err != nil
	return err
}

// submit records a score if it is the player's best. The caller holds the lock.
func (b *board) submit(s submission) error {
	if best, ok := b.scores.Score(s.Player); ok && best >= *s.Score {
		return nil
	}
	if b.torn || b.journaled > max(1000, b.scores.Len()) {
		if err := b.checkpoint(); err != nil {
			return err
		}
	}
	if err := errors.Join(json.NewEncoder(b.journal).Encode(s), b.journal.Sync()); err != nil {
		b.torn = true
		return err
	}
	b.journaled++
	_, err := b.scores.Add(s.Player, *s.Score)
	return err
}
