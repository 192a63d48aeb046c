package history

import (
	"math"
	"slices"

	"github.com/howdah-mr/howdah/internal/counter"
)

// Values are a part of a job's counters, in the order of Record.Counters, less any zeros at the end.
type Values []int64

// At returns the value of the record's counter i.
func (v Values) At(i int) int64 {
	if i < len(v) {
		return v[i]
	}
	return 0
}

// unlimited suits a recorder's sets, since the job's limits decide which counters a record shows.
var unlimited = counter.Limits{Counters: math.MaxInt, Groups: math.MaxInt}

// named is the inverse of columns.values. It need not tell built-in counters from others.
func (v Values) named(order []Counter) *counter.Set {
	set := &counter.Set{}
	for i, c := range order {
		if value := v.At(i); value != 0 {
			set.AddUser([]byte(c.Group), []byte(c.Name), value, unlimited)
		}
	}
	return set
}

type counterName struct{ group, name string }

// columns is the place of each of a record's counters in its Values.
type columns struct {
	count    int
	byName   map[counterName]int
	builtins []builtinColumn // which spares each attempt their names
}

type builtinColumn struct {
	counter.Builtin
	at int
}

func columnsOf(order []counter.Counter) columns {
	c := columns{count: len(order), byName: map[counterName]int{}}
	for i, total := range order {
		c.byName[counterName{total.Group, total.Name}] = i
	}
	for b := range counter.Builtins() {
		if at := slices.IndexFunc(order, func(total counter.Counter) bool { return total.Group == b.Group() && total.Name == b.String() }); at >= 0 {
			c.builtins = append(c.builtins, builtinColumn{b, at})
		}
	}
	return c
}

// values takes nil for an empty set.
func (c columns) values(set *counter.Set) Values {
	if set == nil {
		return nil
	}
	values := make(Values, c.count)
	for _, b := range c.builtins {
		values[b.at] = set.Get(b.Builtin)
	}
	for own := range set.User() {
		if at, shown := c.byName[counterName{own.Group, own.Name}]; shown {
			values[at] += own.Value
		}
	}
	for last, value := range slices.Backward(values) {
		if value != 0 {
			return slices.Clip(values[:last+1])
		}
	}
	return nil
}
