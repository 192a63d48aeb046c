package plan

import (
	"errors"
	"fmt"
	"strings"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/keys"
	"github.com/howdah-mr/howdah/internal/program/builtin"
	"github.com/howdah-mr/howdah/internal/record"
)

const (
	hashPartition       class = "HashPartitioner"
	fieldPartition      class = "KeyFieldBasedPartitioner"
	binaryPartition     class = "BinaryPartitioner"
	totalOrderPartition class = "TotalOrderPartitioner"

	fieldOrder      class = "KeyFieldBasedComparator"
	decreasingOrder class = "LongWritable$DecreasingComparator"
)

// comparatorClasses are each named after the type that they compare, but for the first.
var comparatorClasses = []class{
	fieldOrder, decreasingOrder, "Text$Comparator", "BytesWritable$Comparator", "LongWritable$Comparator",
	"IntWritable$Comparator", "ShortWritable$Comparator", "ByteWritable$Comparator", "BooleanWritable$Comparator",
	"FloatWritable$Comparator", "DoubleWritable$Comparator", "NullWritable$Comparator",
}

var (
	partitioners     = classFamily{conf.Partitioner, []class{hashPartition, fieldPartition, binaryPartition, totalOrderPartition}}
	sortComparators  = classFamily{conf.SortComparator, comparatorClasses}
	groupComparators = classFamily{conf.GroupComparator, comparatorClasses}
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

// keyOptions are the choices about keys that a job's code makes.
type keyOptions struct{ sortValues, totalOrder, partitions bool }

// planKeys decides how the mappers' keys are partitioned, sorted and grouped.
// They are hashed as values of the type hashed.
func (j *Job) planKeys(hashed record.Type, options keyOptions) (err error) {
	s, key := j.Settings, j.MapSchema().Key
	if j.keyOrder, err = j.order(sortComparators, key); err != nil {
		return err
	}
	j.Order = j.keyOrder
	if options.sortValues || sortsValues(s) {
		if j.Order, err = j.orderWithValues(); err != nil {
			return err
		}
	}
	if j.Grouping, err = j.order(groupComparators, key); err != nil {
		return err
	}
	if conf.ComparatorOptions.Get(s) != "" && sortComparators.chosen(s) != fieldOrder && groupComparators.chosen(s) != fieldOrder {
		j.warn("%s has no effect without -D %s=%s.", conf.ComparatorOptions.Name(), conf.SortComparator.Name(), fieldOrder)
	}
	if conf.PartitionerOptions.IsSet(s) && partitioners.chosen(s) != fieldPartition {
		j.warn("%s has no effect without -partitioner %s.", conf.PartitionerOptions.Name(), fieldPartition)
	}
	// Only the last step of a chain writes files that anyone joins.
	if j.Reduces > 1 && (options.totalOrder || conf.TotalOrder.Get(s) && !j.Interim) {
		return j.planRanges(options)
	}
	j.Partitioner, err = j.partitioner(key, hashed)
	return err
}

func sortsValues(s *conf.Settings) bool {
	return conf.SortValues.Get(s) || conf.SortValuesOptions.Get(s) != ""
}

func (j *Job) orderWithValues() (keys.Order, error) {
	s, order := j.Settings, keys.ThenValues{Keys: j.keyOrder}
	if fields := j.fields(conf.SortValuesOptions); len(fields.Ranges) > 0 {
		if value := j.MapSchema().Value; value != record.Text {
			return nil, conf.SortValuesOptions.Invalid(s, fmt.Sprintf("it sorts text, but the mapper's values are %s", value))
		}
		fields.Separator = separator(s, conf.MapOutputSeparator)
		order.Values = (*keys.FieldOrder)(&fields)
	}
	return order, nil
}

// planRanges chooses the order in which a sample's keys are divided. Keys that a
// partitioner keeps together stay together, which needs them to sort together.
func (j *Job) planRanges(options keyOptions) error {
	s := j.Settings
	j.rangeOrder = j.keyOrder
	switch name := partitioners.chosen(s); {
	case options.partitions:
		return conf.TotalOrder.Invalid(s, "the job's last step chooses its reducers with a Partition function")
	case name == binaryPartition:
		return conf.Partitioner.Invalid(s, "a total order gives each reducer a range of keys, and cannot hash them too")
	case name != fieldPartition:
		return nil
	}
	ranges := j.partitionFields().Ranges
	if order, byFields := j.keyOrder.(*keys.FieldOrder); byFields && len(ranges) > 0 {
		if leading, agrees := order.Leading(ranges); agrees {
			j.rangeOrder, ranges = leading, nil
		}
	}
	if len(ranges) > 0 {
		return conf.Partitioner.Invalid(s, fmt.Sprintf("for a total order, the keys must sort first by the fields that they are partitioned by; "+
			"set %s=%s, and start %s with the partitioner's -k options", conf.SortComparator.Name(), fieldOrder, conf.ComparatorOptions.Name()))
	}
	return nil
}

func (j *Job) partitionFields() keys.Fields {
	fields := j.fields(conf.PartitionerOptions)
	if count, set := conf.PartitionKeyFields.Lookup(j.Settings); set {
		fields.Ranges = nil
		if count > 0 {
			fields.Ranges = []keys.Range{{StartField: 1, StartChar: 1, EndField: count}}
		}
	}
	return fields
}

// warnOfNoShuffle is for a job with no reduces. In a chain, another step may have sorted the values.
func (j *Job) warnOfNoShuffle(readsEarlier bool) {
	if sortsValues(j.Settings) && !j.Interim && !readsEarlier {
		j.warn("-sortValues has no effect, because the job has no reduces.")
	}
	if conf.TotalOrder.Get(j.Settings) && !j.Interim {
		j.warn("-totalOrder has no effect, because the output is written by maps, which do not sort.")
	}
}

func (j *Job) order(comparators classFamily, key record.Type) (keys.Order, error) {
	name := comparators.chosen(j.Settings)
	if name == "" {
		return nil, nil
	}
	compared := record.Text
	if owner, _, nested := strings.Cut(string(name), "$"); nested {
		compared, _ = record.TypeOfClass(owner)
	}
	if key != compared && (key != record.TypedBytes || compared != record.Bytes) {
		return nil, comparators.property.Invalid(j.Settings, j.wrongKeys("compares "+compared.String(), key))
	}
	switch name {
	case fieldOrder:
		if fields := j.fields(conf.ComparatorOptions); len(fields.Ranges) > 0 {
			return (*keys.FieldOrder)(&fields), nil
		}
	case decreasingOrder:
		return keys.Decreasing{}, nil
	}
	return nil, nil
}

// wrongKeys words the refusal of a class that does something only to other keys.
func (j *Job) wrongKeys(does string, key record.Type) string {
	if _, isIdentity := j.Feeds[0].Mapper.(builtin.Identity); isIdentity && readsPlainText(j.Settings) {
		return fmt.Sprintf("it %s, but the keys are offsets; give a -mapper, or -inputformat %s", does, keyValueInput)
	}
	return fmt.Sprintf("it %s, but the mapper's keys are %s", does, key)
}

func (j *Job) partitioner(key, hashed record.Type) (keys.Partitioner, error) {
	s, reduces := j.Settings, uint32(j.Reduces)
	switch name := partitioners.chosen(s); {
	case name == fieldPartition:
		return &keys.FieldPartitioner{Fields: j.partitionFields(), Key: key, Reduces: reduces}, nil
	case reduces == 1:
		// Hadoop does not even make the partitioner, so nothing it needs can be amiss.
	case name == binaryPartition && !key.IsBytes():
		return nil, conf.Partitioner.Invalid(s, j.wrongKeys("hashes text or bytes", key))
	case name == binaryPartition:
		return keys.BinaryPartitioner{Left: conf.BinaryLeftOffset.Get(s), Right: conf.BinaryRightOffset.Get(s), Reduces: reduces}, nil
	case name == totalOrderPartition && j.following != nil: // the recipe has the cut points, or asks for a sample
		return nil, j.planRanges(keyOptions{})
	case name == totalOrderPartition:
		partitioner, err := j.totalOrderPartitioner(key)
		if errors.Is(err, errNoCutPoints) && !conf.CutPointsPath.IsSet(s) {
			j.Notes = append(j.Notes, fmt.Sprintf("There is no %s, so the reducers' ranges come from a sample, as with -totalOrder.", conf.CutPointsPath.Get(s)))
			return nil, j.planRanges(keyOptions{})
		}
		if err != nil {
			return nil, conf.CutPointsPath.Invalid(s, err.Error())
		}
		return partitioner, nil
	}
	return keys.HashPartitioner{Key: hashed, Reduces: reduces}, nil
}
