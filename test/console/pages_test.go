package console_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/howdah-mr/howdah/test/internal/harness"
)

var screenshots = flag.String("screenshots", "", "a directory in which to save pictures of the pages")

// inspect checks that nothing of a user's has become an element, and that the page fits its window.
func (b *browser) inspect(name string) {
	b.t.Helper()
	if stray := b.eval(`document.querySelectorAll("body script, main img, [onerror]").length`); stray != "0" {
		b.t.Errorf("%s has %s elements that are not its own", name, stray)
	}
	b.inEachLook(func(look string) {
		if excess := b.eval(`document.documentElement.scrollWidth - document.documentElement.clientWidth`); excess != "0" {
			b.t.Errorf("%s, %s, is %s pixels too wide", name, look, excess)
		}
		if *screenshots != "" {
			picture := harness.Must(chromedp.Run(b.ctx, chromedp.FullScreenshot(100)))
			harness.Check(b.t, os.WriteFile(filepath.Join(*screenshots, fmt.Sprintf("%s-%s-%s.png", filepath.Base(b.t.Name()), name, look)), picture, 0o644))
		}
	})
}

func TestUsersTextStaysText(t *testing.T) {
	needChromium(t)
	inBothPlaces(t, func(t *testing.T, s *site) {
		const name, markup = "<script>", `</pre></title><script>alert(1)</script><img src=x onerror=alert(2)>`
		s.Write("in/"+strings.ReplaceAll(markup, "/", ""), strings.Repeat(markup+"\n", 500))
		id, _ := s.run("out", fmt.Sprintf("echo 'reporter:counter:%s,%[1]s,1' >&2; echo '%[1]s' >&2; cat", markup),
			"-D", "mapreduce.job.name="+name, "-D", "my.note="+markup, "-numReduceTasks", "3")
		failed, _ := s.run("none", fmt.Sprintf("echo '%s' >&2; exit 1", markup), "-D", "mapreduce.job.name="+markup, "-D", "mapreduce.map.maxattempts=2")

		link := s.links()()
		b := signIn(t, link)
		for _, entry := range harness.Must(chromedp.Run(b.ctx, chromedp.NavigationEntries())).Entries {
			if strings.Contains(entry.URL, "#") {
				t.Errorf("Back leads to %s", entry.URL)
			}
		}
		b.await("#jobs", name, markup)
		b.inspect("jobs")
		b.fill("#search", "<SCRIPT> succeeded")
		b.await("#jobs tbody tr:only-child", id)

		b.click("#jobs a")
		b.await("h1 span", name)
		harness.WantIn(t, b.eval("document.title"), name+" · Howdah")
		for _, part := range []string{"#counters", "#settings", "#skew"} {
			harness.WantIn(t, b.text(part), markup)
		}
		b.inspect("job")
		b.click(".timeline a:has(.map)")
		b.await(".log", markup)
		b.inspect("attempt")
		b.click("#logs a")
		b.await("body > pre", markup)
		harness.WantIn(t, b.eval("document.contentType"), "text/plain")

		b.open("/jobs/" + failed)
		b.await("#failure", "exit status 1", markup)
		harness.WantIn(t, b.eval(`document.querySelector(".card").id`), "failure")
		b.await(".timeline rect.failed")
		b.inspect("failed")
		b.open("/jobs/%3Cimg%20src=x%3E")
		b.await("main", "<img src=x>")
		b.inspect("problem")

		b.click(".masthead button")
		b.await("h1", "Sign in")
		b.inspect("sign-in")
	})
}

func TestSubmitWatchAndKill(t *testing.T) {
	needChromium(t)
	inBothPlaces(t, func(t *testing.T, s *site) {
		s.Write("held.sh", "#!/bin/sh\nuntil [ -e \"$my_gate\" ]; do sleep 0.05; done\nsed \"s/^/$my_prefix/\"\n")
		b := signIn(t, s.links()())
		fill := func(output string) {
			b.click("nav a[href='/submit']")
			b.await("#submit-job")
			for field, text := range map[string]string{"dir": s.Dir, "input": "in/2", "output": output, "files": "held.sh", "mapper": "held.sh", "name": output} {
				b.fill("[name="+field+"]", text)
			}
			for _, row := range [][2]string{{"my.prefix", "dropped"}, {"my.gate", s.Path(output + ".go")}, {"my.prefix", "x y"}} {
				b.click("#add-property")
				b.fill("#properties > :last-child [name=property]", row[0])
				b.fill("#properties > :last-child [name=value]", row[1])
			}
			b.click("#properties button")
		}

		fill("in")
		b.click("#submit-job")
		b.await(".refused", "exists")
		b.inspect("submit")

		fill("first")
		b.click("#submit-job")
		b.await("h1", "first", "running")
		if !s.local {
			b.fill("[name=priority]", "HIGH\n")
			b.await(".facts", "priority HIGH")
		}
		b.await(".timeline rect.map")
		b.inspect("running")
		b.open("/")
		b.await("#jobs .running")
		b.eval("window.untouched = true")
		s.Write("first.go", "")
		b.await("#jobs .succeeded")
		harness.WantIn(t, b.eval("window.untouched")+" "+string(harness.Must(os.ReadFile(s.Path("first/part-00000")))), "true x yc\t\nx yd\t\n")

		fill("second")
		b.click("#submit-job")
		b.click("button.danger")
		b.await("h1", "second", "killed")
		if _, err := os.Stat(s.Path("second")); err == nil {
			t.Error("the killed job has an output")
		}
		if !s.local {
			b.open("/")
			s.JobTracker.Stop()
			b.await("#stale:not([hidden])")
		}
	}, withActions)
}
