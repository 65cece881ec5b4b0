package wait

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func never() bool { return false }

func TestWakeEndsThatManyWaitsOldestFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var list List
		list.WakeAll() // nobody waits, so this must not be remembered
		woken := make(chan int, 6)
		for i := range 6 {
			go func() {
				assert.NoError(t, list.Wait(context.Background(), never))
				woken <- i
			}()
			synctest.Wait()
		}
		require.Empty(t, woken)
		list.Wake(1)
		require.Equal(t, 0, <-woken)
		list.Wake(0)
		list.Wake(2)
		require.ElementsMatch(t, []int{1, 2}, []int{<-woken, <-woken})
		synctest.Wait()
		require.Empty(t, woken)
		list.WakeAll()
		synctest.Wait()
		require.Len(t, woken, 3)
		require.Zero(t, list.unserved.Load())
	})
}

func TestWaitEndsWhenReadyOrCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var list List
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		require.ErrorIs(t, list.Wait(ctx, never), context.DeadlineExceeded)
		require.NoError(t, list.Wait(ctx, func() bool { return true }))
		require.Zero(t, list.unserved.Load())
	})
}

func TestWakeBetweenJoiningAndParkingIsKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var list List
		require.NoError(t, list.Wait(t.Context(), func() bool {
			list.Wake(1)
			return false
		}))
	})
}

func TestWakeThatRacesACancellationIsPassedOn(t *testing.T) {
	for round := range 200 {
		synctest.Test(t, func(t *testing.T) {
			var (
				list  List
				mu    sync.Mutex
				items int
			)
			take := func(ctx context.Context) {
				mu.Lock()
				defer mu.Unlock()
				for items == 0 {
					if list.WaitLocked(ctx, &mu) != nil {
						return
					}
				}
				items--
			}
			first, cancel := context.WithCancel(t.Context())
			go take(first)
			synctest.Wait()
			go take(t.Context())
			synctest.Wait()

			go cancel()
			if round%2 == 0 {
				cancel()
			}
			mu.Lock()
			items++
			mu.Unlock()
			list.Wake(1)
			synctest.Wait()
			require.Zero(t, items)
		})
	}
}

func TestWaitingAllocatesNothing(t *testing.T) {
	var list List
	var ready atomic.Bool
	for _, ctx := range []context.Context{context.Background(), t.Context()} {
		require.Zero(t, testing.AllocsPerRun(100, func() {
			_ = list.Wait(ctx, func() bool {
				list.Wake(1)
				return ready.Load()
			})
		}))
	}
}
