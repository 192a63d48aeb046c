package jobshell

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/howdah-mr/howdah/internal/history"
	"github.com/howdah-mr/howdah/internal/report"
	"github.com/howdah-mr/howdah/internal/tracker"
)

func (r *run) history(args []string) error {
	all := args[0] == "all"
	if all {
		args = args[1:]
	}
	if len(args)%2 == 0 {
		return misuse("wrong number of arguments")
	}
	options := map[string]string{"-outfile": "", "-format": "human"}
	for pair := range slices.Chunk(args[1:], 2) {
		if _, known := options[pair[0]]; !known {
			return misuse("unexpected argument %q", pair[0])
		}
		options[pair[0]] = pair[1]
	}
	write, known := map[string]func(io.Writer, job) error{"human": writeHuman, "json": writeJSON}[options["-format"]]
	if !known {
		return misuse("%q is not a format", options["-format"])
	}
	j, err := r.find(args[0])
	if err != nil {
		return err
	}
	if all {
		r.noteLeftOut(j)
	} else {
		j.AttemptsLeftOut += len(j.Attempts)
		j.Attempts = slices.DeleteFunc(j.Attempts, func(a history.Attempt) bool { return a.Error == "" })
		j.AttemptsLeftOut -= len(j.Attempts)
	}
	if options["-outfile"] == "" {
		out := report.Relay(r.Stdout)
		return errors.Join(write(out, j), out.Close())
	}
	file, err := os.Create(options["-outfile"])
	if err != nil {
		return err
	}
	return errors.Join(write(file, j), file.Close())
}

// writeJSON gives Hadoop's fields, and the record itself beside them.
func writeJSON(out io.Writer, j job) error {
	type object = map[string]any
	counters, summary := map[string][]object{}, object{}
	for _, c := range j.Counters {
		counters[c.Group] = append(counters[c.Group], object{"counterName": c.Name, "totalValue": c.Value})
	}
	for _, kind := range []tracker.Kind{tracker.Map, tracker.Reduce} {
		p := j.Phase(kind)
		summary[kind.String()] = object{
			"total": p.Ended(), "successful": p.Succeeded, "failed": p.Failed, "killed": p.Killed,
			"startTime": p.Started, "finishTime": p.Finished,
		}
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(object{
		"hadoopJob": j.ID, "user": j.User, "jobName": j.Name, "jobConf": j.File, "status": j.State,
		"submittedAt": j.Submitted, "launchedAt": j.Started, "finishedAt": j.Finished,
		"counters": counters, "taskSummary": summary, "record": j.Record,
	})
}

func writeHuman(out io.Writer, j job) error {
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	section := func(shown bool, title string) {
		if shown {
			line("\n%s\n============================", title)
		}
	}
	line("\nHadoop job: %s\n=====================================", j.ID)
	line("User: %s\nJobName: %s\nJobConf: %s", report.OneLine(j.User), report.OneLine(j.Name), report.OneLine(j.File))
	line("Submitted At: %s\nLaunched At: %s\nFinished At: %s", date(j.Submitted), dateAfter(j.Started, j.Submitted), dateAfter(j.Finished, j.Started))
	line("Status: %s\n%s", j.State, counterBlock(j))

	section(true, "Task Summary")
	line("Kind\tTotal\tSuccessful\tFailed\tKilled\tStartTime\tFinishTime")
	for kind, name := range [...]string{tracker.Map: "Map", tracker.Reduce: "Reduce"} {
		p := j.Phase(tracker.Kind(kind))
		line("%s\t%d\t%d\t\t%d\t%d\t%s\t%s", name, p.Ended(), p.Succeeded, p.Failed, p.Killed, date(p.Started), dateAfter(p.Finished, p.Started))
	}
	section(len(j.Partitions) > 1, "Largest partitions")
	slices.SortStableFunc(j.Partitions, func(a, b history.Partition) int { return int(b.Bytes - a.Bytes) })
	for i := 0; len(j.Partitions) > 1 && i < min(len(j.Partitions), 5); i++ {
		line("reduce %d\t%d bytes\t%d records", j.Partitions[i].Index, j.Partitions[i].Bytes, j.Partitions[i].Records)
	}
	section(len(j.HeavyKeys) > 0, "Heaviest keys")
	for _, heavy := range j.HeavyKeys {
		line("%q\t%d records", heavy.Key, heavy.Records)
	}
	section(len(j.Attempts) > 0, "Attempts")
	for _, a := range j.Attempts {
		state := string(a.State)
		if a.Speculative {
			state += " (speculative)"
		}
		headline, _, _ := strings.Cut(a.Error, "\n")
		line("%s\t%s\t%s\t%s\t%s\t%s\t%s", a.ID, state, date(a.Started), dateAfter(a.Finished, a.Started),
			report.OneLine(a.Machine), report.OneLine(a.Split), report.OneLine(headline))
	}
	section(len(j.Warnings) > 0, "Warnings")
	for _, warning := range j.Warnings {
		line("%s", indented(warning))
	}
	section(j.Failure != "", "Failure")
	if j.Failure != "" {
		line("%s", j.Failure)
	}
	_, err := io.WriteString(report.Escaping(out), text.String())
	return err
}

func date(millis int64) string {
	if millis == 0 {
		return unknown
	}
	return time.UnixMilli(millis).Format("2-Jan-2006 15:04:05")
}

func dateAfter(millis, earlier int64) string {
	if millis == 0 || earlier == 0 {
		return date(millis)
	}
	return fmt.Sprintf("%s (%v)", date(millis), time.Duration(millis-earlier)*time.Millisecond)
}
