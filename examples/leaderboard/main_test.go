package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func open(t *testing.T, dir string) *board {
	t.Helper()
	b, err := openBoard(dir)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, b.journal.Close()) })
	return b
}

func call(t *testing.T, b *board, method, url, body string) reply {
	t.Helper()
	response := httptest.NewRecorder()
	b.handler().ServeHTTP(response, httptest.NewRequest(method, url, strings.NewReader(body)))
	r := reply{status: response.Code}
	require.NoError(t, json.Unmarshal(response.Body.Bytes(), &r))
	return r
}

func post(t *testing.T, b *board, player string, score int) []standing {
	t.Helper()
	return call(t, b, "POST", "/scores", fmt.Sprintf(`{"player": %q, "score": %d}`, player, score)).Players
}

func TestRanksAndPages(t *testing.T) {
	b := open(t, t.TempDir())
	require.Equal(t, []standing{}, call(t, b, "GET", "/top", "").Players)
	post(t, b, "c", 5)
	post(t, b, "d", 5)
	post(t, b, "b", -1)
	require.Equal(t, []standing{{1, "a", 9}}, post(t, b, "a", 9))
	require.Equal(t, []standing{{1, "a", 9}}, post(t, b, "a", 3), "the best score stays")
	require.Equal(t, []standing{{2, "c", 5}, {3, "d", 5}, {4, "b", -1}}, call(t, b, "GET", "/around?player=d&n=1", "").Players)

	first := call(t, b, "GET", "/top?n=2", "")
	require.Equal(t, []standing{{1, "a", 9}, {2, "c", 5}}, first.Players)
	post(t, b, "e", 99)
	second := call(t, b, "GET", "/top?n=2&cursor="+first.Next, "")
	require.Equal(t, []standing{{4, "d", 5}, {5, "b", -1}}, second.Players, "a newcomer above repeats nobody")
	require.Empty(t, second.Next)
}

func TestBadRequestsNameTheCause(t *testing.T) {
	b := open(t, t.TempDir())
	for _, c := range []struct{ method, url, body, cause string }{
		{"POST", "/scores", `{"player": "a"}`, "whole score"},
		{"POST", "/scores", `{"player": "a", "score": 1.5}`, "number 1.5"},
		{"POST", "/scores", strings.Repeat(" ", 5000), "too large"},
		{"GET", "/top?n=0", "", "from 1 to 1000"},
		{"GET", "/top?cursor=nonsense", "", "bad cursor"},
		{"GET", "/around?player=nobody", "", `"nobody" has no score`},
	} {
		r := call(t, b, c.method, c.url, c.body)
		require.Contains(t, r.Error, c.cause)
		require.Equal(t, 4, r.status/100)
	}
	require.Zero(t, b.scores.Len())
}

func TestScoresSurviveCrashes(t *testing.T) {
	dir := t.TempDir()
	b := open(t, dir)
	post(t, b, "early", 7)
	require.NoError(t, b.checkpoint())
	post(t, b, "late", 7)
	_, err := b.journal.WriteString(`{"player": "torn", "sc`)
	require.NoError(t, err)

	post(t, open(t, dir), "last", 7)
	want := []standing{{1, "early", 7}, {2, "late", 7}, {3, "last", 7}}
	require.Equal(t, want, call(t, open(t, dir), "GET", "/top", "").Players)
}

func TestServesUntilStopped(t *testing.T) {
	dir := t.TempDir()
	post(t, open(t, dir), "ada", 120)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	output, out := io.Pipe()
	done := make(chan error, 1)
	go func() { done <- serve(ctx, out, "127.0.0.1:0", dir) }()

	banner, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	require.Contains(t, banner, "serving 1 players")
	response, err := http.Get(regexp.MustCompile(`http://\S+`).FindString(banner) + "/top")
	require.NoError(t, err)
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	require.JSONEq(t, `{"players": [{"rank": 1, "player": "ada", "score": 120}]}`, string(body))
	stop()
	require.NoError(t, <-done)
}
