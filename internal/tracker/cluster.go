package tracker

import (
	"slices"

	"github.com/howdah-mr/howdah/internal/tracker/sched"
)

type worker struct {
	// All but places are by Kind. The first three order every heap that it is in, and share a cache line with places.
	slots       [2]int
	used        [2]int    // by its attempts
	turn        [2]int    // when it was last given a task
	places      [2]*place // its host and its rack
	reservedFor [2]*phase
	attempts    [2][]*attempt // in ordinary slots or queued for one, oldest first
	zones       [2][]*membership

	prefetch int
	holdings []holding // oldest first; those of jobs that are over are dropped now and then

	ephemeralSlots int
	ephemeral      []*attempt

	paused, listed, lost, opened bool

	id     WorkerID
	host   *host
	onHost spot[*worker]
	rack   string
	labels []string
}

// canRun reports whether the worker is given tasks of a kind when it has room.
func (w *worker) canRun(kind Kind) bool {
	return w.slots[kind] > 0 && !w.paused && !w.listed && !w.lost
}

func (w *worker) idleSlots(kind Kind) int {
	if w.reservedFor[kind] != nil {
		return 0
	}
	return max(0, w.slots[kind]-w.used[kind])
}

func (w *worker) hasRoom(kind Kind) bool {
	room := w.slots[kind]
	if kind == Map {
		room += w.prefetch
	}
	return w.used[kind] < room && w.canRun(kind) && w.reservedFor[kind] == nil
}

func (w *worker) hasEphemeralRoom() bool { return len(w.ephemeral) < w.ephemeralSlots }

type host struct {
	name    string
	workers []*worker
	vacant  ranking[*worker] // those with room for a map
	record
}

// cluster knows the workers, and which of them have room.
type cluster struct {
	workers  map[WorkerID]*worker
	departed map[WorkerID]bool
	hosts    map[string]*host // those with workers or a record
	suspects []*host          // those with a record
	roster   []*worker        // the workers again, in order of joining

	zones      [2][]*zone // by Kind
	everywhere [2]*zone
	reservers  []*phase // those with reservations, oldest first

	atlases [2]atlas // of hosts and of racks

	liveHosts, turns int
	updates          int // to workers, other than to their load

	// These say what has changed since slots were last given out.
	opened     []*worker // may have gained room
	shaken     bool      // which workers suit a task
	widened    bool      // how many slots a task takes
	unreserved bool
}

func newCluster() cluster {
	c := cluster{workers: map[WorkerID]*worker{}, departed: map[WorkerID]bool{}, hosts: map[string]*host{}}
	c.atlases = [2]atlas{{places: map[string]*place{}}, {places: map[string]*place{}}}
	for _, kind := range kinds {
		c.everywhere[kind] = c.useZone(needs{kind: kind, leastSlots: 1})
	}
	return c
}

func (c *cluster) hostNamed(name string) *host {
	if c.hosts[name] == nil {
		c.hosts[name] = &host{name: name, vacant: ranking[*worker]{before: lessLoaded[Map]}}
	}
	return c.hosts[name]
}

func (c *cluster) join(e WorkerJoined) {
	if c.workers[e.Worker] != nil || c.departed[e.Worker] {
		return
	}
	h := c.hostNamed(e.Host)
	c.turns++
	w := &worker{id: e.Worker, host: h, rack: e.Rack, prefetch: max(0, e.Prefetch), turn: [2]int{c.turns, c.turns}}
	w.labels, w.ephemeralSlots, w.onHost.member = e.Labels, e.Ephemeral, w
	w.places = [2]*place{c.atlases[sched.OnHost].use(e.Host), c.atlases[sched.InRack].use(e.Rack)}
	c.workers[w.id], c.roster = w, append(c.roster, w)
	c.update(w, func() { w.slots, w.listed, w.paused = e.Slots, h.listed, e.Paused })
	if h.workers = append(h.workers, w); len(h.workers) == 1 {
		c.liveHosts++
		c.reviewBlacklist()
	}
}

func (c *cluster) leave(w *worker) {
	c.update(w, func() { w.lost = true })
	delete(c.workers, w.id)
	for distance, place := range w.places {
		c.atlases[distance].leave(place)
	}
	c.departed[w.id], c.roster = true, remove(c.roster, w)
	h := w.host
	if h.workers = remove(h.workers, w); len(h.workers) == 0 {
		c.liveHosts--
		c.reviewBlacklist()
		c.dropIfUnused(h)
	}
}

