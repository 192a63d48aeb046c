package report

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/howdah-mr/howdah/internal/counter"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// summary returns the lines that close a successful job on a terminal.
func summary(job JobInfo, status tracker.JobStatus) string {
	var out strings.Builder
	line := func(label, text string) { fmt.Fprintf(&out, "  %-9s %s\n", label, text) }
	count := status.Counters.Get
	maps, reduces := status.Phases[tracker.Map], status.Phases[tracker.Reduce]

	line("Read", byteSize(count(counter.BytesRead))+", "+quantity(count(counter.MapInputRecords), "record"))
	if skipped := count(counter.LongLinesSkipped); skipped > 0 {
		line("Skipped", quantity(skipped, "long line"))
	}
	if spilled := count(counter.SpilledRecords); spilled > 0 {
		line("Spilled", quantity(spilled, "record")+andAny(count(counter.MergePasses), "intermediate merge", ""))
	}
	written := count(counter.ReduceOutputRecords)
	if reduces.Tasks == 0 {
		written = count(counter.MapOutputRecords)
	}
	line("Wrote", byteSize(count(counter.BytesWritten))+", "+quantity(written, "record"))
	if failed := count(counter.FailedMaps) + count(counter.FailedReduces); failed > 0 {
		line("Failed", quantity(failed, "attempt")+
			andAny(int64(maps.GivenUp), "map", " given up")+andAny(int64(reduces.GivenUp), "reduce", " given up"))
	}
	label := "Counters"
	for c := range status.Counters.User() {
		line(label, fmt.Sprintf("%s / %s: %s", OneLine(c.Group), OneLine(c.Name), humanize.Comma(c.Value)))
		label = ""
	}
	if job.Output != "" {
		line("Output", OneLine(job.Output))
	}
	return out.String()
}

// andAny continues a list, unless n is zero.
func andAny(n int64, noun, suffix string) string {
	if n == 0 {
		return ""
	}
	return ", " + quantity(n, noun) + suffix
}
