package hdfs_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/howdah-mr/howdah/internal/vfs"
	"github.com/howdah-mr/howdah/internal/vfs/vfstest"
	"github.com/howdah-mr/howdah/test/internal/harness"
	"github.com/howdah-mr/howdah/test/internal/storage"
)

func TestMiniDFSCluster(t *testing.T) {
	startHDFS(t)
	t.Run("contract", store.Run)
	t.Run("Hadoop agrees", testHadoopAgrees)
	t.Run("site files", testSiteFiles)
	t.Run("locality", testLocality)
	t.Run("long listing", testLongListing)
	t.Run("one time of two", testOneTimeOfTwo)
	t.Run("one unreadable input", testOneUnreadableInput)
	t.Run("erasure coding", testErasureCoding)
	t.Run("replaced input", testReplacedInput)
	t.Run("seeking back", testSeekingBack)
	t.Run("moved blocks", testMovedBlocks)
	t.Run("data node settings", testDataNodeSettings)
	t.Run("servers die", testServersDie) // last, since they stay dead
}

func testHadoopAgrees(t *testing.T) {
	text := storage.Lines(200_000)
	dir, c := store.New(t, nil), store.NewClient(t, vfstest.Tree{"in": text})
	in, part := dir.Join("in").Name, dir.Join("out/part-00000").Name
	hadoop(t, "fs", "-put", c.Dir+"/in", in)
	c.Run("streaming", "-fs", "hdfs://mini", "-D", "dfs.blocksize=1m", "-D", "fs.permissions.umask-mode=027",
		"-r", "0", "-mapper", "cat", "-input", in, "-output", dir.Join("out").Name)
	if hadoop(t, "fs", "-cat", part) != text {
		t.Error("Hadoop reads other bytes than Howdah wrote")
	}
	c.Run("fs", "-fs", "hdfs://mini", "-chmod", "1770", dir.Name)
	const format = "%n %F %b %o %r %A %u %g %Y"
	got, want := c.Run("fs", "-fs", "hdfs://mini", "-stat", format, part, dir.Name), hadoop(t, "fs", "-stat", format, part, dir.Name)
	if got != want || !strings.Contains(want, " 1048576 2 rw-r----- tester ") {
		t.Errorf("Howdah says %q, and Hadoop %q", got, want)
	}
	c.Fail("it holds the input", "streaming", "-overwrite", "-input", "hdfs://"+active+in, "-output", dir.URI())
	hadoop(t, "fs", "-chmod", "600", in)
	c.Fail("in: permission denied", "streaming", "-input", dir.Join("in").URI(), "-output", dir.Join("denied").URI())
}

func testSiteFiles(t *testing.T) {
	c := storage.Store{Env: []string{"HADOOP_USER_NAME=other"}}.NewClient(t, vfstest.Tree{"in": "b\na\n", "map.sh": "cat"})
	xml := "<configuration>"
	for _, setting := range append(store.Settings[:3:3], "fs.defaultFS=hdfs://mini") {
		name, value, _ := strings.Cut(setting, "=")
		xml += fmt.Sprintf("<property><name>%s</name><value>\n  %s\n</value></property>", name, value)
	}
	vfstest.Write(t, c.Dir, vfstest.Tree{"site/hdfs-site.xml": xml + "</configuration>"})
	c.Run("fs", "-mkdir", "-p", ".")
	c.Run("fs", "-put", "in")
	c.Run("streaming", "-files", "map.sh", "-mapper", "sh map.sh", "-input", "in", "-output", "hdfs:///user/other/out")
	c.Run("fs", "-rm", "-r", "out") // only the name node has a trash
	if got := hadoop(t, "fs", "-cat", "/user/other/.Trash/Current/user/other/out/part-00000"); got != "a\t\nb\t\n" {
		t.Errorf("the trash has %q", got)
	}
	c.Fail("Connection refused", "fs", "-ls", "hdfs://127.0.0.1:8019/")
	c.Fail("run kinit", "fs", "-D", "hadoop.security.authentication=kerberos", "-D", "dfs.namenode.kerberos.principal=nn/_HOST", "-ls", "/")
}