func (c *cluster) dropIfUnused(h *host) {
	if len(h.workers) == 0 && !h.suspect() {
		delete(c.hosts, h.name)
	}
}

func (c *cluster) resize(e WorkerResized) {
	if w := c.workers[e.Worker]; w != nil {
		c.update(w, func() { w.slots = e.Slots })
	}
}

func (c *cluster) pause(e WorkerPaused) {
	if w := c.workers[e.Worker]; w != nil {
		c.update(w, func() { w.paused = e.Paused })
	}
}

func (c *cluster) moveToRack(e RackLearned) {
	if w := c.workers[e.Worker]; w != nil {
		racks := &c.atlases[sched.InRack]
		racks.leave(w.places[sched.InRack])
		c.update(w, func() { w.rack, w.places[sched.InRack] = e.Rack, racks.use(e.Rack) })
	}
}

func (c *cluster) relabel(e WorkerLabeled) {
	if w := c.workers[e.Worker]; w != nil && !slices.Equal(w.labels, e.Labels) {
		c.update(w, func() { w.labels = e.Labels })
	}
}

func (c *cluster) occupy(a *attempt) {
	w, kind := a.worker, a.id.Task.Kind
	c.turns++
	if a.serial = c.turns; a.ephemeral {
		c.setEphemeral(w, append(w.ephemeral, a))
		return
	}
	c.adjust(w, kind, func() {
		w.attempts[kind], w.used[kind], w.turn[kind] = append(w.attempts[kind], a), w.used[kind]+a.slots, c.turns
	})
}

func (c *cluster) vacate(a *attempt) {
	w, kind := a.worker, a.id.Task.Kind
	if a.ephemeral {
		c.setEphemeral(w, remove(w.ephemeral, a))
		return
	}
	c.adjust(w, kind, func() { w.attempts[kind], w.used[kind] = remove(w.attempts[kind], a), w.used[kind]-a.slots })
	c.noteOpening(w)
}

func (c *cluster) setEphemeral(w *worker, attempts []*attempt) {
	for _, kind := range kinds {
		c.adjust(w, kind, func() { w.ephemeral = attempts })
	}
}

// adjust is the only way to change a worker's load, since totals and rankings follow from it.
func (c *cluster) adjust(w *worker, kind Kind, change func()) {
	idle := w.idleSlots(kind)
	change()
	gain, hasRoom := w.idleSlots(kind)-idle, w.hasRoom(kind)
	for _, m := range w.zones[kind] {
		m.zone.idleSlots += gain
		m.rank(hasRoom, w.hasEphemeralRoom())
	}
	if kind == Map {
		w.host.vacant.update(&w.onHost, hasRoom)
	}
}

// update is the only way to change the rest of a worker, since its zones follow from it.
func (c *cluster) update(w *worker, change func()) {
	for _, m := range slices.Concat(w.zones[:]...) {
		m.count(w, -1)
		m.rank(false, false)
	}
	w.zones = [2][]*membership{}
	change()
	for _, z := range slices.Concat(c.zones[:]...) {
		c.enrol(w, z)
	}
	w.host.vacant.update(&w.onHost, w.hasRoom(Map))
	c.shaken = true
	c.updates++
	c.noteOpening(w)
}

func (c *cluster) noteOpening(w *worker) {
	if !w.opened {
		w.opened, c.opened = true, append(c.opened, w)
	}
}

func (c *cluster) forgetChanges() {
	for _, w := range c.opened {
		w.opened = false
	}
	clear(c.opened)
	c.opened, c.shaken = c.opened[:0], false
}

func (t *Tracker) loseWorker(id WorkerID) {
	w := t.cluster.workers[id]
	if w == nil {
		return
	}
	t.cluster.leave(w)
	for _, a := range slices.Concat(w.attempts[Map], w.attempts[Reduce], w.ephemeral) {
		if a.verdict != Killed {
			a.verdict, a.killCause = Killed, ErrWorkerLost
		}
		t.settle(AttemptEnded{Attempt: a.id})
	}
	t.loseOutputsOn(w)
	for _, j := range t.active {
		j.forgetWorker(w)
	}
}
