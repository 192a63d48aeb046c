package plan

import (
	"errors"
	"fmt"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/program"
	"github.com/howdah-mr/howdah/internal/program/streaming"
	"github.com/howdah-mr/howdah/internal/record"
)

// declaredTypes are the properties that name the types of a stage's output.
type declaredTypes struct{ key, value conf.Property[string] }

var (
	mapTypes    = declaredTypes{conf.MapKeyClass, conf.MapValueClass}
	outputTypes = declaredTypes{conf.OutputKeyClass, conf.OutputValueClass}
)

// settle records what a program writes. Howdah knows that without being told,
// so a class that the user declared only has to agree, where it matters. As in
// Hadoop, the protocol of a command overrides it.
func (d declaredTypes) settle(s *conf.Settings, p program.Program, matters bool) error {
	_, isCommand := p.(*streaming.Command)
	settleOne := func(property conf.Property[string], actual record.Type) (err error) {
		name, set := property.Lookup(s)
		if declared, known := record.TypeOfClass(name); set && matters && !isCommand && (!known || declared != actual) {
			err = property.Invalid(s, fmt.Sprintf("the records have %s", p.Schema()))
		}
		property.Force(s, actual.Class())
		return err
	}
	return errors.Join(settleOne(d.key, p.Schema().Key), settleOne(d.value, p.Schema().Value))
}
