package codec

import (
	"runtime"
	"sync"
)

// cores is shared by all streams, so that the working memory of the libraries
// grows with the cores and not with the tasks.
var cores = sync.OnceValue(func() chan struct{} { return make(chan struct{}, runtime.GOMAXPROCS(0)) })

// blocksInFlight is how many blocks one stream may have queued or in work.
func blocksInFlight() int { return min(runtime.GOMAXPROCS(0), 8) + 1 }

// onSpareCore runs work in the background, as a part of done.
func onSpareCore(done *sync.WaitGroup, work func()) {
	done.Go(func() {
		cores() <- struct{}{}
		work()
		<-cores()
	})
}
