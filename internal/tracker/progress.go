package tracker

import "time"

// findReporting is findLive for a report of progress. A worker reports all its
// attempts together, so this looks first among those of the one that reported last.
func (t *Tracker) findReporting(id AttemptID) (found *attempt) {
	if t.lastReporter != nil && id.Task.Kind.valid() {
		// Going on to the end lets the cache misses overlap, where findLive has three in a row for each attempt.
		for _, a := range t.lastReporter.attempts[id.Task.Kind] {
			if a.id.Task.Index == id.Task.Index && a.id == id && a.job != nil {
				found = a
			}
		}
	}
	if found == nil {
		if found = t.findLive(id); found != nil {
			t.lastReporter = found.worker
		}
	}
	return found
}

func (t *Tracker) noteProgress(e AttemptProgressed) {
	a := t.findReporting(e.Attempt)
	if a == nil {
		return
	}
	t.setQueued(a, e.Queued && !a.ephemeral)
	if e.Active {
		a.lastActive = t.now
	}
	if fraction := min(e.Fraction, 1); fraction > a.fraction { // false for NaN and for a report that was overtaken
		a.fraction, a.lastProgress = fraction, t.now
	}
	a.size, a.searching = max(a.size, e.InputBytes), e.Searching
	if e.Status != "" && e.Status != a.status {
		p := a.phase()
		p.statusSerial++
		a.status, a.statusSerial = e.Status, p.statusSerial
	}
}

func (t *Tracker) killSilentAttempts() {
	for _, j := range t.active {
		if j.spec.Timeout <= 0 {
			continue
		}
		t.killSilent(&j.phases[Map], j.spec.Timeout)
		if j.stage != mapping {
			t.killSilent(&j.phases[Reduce], j.spec.Timeout)
		}
	}
}

func (t *Tracker) killSilent(p *phase, timeout time.Duration) {
	if t.now.Sub(p.oldestActivity) < timeout {
		return
	}
	p.oldestActivity = t.now
	for a := range p.running.all {
		switch silent := t.now.Sub(a.lastActive); {
		case a.queued:
		case silent >= timeout:
			t.kill(a, Failed, &TimeoutError{Silent: silent})
		case a.lastActive.Before(p.oldestActivity):
			p.oldestActivity = a.lastActive
		}
	}
}
