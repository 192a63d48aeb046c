package howdah

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/plan"
)

// Pairs describes keys and values that a step makes. It never changes: each
// method returns a new description.
//
// Pairs straight from a [Records.Map] are written as they are emitted. After Fold,
// Combine, Sort, SortValues, TotalOrder or Partition they are shuffled, with or
// without a [Pairs.Reduce]: sorted by key, and divided among the reducers.
type Pairs[K, V any] struct {
	mappers []mapper[K, V]
	shuffle shuffle[K, V]
	// ended, if not nil, is a whole step, in place of the above.
	ended    func() step
	settings []conf.Assignment
	err      error
}

type shuffle[K, V any] struct {
	on                     bool
	fold                   func(V, V) V
	combine                func(K, *Values[V], func(K, V)) error
	partition              func(K, int) int
	sortValues, totalOrder bool
}

// stored returns pairs that only have to be read.
func stored[K, V any](from source) *Pairs[K, V] {
	pairs := pairRecords[K, V](from).MapTask(func(_ *Task, in *Values[Pair[K, V]], emit func(K, V)) error {
		for pair := range in.All() {
			emit(pair.Key, pair.Value)
		}
		return nil
	})
	pairs.mappers[0].code, pairs.mappers[0].copies = nil, true
	return pairs
}

// Records returns the pairs as records, for another step's [Records.MapTask].
func (p *Pairs[K, V]) Records() Records[Pair[K, V]] {
	if p.isOnlyMapped() && len(p.mappers) == 1 && p.mappers[0].copies {
		return pairRecords[K, V](p.mappers[0].source)
	}
	return pairRecords[K, V](source{earlier: p, reading: plan.SequenceFiles})
}

func (p *Pairs[K, V]) isOnlyMapped() bool {
	return p.ended == nil && !p.shuffle.on && len(p.settings) == 0
}

// reread returns the pairs as the input of a later step.
func (p *Pairs[K, V]) reread() *Pairs[K, V] {
	return stored[K, V](source{earlier: p, reading: plan.SequenceFiles})
}

// shuffled returns the pairs with a change to how they are shuffled.
func (p *Pairs[K, V]) shuffled(change func(*shuffle[K, V]) error) *Pairs[K, V] {
	if p.ended != nil {
		p = p.reread()
	}
	changed := *p
	changed.shuffle.on = true
	changed.err = cmp.Or(changed.err, change(&changed.shuffle))
	if changed.shuffle.fold != nil && changed.shuffle.sortValues {
		changed.err = cmp.Or(changed.err, errFoldsAndSorts)
	}
	return &changed
}

// Sort shuffles the pairs and does no more.
func (p *Pairs[K, V]) Sort() *Pairs[K, V] {
	return p.shuffled(func(*shuffle[K, V]) error { return nil })
}

var (
	errTwoCombiners    = errors.New("a step takes one Fold or Combine, and has been given two")
	errTwoPartitioners = errors.New("a step takes one Partition or TotalOrder, and has been given two")
	errFoldsAndSorts   = errors.New("a step cannot have both Fold and SortValues, since a fold takes values in input order; use Combine")
	errNilFunction     = errors.New("a Fold, Combine or Partition has been given a nil function")
)

// checkCombiner says why the shuffle cannot be given a fold or a combiner.
func (s *shuffle[K, V]) checkCombiner(isNil bool) error {
	switch {
	case s.fold != nil || s.combine != nil:
		return errTwoCombiners
	case isNil:
		return errNilFunction
	}
	return nil
}

// Fold merges the values of each key with f, in a hash table as they are emitted.
// It is the fastest way to aggregate. f must be associative, since when it is
// called depends on splits and memory; its arguments are in input order.
//
// With no [Pairs.Reduce], each key comes out once. A Reduce is given values that are
// partly folded. Values that hold strings or bytes are folded as the shuffle
// sorts them instead, with the same result.
func (p *Pairs[K, V]) Fold(f func(a, b V) V) *Pairs[K, V] {
	return p.shuffled(func(s *shuffle[K, V]) error {
		err := s.checkCombiner(f == nil)
		s.fold = f
		return err
	})
}

// Number is the types that [Sum] adds.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Sum is the usual argument of [Pairs.Fold].
func Sum[N Number](a, b N) N { return a + b }

// Combine runs f on some of a key's values at a time, to shrink the shuffle. It
// may run on any part of them, its own output included, or not at all, so the
// result must not depend on that. With no [Pairs.Reduce], f is the reducer too.
func (p *Pairs[K, V]) Combine(f func(key K, values *Values[V], emit func(K, V)) error) *Pairs[K, V] {
	return p.shuffled(func(s *shuffle[K, V]) error {
		err := s.checkCombiner(f == nil)
		s.combine = f
		return err
	})
}

// SortValues has each key's values arrive in their natural order, not in input
// order: a secondary sort. Make the value a struct to sort by several fields.
func (p *Pairs[K, V]) SortValues() *Pairs[K, V] {
	return p.shuffled(func(s *shuffle[K, V]) error {
		s.sortValues = true
		return nil
	})
}

// Partition has f choose each key's reducer, from 0 up to reducers.
func (p *Pairs[K, V]) Partition(f func(key K, reducers int) int) *Pairs[K, V] {
	return p.shuffled(func(s *shuffle[K, V]) (err error) {
		if s.partition != nil || s.totalOrder {
			err = errTwoPartitioners
		} else if f == nil {
			err = errNilFunction
		}
		s.partition = f
		return err
	})
}

// TotalOrder gives each reducer a range of keys, so that the part files are in
// order when joined. To find the ranges, the mappers first run on a sample of
// the input, whose output and counters are dropped.
func (p *Pairs[K, V]) TotalOrder() *Pairs[K, V] {
	return p.shuffled(func(s *shuffle[K, V]) (err error) {
		s.totalOrder = true
		if s.partition != nil {
			err = errTwoPartitioners
		}
		return err
	})
}

// Set gives a property a value for the step that makes these pairs, over the
// job's settings and the command line.
func (p *Pairs[K, V]) Set(name, value string) *Pairs[K, V] {
	changed := *p
	changed.settings = append(slices.Clip(p.settings), conf.Assignment{Name: name, Value: value, Origin: "the step's Set"})
	return &changed
}

// Reducers fixes the number of reducers of the step that makes these pairs.
func (p *Pairs[K, V]) Reducers(n int) *Pairs[K, V] {
	return p.Set(conf.JobReduces.Name(), strconv.Itoa(n))
}

// Merge returns the pairs of all its arguments, as for a join. A key's values
// come in the order of the arguments, so a reducer sees the first input's first.
func Merge[K, V any](first *Pairs[K, V], rest ...*Pairs[K, V]) *Pairs[K, V] {
	merged := &Pairs[K, V]{}
	for _, pairs := range append([]*Pairs[K, V]{first}, rest...) {
		if !pairs.isOnlyMapped() {
			pairs = pairs.reread()
		}
		merged.mappers, merged.err = append(merged.mappers, pairs.mappers...), cmp.Or(merged.err, pairs.err)
	}
	return merged
}