func testLocality(t *testing.T) {
	s := store.With("dfs.replication=1", "dfs.blocksize=64k")
	dir, c := s.New(t, storage.Files{"in": strings.Repeat("1234567\n", 12*8<<10)}), s.NewClient(t, nil)
	want := strings.Fields(hadoop(t, "hosts", dir.Join("in").Name))
	blocks, err := dir.FS.(vfs.Locator).Blocks(dir.Join("in").Name)
	if err != nil || len(want) != 12 || !slices.EqualFunc(blocks, want, func(b vfs.Block, host string) bool { return slices.Equal(b.Hosts, []string{host}) }) {
		t.Fatalf("the blocks are %v, want them on %q: %v", blocks, want, err)
	}
	cluster := harness.StartCluster(t, 0)
	for i := range 3 {
		host := fmt.Sprint("127.0.0.", i+1)
		t.Setenv("MACHINE", host)
		cluster.AddTaskTracker("-D", "mapreduce.tasktracker.host.name="+host)
	}
	cluster.AwaitTaskTrackers()
	c.Env = append(c.Env, cluster.Env...)
	for i := range 8 {
		name := fmt.Sprint(i)
		storage.Write(t, dir, storage.Files{name: "one block"})
		c.Run("streaming", "-r", "0", "-input", dir.Join(name).URI(), "-output", dir.Join("out"+name).URI(), "-mapper", "printenv MACHINE")
		ran, stored := storage.Read(t, dir.Join("out"+name))["part-00000"], hadoop(t, "hosts", dir.Join(name).Name)
		if strings.TrimSpace(ran) != strings.TrimSpace(stored) {
			t.Errorf("a map ran on %q, and its block is on %q", ran, stored)
		}
	}
}

func testLongListing(t *testing.T) {
	dir := store.New(t, nil)
	for i := range 250 {
		vfstest.Must(t, dir.FS.Mkdir(dir.Join(fmt.Sprint(i)).Name))
	}
	if entries, err := dir.FS.ReadDir(dir.Name); err != nil || len(entries) != 250 {
		t.Errorf("listed %d entries: %v", len(entries), err)
	}
}

func testOneTimeOfTwo(t *testing.T) {
	in := store.New(t, storage.Files{"in": ""}).Join("in")
	accessed, modified := time.UnixMilli(1e12), time.UnixMilli(2e12)
	vfstest.Must(t, errors.Join(in.FS.Chtimes(in.Name, accessed, time.Time{}), in.FS.Chtimes(in.Name, time.Time{}, modified)))
	if got := hadoop(t, "fs", "-stat", "%X %Y", in.Name); got != "1000000000000 2000000000000\n" {
		t.Errorf("the times are %q", got)
	}
}

// testOneUnreadableInput has a file that differs in just one way from a readable one before it.
func testOneUnreadableInput(t *testing.T) {
	for _, denial := range [][]string{{"-chmod", "600"}, {"-chown", "tester"}, {"-setfacl", "-m", "user:tester:---"}} {
		dir := store.New(t, storage.Files{"a": "a", "b": "b"})
		hadoop(t, "fs", "-chown", "other:others", dir.Name+"/*")
		hadoop(t, "fs", "-chmod", "044", dir.Name+"/*")
		check := func() error {
			inputs, err := store.Paths().ListInputs([]string{dir.URI()}, vfs.ListOptions{})
			vfstest.Must(t, err)
			return vfs.CheckReadable(inputs)
		}
		vfstest.Must(t, check())
		hadoop(t, slices.Concat([]string{"fs"}, denial, []string{dir.Join("b").Name})...)
		vfstest.WantError(t, check(), "/b: permission denied")
	}
}

func testErasureCoding(t *testing.T) {
	dir, c := store.New(t, nil), store.NewClient(t, vfstest.Tree{"in": storage.Lines(200_000)})
	hadoop(t, "erasure-code", dir.Name)
	hadoop(t, "fs", "-put", c.Dir+"/in", dir.Name)
	refusal := dir.Join("in").URI() + ": it is erasure-coded with the policy XOR-2-1-1024k"
	c.Fail("cannot read input: open "+refusal, "streaming", "-input", dir.URI(), "-output", "out")
	c.Fail(refusal, "fs", "-cat", dir.Join("in").URI())
	c.Fail("erasure-coded with the policy XOR-2-1-1024k", "streaming", "-input", "in", "-output", dir.Join("out").URI())
	c.Fail("erasure-coded with the policy XOR-2-1-1024k", "fs", "-put", "in", dir.Join("copy").URI())
	if entries, err := dir.FS.ReadDir(dir.Name); err != nil || len(entries) != 1 {
		t.Errorf("the directory has %v: %v", entries, err)
	}
}

