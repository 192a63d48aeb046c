package conf

import (
	"strconv"
	"strings"
)

const normalPriority = 5000

// namedPriorities are the levels that Hadoop's names stand for.
var namedPriorities = [...]struct {
	name  string
	level int
}{{"VERY_LOW", 1}, {"LOW", 2500}, {"NORMAL", normalPriority}, {"HIGH", 7500}, {"VERY_HIGH", 10000}}

// ParsePriority reads a name or a level, as JobPriority takes them.
func ParsePriority(text string) (level int, ok bool) {
	value, ok := parseValue(table().Find(JobPriority.name), text)
	return value.(int), ok
}

// PriorityName returns Hadoop's name for a level, or else its number.
func PriorityName(level int) string {
	for _, p := range namedPriorities {
		if p.level == level {
			return p.name
		}
	}
	return strconv.Itoa(level)
}

func priorityLevel(word string) (int64, bool) {
	for _, p := range namedPriorities {
		if strings.EqualFold(word, p.name) {
			return int64(p.level), true
		}
	}
	if strings.EqualFold(word, "DEFAULT") || word == "0" {
		return normalPriority, true
	}
	return parseInteger(word)
}
