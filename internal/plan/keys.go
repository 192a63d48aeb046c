package plan

import (
	"fmt"
	"strings"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/keys"
	"github.com/howdah-mr/howdah/internal/record"
)

const (
	hashPartition  class = "HashPartitioner"
	fieldPartition class = "KeyFieldBasedPartitioner"
	fieldOrder     class = "KeyFieldBasedComparator"
	textOrder      class = "Text$Comparator"
)

var (
	partitioners     = classFamily{conf.Partitioner, []class{hashPartition, fieldPartition}}
	sortComparators  = classFamily{conf.SortComparator, []class{fieldOrder, textOrder}}
	groupComparators = classFamily{conf.GroupComparator, []class{fieldOrder, textOrder}}
)

func keyFields(s *conf.Settings, options conf.Property[string]) (fields keys.Fields, ignored []string, err error) {
	fields.Separator = separator(s, conf.KeyFieldSeparator)
	if fields.Ranges, ignored, err = keys.ParseRanges(options.Get(s)); err != nil {
		err = options.Invalid(s, err.Error())
	}
	return fields, ignored, err
}

// fields is keyFields for options that are in use, and that Check has passed.
func (j *Job) fields(options conf.Property[string]) keys.Fields {
	fields, ignored, _ := keyFields(j.Settings, options)
	if len(ignored) > 0 {
		j.warn("%s: only -k, -n and -r mean anything, so %s is ignored.", options.Name(), strings.Join(ignored, " "))
	}
	return fields
}

// planKeys decides how the mapper's keys are partitioned, sorted and grouped.
func (j *Job) planKeys() (err error) {
	s, key := j.Settings, j.Mapper.Schema().Key
	j.Partitioner = keys.HashPartitioner{Key: key, Reduces: uint32(j.Reduces)}
	if partitioners.chosen(s) == fieldPartition {
		fields := j.fields(conf.PartitionerOptions)
		if count, set := conf.PartitionKeyFields.Lookup(s); set {
			fields.Ranges = nil
			if count > 0 {
				fields.Ranges = []keys.Range{{StartField: 1, StartChar: 1, EndField: count}}
			}
		}
		j.Partitioner = &keys.FieldPartitioner{Fields: fields, Key: key, Reduces: uint32(j.Reduces)}
	} else if conf.PartitionerOptions.IsSet(s) {
		j.warn("%s has no effect without -partitioner %s.", conf.PartitionerOptions.Name(), fieldPartition)
	}

	if j.Order, err = j.order(sortComparators, key); err != nil {
		return err
	}
	if j.Grouping, err = j.order(groupComparators, key); err != nil {
		return err
	}
	if conf.ComparatorOptions.Get(s) != "" && j.Order == nil && j.Grouping == nil {
		j.warn("%s has no effect without -D %s=%s.", conf.ComparatorOptions.Name(), conf.SortComparator.Name(), fieldOrder)
	}
	return nil
}

func (j *Job) order(comparators classFamily, key record.Type) (keys.Order, error) {
	name := comparators.chosen(j.Settings)
	if name != "" && key != record.Text {
		return nil, comparators.property.Invalid(j.Settings,
			"it compares text, but the keys are offsets; give a -mapper, or -inputformat "+string(keyValueInput))
	}
	if name == fieldOrder {
		if fields := j.fields(conf.ComparatorOptions); len(fields.Ranges) > 0 {
			return (*keys.FieldOrder)(&fields), nil
		}
	}
	return nil, nil
}

func (j *Job) warn(format string, args ...any) {
	j.Warnings = append(j.Warnings, fmt.Sprintf(format, args...))
}