func testReplacedInput(t *testing.T) {
	dir := store.New(t, storage.Files{"in": "old", "new": "new"})
	inputs, err := store.Paths().ListInputs([]string{dir.Join("in").URI()}, vfs.ListOptions{})
	vfstest.Must(t, errors.Join(err, dir.FS.Replace(dir.Join("new").Name, dir.Join("in").Name)))
	if _, err := inputs[0].Open(3); !errors.As(err, new(*vfs.ChangedError)) {
		t.Errorf("opening it gives %v", err)
	}
}

func testSeekingBack(t *testing.T) {
	const block = 64 << 10
	data := storage.Noise(3 * block)
	dir := store.With("dfs.blocksize=64k").New(t, storage.Files{"in": data})
	file, err := dir.FS.Open(dir.Join("in").Name)
	vfstest.Must(t, err)
	for _, at := range []int{block, 2000, 2 * block, 1000, 1100} {
		_, err := file.Seek(int64(at), io.SeekStart)
		vfstest.Must(t, err)
		if got, err := io.ReadAll(io.LimitReader(file, 100)); err != nil || string(got) != data[at:at+100] {
			t.Errorf("the bytes at %d differ: %v", at, err)
		}
	}
	vfstest.Must(t, file.Close())
}

func testMovedBlocks(t *testing.T) {
	data := storage.Noise(200 << 10)
	dir := store.With("dfs.blocksize=64k", "dfs.replication=1").New(t, storage.Files{"in": data})
	file, err := dir.FS.Open(dir.Join("in").Name)
	vfstest.Must(t, err)
	hadoop(t, "move-last-block", dir.Join("in").Name)
	if got, err := io.ReadAll(file); err != nil || string(got) != data {
		t.Errorf("read %d bytes: %v", len(got), err)
	}
	vfstest.Must(t, file.Close())
}

// testDataNodeSettings has data nodes that protect nothing, and that all listen on 127.0.0.1 whatever their names.
func testDataNodeSettings(t *testing.T) {
	dir := store.With("dfs.blocksize=1k", "dfs.replication=1").New(t, storage.Files{"in": storage.Noise(40 << 10)})
	c, in := store.NewClient(t, nil), dir.Join("in").URI()
	c.Fail("Connection refused", "fs", "-D", "dfs.client.use.datanode.hostname=true", "-get", in)
	c.Fail(in, "fs", "-D", "dfs.encrypt.data.transfer=true", "-get", in)
	c.Fail(in, "fs", "-D", "dfs.data.transfer.protection=privacy", "-get", in)
	c.Fail("want authentication, integrity or privacy", "fs", "-D", "dfs.data.transfer.protection=private", "-get", in)
	c.Run("fs", "-get", in)
}

func testServersDie(t *testing.T) {
	text := storage.Lines(200_000)
	s := store.With("dfs.blocksize=256k")
	dir, c := s.New(t, storage.Files{"in": text}), s.NewClient(t, nil)
	var said strings.Builder
	job := c.Command("streaming", "-r", "0", "-D", "mapreduce.input.fileinputformat.split.minsize=1g", "-input", dir.Join("in").URI(), "-output", dir.Join("out").URI(),
		"-mapper", fmt.Sprintf("sh -c 'dd bs=4k count=400 iflag=fullblock; touch %[1]s/midway; until test -e %[1]s/go; do sleep 0.05; done; cat'", c.Dir))
	job.Stderr = &said
	vfstest.Must(t, job.Start())
	c.AwaitFile("midway")
	hadoop(t, "kill-name-node")
	hadoop(t, "kill-data-node")
	vfstest.Write(t, c.Dir, vfstest.Tree{"go": ""})
	if err := job.Wait(); err != nil {
		t.Fatalf("%v\n%s", err, &said)
	}
	s.Want(t, dir, storage.Files{"in": text, "out/part-00000": text, "out/_SUCCESS": ""})
}
