package vfs

import (
	"cmp"
	"sync"
)

// forEach calls ask for each index below n, several at a time if there are many.
// It returns the error of the lowest index that has one.
func forEach(n int, ask func(i int) error) error {
	const leastShare, mostAskers = 256, 8
	errs := make([]error, max(1, min(mostAskers, n/leastShare)))
	var askers sync.WaitGroup
	for asker := range errs {
		share := func() {
			for i := n * asker / len(errs); i < n*(asker+1)/len(errs) && errs[asker] == nil; i++ {
				errs[asker] = ask(i)
			}
		}
		if asker < len(errs)-1 {
			askers.Go(share)
		} else {
			share()
		}
	}
	askers.Wait()
	return cmp.Or(errs...)
}
