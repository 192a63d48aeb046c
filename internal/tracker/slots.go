package tracker

type worker struct {
	id   WorkerID
	free [2]int // by Kind
}

// slots hands out the workers' slots in rotation, which spreads a light load.
type slots struct {
	joined map[WorkerID]bool
	ready  [2][]*worker // by Kind, the queue of workers with a free slot
}

func newSlots() slots { return slots{joined: map[WorkerID]bool{}} }

func (s *slots) join(id WorkerID, count [2]int) {
	if s.joined[id] {
		return
	}
	s.joined[id] = true
	w := &worker{id: id, free: count}
	for _, kind := range kinds {
		if w.free[kind] > 0 {
			s.ready[kind] = append(s.ready[kind], w)
		}
	}
}

func (s *slots) available(kind Kind) bool { return len(s.ready[kind]) > 0 }

func (s *slots) take(kind Kind) *worker {
	w := s.ready[kind][0]
	s.ready[kind] = s.ready[kind][1:]
	w.free[kind]--
	if w.free[kind] > 0 {
		s.ready[kind] = append(s.ready[kind], w)
	}
	return w
}

func (s *slots) release(w *worker, kind Kind) {
	w.free[kind]++
	if w.free[kind] == 1 {
		s.ready[kind] = append(s.ready[kind], w)
	}
}
