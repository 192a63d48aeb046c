package console_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/howdah-mr/howdah/test/internal/harness"
)

func needChromium(t testing.TB) {
	if os.Getenv("HOWDAH_TEST_CLIENTS") == "" {
		t.Skip("make test-clients runs this, with chromium on PATH")
	}
}

// browser is a tab of Chromium. Its test fails if a script throws, breaks the content policy or shows an alert.
type browser struct {
	t      testing.TB
	ctx    context.Context
	origin string
}

// signIn opens a link in a new browser.
func signIn(t testing.TB, link string) *browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath("chromium"), chromedp.DisableGPU, chromedp.StartTimeout(harness.Patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WindowSize(1280, 800),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-proxy-server", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	b := &browser{t, ctx, harness.Stranger(t, link).Origin}
	messages, dialogs := chromedp.Console(ctx), chromedp.Events(ctx, page.JavascriptDialogOpening)
	var watching sync.WaitGroup
	t.Cleanup(func() {
		closeTab()
		stop()
		watching.Wait()
	})
	watching.Go(func() {
		for m, err := range messages {
			if err == nil && !strings.HasPrefix(m.Text, "Failed to load resource: the server responded with a status of 4") && !strings.Contains(m.Text, "ERR_CONNECTION") {
				t.Errorf("the browser's console says: %s", m.Text)
			}
		}
	})
	watching.Go(func() {
		for dialog, err := range dialogs {
			if err == nil && dialog.Type != page.DialogTypeConfirm {
				t.Errorf("the page showed %q", dialog.Message)
			}
			_, _ = chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
		}
	})
	b.do(chromedp.Navigate(link))
	b.await("#search")
	return b
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, harness.Patience)
	defer cancel()
	harness.Check(b.t, chromedp.Do(ctx, steps...))
}

func (b *browser) open(path string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.origin + path))
}

// click goes through a script, since a live page may replace an element between a look and a press.
func (b *browser) click(selector string) {
	b.t.Helper()
	b.await(selector)
	b.eval(fmt.Sprintf(`document.querySelector(%q).dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true}))`, selector))
}

func (b *browser) fill(selector, text string) {
	b.t.Helper()
	b.do(chromedp.SendKeys(chromedp.CSS(selector), text))
}

func (b *browser) eval(expression string) string {
	return harness.Must(chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")")))
}

func (b *browser) text(selector string) string {
	return b.eval(fmt.Sprintf(`document.querySelector(%q)?.innerText`, selector))
}

// await waits until a page has loaded with such an element, which holds these texts.
func (b *browser) await(selector string, texts ...string) {
	b.t.Helper()
	var shown string
	for deadline := time.Now().Add(harness.Patience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		var err error // as when the page is being left
		shown, err = chromedp.Run(b.ctx, chromedp.Evaluate[string](fmt.Sprintf(`(document.readyState == "complete" ? document : null).querySelector(%q).textContent`, selector)))
		found := err == nil
		for _, text := range texts {
			found = found && strings.Contains(shown, text)
		}
		if found {
			return
		}
	}
	b.t.Fatalf("gave up waiting for %s with %q; it has %q, in:\n%s", selector, texts, shown, b.text("body"))
}

// inEachLook shows the page light and dark, wide and narrow.
func (b *browser) inEachLook(visit func(look string)) {
	for size, width := range map[string]int64{"wide": 1280, "narrow": 390} {
		for _, scheme := range []string{"light", "dark"} {
			b.do(chromedp.EmulateViewport(width, 800))
			harness.Must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
				Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
			}))
			visit(size + "-" + scheme)
		}
	}
}

func (b *browser) awaitPaint() {
	harness.Must(chromedp.Run(b.ctx, chromedp.Evaluate[float64]("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))", chromedp.EvalAwaitPromise)))
}
