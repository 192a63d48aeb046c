package protocol

import "sync"

// Outbox queues messages for a peer, so that whoever makes them never waits for it.
type Outbox[M any] struct {
	mutex  sync.Mutex
	queue  []M
	closed bool
	wake   chan struct{}
}

// NewOutbox returns an empty outbox.
func NewOutbox[M any]() *Outbox[M] { return &Outbox[M]{wake: make(chan struct{}, 1)} }

// Post queues a message, unless the outbox is closed.
func (o *Outbox[M]) Post(message M) {
	o.Hold(message)
	o.wakeDrain()
}

// Hold is Post for a message that can wait for the next Post or Flush, and so saves a write.
func (o *Outbox[M]) Hold(message M) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if !o.closed {
		o.queue = append(o.queue, message)
	}
}

// Flush has what is held sent.
func (o *Outbox[M]) Flush() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if len(o.queue) > 0 {
		o.wakeDrain()
	}
}

// Close has Drain return once it has sent what is queued.
func (o *Outbox[M]) Close() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.closed = true
	o.wakeDrain()
}

func (o *Outbox[M]) wakeDrain() {
	select {
	case o.wake <- struct{}{}:
	default:
	}
}

// Drain sends whatever has gathered, again and again, until that fails or the outbox is closed.
func (o *Outbox[M]) Drain(send func([]M) error) error {
	for {
		o.mutex.Lock()
		batch, closed := o.queue, o.closed
		o.queue = nil
		o.mutex.Unlock()
		if len(batch) > 0 {
			if err := send(batch); err != nil {
				o.Close()
				return err
			}
		}
		if closed {
			return nil
		}
		<-o.wake
	}
}
