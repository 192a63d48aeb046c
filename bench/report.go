package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"

	"github.com/pbnjay/memory"
)

// report renders the results as Markdown.
func (s settings) report(contenders []contender, results []result) string {
	return s.conditions(contenders) + "\n" + timesTable(results) + "\n" + targetsTable(results)
}

func (s settings) conditions(contenders []contender) string {
	var text strings.Builder
	fmt.Fprintf(&text, "- Machine: %s, %d cores, %.0f GiB, %s/%s\n",
		processorName(), runtime.NumCPU(), float64(memory.TotalMemory())/(1<<30), runtime.GOOS, runtime.GOARCH)
	fmt.Fprintf(&text, "- Suite: %s, seed %d, scale %g, pause %s\n", s.suite, s.seed, s.scale, s.pause)
	for _, c := range contenders {
		if c.missing != nil {
			reason, _, _ := strings.Cut(c.missing.Error(), "\n")
			fmt.Fprintf(&text, "- %s: **missing** (%s)\n", c.name, reason)
		} else {
			fmt.Fprintf(&text, "- %s: %s\n", c.name, c.version)
		}
	}
	if s.scale != 1 {
		text.WriteString("- This is a trial: the targets are set for scale 1.\n")
	}
	return text.String()
}

func timesTable(results []result) string {
	var text strings.Builder
	text.WriteString("| Workload | Contender | Runs | Median s | Min s | Max s | Time / Howdah's | CPU s | Peak MB |\n")
	text.WriteString("|---|---|--:|--:|--:|--:|--:|--:|--:|\n")
	for _, r := range results {
		for _, e := range r.entries {
			if e.missing != nil {
				fmt.Fprintf(&text, "| %s | %s | 0 | missing | | | | | |\n", r.name, e.name)
				continue
			}
			wall := e.wallSeconds()
			fmt.Fprintf(&text, "| %s | %s | %d | %.3f | %.3f | %.3f | %.2f | %.2f | %.0f |\n", r.name, e.name, len(wall),
				median(wall), wall[0], wall[len(wall)-1], r.speedupOver(e.name), e.medianCPUSeconds(), e.peakMegabytes())
		}
	}
	return text.String()
}

func targetsTable(results []result) string {
	var text strings.Builder
	text.WriteString("| Workload | Target | Measured | Result |\n|---|---|--:|---|\n")
	for _, r := range results {
		for _, t := range r.targets {
			measured, verdict := t.judge(r, results)
			fmt.Fprintf(&text, "| %s | %s | %s | %s |\n", r.name, t.goal, measured, verdict)
		}
	}
	return text.String()
}

func processorName() string {
	cpuinfo, _ := os.ReadFile("/proc/cpuinfo")
	if match := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(cpuinfo); match != nil {
		return string(match[1])
	}
	if name, err := firstLineOf("sysctl", "-n", "machdep.cpu.brand_string"); err == nil {
		return name
	}
	return "unknown processor"
}
