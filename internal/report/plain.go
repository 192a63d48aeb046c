package report

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/howdah-mr/howdah/internal/tracker"
)

const (
	timestampLayout = "2006-01-02 15:04:05,000"
	jobLogger       = "mapreduce.Job"
	streamLogger    = "streaming.StreamJob"
)

// plain writes the lines that mrjob and Luigi parse, so their wording, down to
// the spaces, is Hadoop's.
type plain struct {
	out      io.Writer
	now      func() time.Time
	interval time.Duration

	job          JobInfo
	failures     failureFilter
	lastProgress string
	progressAt   time.Time
}

// NewPlain returns a Reporter that writes a short Hadoop-style log, with at
// most one line of progress per interval and one at the end.
func NewPlain(w io.Writer, progressInterval time.Duration) Reporter {
	return &plain{out: w, now: time.Now, interval: progressInterval}
}

// log writes a message that is already safe to print.
func (p *plain) log(level, logger, message string) {
	_, _ = fmt.Fprintf(p.out, "%s %s %s: %s\n", p.now().Format(timestampLayout), level, logger, message)
}

func (p *plain) Info(msg string)    { p.log("INFO", streamLogger, paragraph(msg)) }
func (p *plain) Warn(msg string)    { p.log("WARN", streamLogger, paragraph(msg)) }
func (p *plain) Refused(msg string) { p.log("ERROR", streamLogger, paragraph(msg)) }

func (p *plain) Started(job JobInfo) {
	p.job, p.progressAt = job, p.now()
	if job.URL != "" {
		p.log("INFO", jobLogger, "The url to track the job: "+OneLine(job.URL))
	}
	p.log("INFO", jobLogger, "Running job: "+job.ID.String())
}

func (p *plain) Progress(status tracker.JobStatus) {
	if p.now().Sub(p.progressAt) >= p.interval {
		p.logProgress(status)
	}
}

func (p *plain) logProgress(status tracker.JobStatus) {
	reducePercent := 0 // where Hadoop leaves it for a map-only job
	if reduces := status.Phases[tracker.Reduce]; reduces.Tasks > 0 {
		reducePercent = percent(reduces)
	}
	line := fmt.Sprintf(" map %d%% reduce %d%%", percent(status.Phases[tracker.Map]), reducePercent)
	if line != p.lastProgress {
		p.lastProgress, p.progressAt = line, p.now()
		p.log("INFO", jobLogger, line)
	}
}

func (p *plain) AttemptSettled(a tracker.AttemptID, state tracker.State, detail string) {
	switch show, sameAs := p.failures.admit(a, state, detail); {
	case sameAs != nil:
		// Not a "Task Id" line: mrjob would give the last of those, with no
		// detail, as the probable cause of failure.
		p.log("INFO", jobLogger, fmt.Sprintf("%v failed in the same way as %v", a, sameAs))
	case show:
		p.log("INFO", jobLogger, fmt.Sprintf("Task Id : %v, Status : %v", a, state)+keepTogether(paragraph("\n"+detail)))
	}
}

// logLike matches what mrjob takes for the start of a new message, however it
// is indented: a word in capitals, another word, and a colon or dash.
var logLike = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^.*[ \t][A-Z]+[ \t]+(\[.*\][ \t]+)?\S+([ \t]+\(.*\))?(: | - ).*$`)
})

// keepTogether stops a task's own logging from cutting short the message that
// mrjob shows as the probable cause of failure. A no-break space looks the same
// and does not match.
func keepTogether(lines string) string {
	return logLike().ReplaceAllStringFunc(lines, strings.NewReplacer(": ", ":\u00a0", "- ", "-\u00a0").Replace)
}

func (p *plain) Finished(status tracker.JobStatus, _ time.Duration, failure string) {
	succeeded := status.State == tracker.Succeeded
	if succeeded {
		p.logProgress(status)
	}
	if note := p.failures.hiddenNote(); note != "" {
		p.log("INFO", jobLogger, note)
	}
	if succeeded {
		p.log("INFO", jobLogger, fmt.Sprintf("Job %v completed successfully", status.ID))
	} else {
		p.log("INFO", jobLogger, fmt.Sprintf("Job %v failed with state %v", status.ID, status.State))
	}
	p.log("INFO", jobLogger, CounterBlock(Counters(status)))
	if succeeded && p.job.Output != "" {
		p.log("INFO", streamLogger, "Output directory: "+OneLine(p.job.Output))
	}
	if failure != "" {
		p.log("ERROR", streamLogger, paragraph(failure))
	}
}
