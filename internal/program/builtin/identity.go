// Package builtin has the Hadoop classes that run inside the engine.
package builtin

import (
	"context"

	"github.com/howdah-mr/howdah/internal/program"
	"github.com/howdah-mr/howdah/internal/record"
)

// Identity is IdentityMapper and IdentityReducer, for records of a schema.
type Identity record.Schema

// Schema implements program.Program.
func (i Identity) Schema() record.Schema { return record.Schema(i) }

// Run implements program.Program.
func (Identity) Run(_ context.Context, _ *program.Attempt, in record.Source, out record.Sink) error {
	return record.Copy(out, in)
}
