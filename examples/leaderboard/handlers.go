package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"example.com/ashlar.git/skiplist"
)

const (
	maxPage   = 1000
	maxPlayer = 200 // bytes
)

type standing struct {
	Rank   int    `json:"rank"` // from 1
	Player string `json:"player"`
	Score  int64  `json:"score"`
}

type reply struct {
	Players []standing `json:"players,omitzero"`
	Next    string     `json:"next,omitzero"`
	Error   string     `json:"error,omitzero"`
	status  int
}

func success(entries []skiplist.Entry[string, int64], next string) reply {
	players := make([]standing, len(entries))
	for i, e := range entries {
		players[i] = standing{e.Rank + 1, e.Member, e.Score}
	}
	return reply{Players: players, Next: next, status: http.StatusOK}
}

func failure(status int, format string, args ...any) reply {
	return reply{Error: fmt.Sprintf(format, args...), status: status}
}

func (b *board) handler() http.Handler {
	mux := http.NewServeMux()
	for pattern, answer := range map[string]func(*http.Request) reply{
		"POST /scores": b.postScore,
		"GET /top":     b.getTop,
		"GET /around":  b.getAround,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			reply := answer(r)
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(reply.status)
			_ = json.NewEncoder(w).Encode(reply) // fails only if the client has gone
		})
	}
	return http.MaxBytesHandler(mux, 4096)
}

func (b *board) postScore(r *http.Request) reply {
	var s submission
	if err := json.NewDecoder(r.Body).Decode(&s); err != nil {
		return failure(http.StatusBadRequest, `the body must be like {"player": "ada", "score": 120}: %v`, err)
	}
	if s.Player == "" || len(s.Player) > maxPlayer || s.Score == nil {
		return failure(http.StatusBadRequest, "the body needs a player of 1 to %d bytes and a whole score", maxPlayer)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.submit(s); err != nil {
		return failure(http.StatusInternalServerError, "the score was not saved: %v", err)
	}
	return success(slices.Collect(b.scores.Around(s.Player, 0, 0).Entries()), "")
}

func (b *board) getTop(r *http.Request) reply {
	n, err := count(r, "10", 1)
	if err != nil {
		return failure(http.StatusBadRequest, "%v", err)
	}
	b.mu.RLock()
	defer b.mu.RUnlock()
	entries, next, err := b.scores.Range().Page(r.FormValue("cursor"), n)
	if err != nil {
		return failure(http.StatusBadRequest, "bad cursor: %v", err)
	}
	return success(entries, next)
}

func (b *board) getAround(r *http.Request) reply {
	n, err := count(r, "2", 0)
	if err != nil {
		return failure(http.StatusBadRequest, "%v", err)
	}
	player := r.FormValue("player")
	b.mu.RLock()
	defer b.mu.RUnlock()
	if !b.scores.Contains(player) {
		return failure(http.StatusNotFound, "player %q has no score", player)
	}
	return success(slices.Collect(b.scores.Around(player, n, n).Entries()), "")
}

// count returns the request's parameter n.
func count(r *http.Request, fallback string, least int) (int, error) {
	text := cmp.Or(r.FormValue("n"), fallback)
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > maxPage {
		return 0, fmt.Errorf("n is %q; it must be from %d to %d", text, least, maxPage)
	}
	return n, nil
}
