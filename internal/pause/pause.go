// Package pause sleeps for no longer than a context lasts.
package pause

import (
	"context"
	"time"
)

// For waits, and returns the context's cause if that has ended.
func For(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}
