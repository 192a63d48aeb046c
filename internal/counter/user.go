package counter

import "slices"

// Limits bounds the number of user counters and of their groups. Built-in
// counters are not counted. Zero keeps none.
type Limits struct{ Counters, Groups int }

// userCounters keeps, of all the counters it has seen, the longest prefix in
// (group, name) order that fits the limits.
//
// Keeping the first to arrive would depend on which task finished first. It
// would also give wrong totals, since a task might have dropped a counter that
// the job keeps. A counter in the job's prefix is in the prefix of every task
// that touched it, at every moment, so none of its increments is lost.
type userCounters struct {
	kept   []Counter
	groups int // distinct groups in kept

	dropped      bool
	droppedGroup string // the smallest group that lost a counter
	limits       Limits // in force when a counter was dropped
}

// text lets names be looked up as they arrive, without being copied.
type text interface{ string | []byte }

func addUser[T text](u *userCounters, group, name T, amount int64, l Limits) {
	at, found := search(u.kept, group, name)
	if found {
		u.kept[at].Value += amount
		return
	}
	newGroup := (at == 0 || u.kept[at-1].Group != string(group)) &&
		(at == len(u.kept) || u.kept[at].Group != string(group))
	if at == len(u.kept) && (at >= l.Counters || newGroup && u.groups >= l.Groups) {
		noteDropped(u, group, l)
		return
	}
	u.kept = slices.Insert(u.kept, at, Counter{string(group), string(name), amount})
	if newGroup {
		u.groups++
	}
	for len(u.kept) > l.Counters || u.groups > l.Groups {
		u.dropLast(l)
	}
}

// search is written out because slices.BinarySearchFunc would make the names
// escape to the heap.
func search[T text](sorted []Counter, group, name T) (at int, found bool) {
	low, high := 0, len(sorted)
	for low < high {
		middle := (low + high) / 2
		c := &sorted[middle]
		sameGroup := c.Group == string(group)
		switch {
		case sameGroup && c.Name == string(name):
			return middle, true
		case sameGroup && c.Name < string(name), !sameGroup && c.Group < string(group):
			low = middle + 1
		default:
			high = middle
		}
	}
	return low, false
}

func (u *userCounters) dropLast(l Limits) {
	last := len(u.kept) - 1
	group := u.kept[last].Group
	u.kept = slices.Delete(u.kept, last, last+1)
	if !u.endsInGroup(group) {
		u.groups--
	}
	noteDropped(u, group, l)
}

func noteDropped[T text](u *userCounters, group T, l Limits) {
	if !u.dropped || string(group) < u.droppedGroup {
		u.droppedGroup = string(group)
	}
	u.dropped, u.limits = true, l
}

func (u *userCounters) merge(other *userCounters, l Limits) {
	for _, c := range other.kept {
		addUser(u, c.Group, c.Name, c.Value, l)
	}
	if other.dropped {
		noteDropped(u, other.droppedGroup, l)
	}
}

// overflow judges by the first counter beyond the prefix, because which limit
// happened to turn each counter away depends on the order of arrival.
func (u *userCounters) overflow() (counters, groups bool) {
	if !u.dropped {
		return false, false
	}
	return len(u.kept) >= u.limits.Counters,
		u.groups >= u.limits.Groups && !u.endsInGroup(u.droppedGroup)
}

func (u *userCounters) endsInGroup(group string) bool {
	return len(u.kept) > 0 && u.kept[len(u.kept)-1].Group == group
}
