package doctor

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/howdah-mr/howdah/internal/conf"
)

func TestEachFaultIsTheOnlyFinding(t *testing.T) {
	type texts = map[string]string
	const huge = "sys/kernel/mm/transparent_hugepage/"
	healthy := texts{
		huge + "enabled": "always [madvise] never\n", huge + "defrag": "always defer defer+madvise [madvise] never\n",
		"proc/vmstat":               "compact_stall 5000\ncompact_fail 10\n",
		"proc/self/limits":          "Limit  Soft  Hard\nMax open files   256   524288   files\n",
		"proc/self/mounts":          "/dev/a / ext4 rw 0 0\ntmpfs /scr tmpfs rw 0 0\ntmpfs /ram tmpfs rw 0 0\n",
		"proc/self/cgroup":          "4:memory:/old\n3:cpu,cpuacct:/\n0::/pod/job\n",
		"proc/sys/fs/pipe-max-size": "1048576\n", "proc/sys/fs/pipe-user-pages-hard": "0\n",
		"sys/fs/cgroup/pod/job/memory.max": "max\n", "sys/fs/cgroup/pod/job/cpu.max": "max 100000\n",
		"sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n",
		"sys/fs/cgroup/cpu/cpu.cfs_quota_us":         "-1\n", "sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n",
		"scratch/x": "", "small/x": "", "locked/x": "", "ram/x": "",
	}
	scratch := func(dirs string) texts { return texts{conf.LocalDirs.Name(): dirs} }
	for want, c := range map[string]struct{ files, settings texts }{
		"":                        {},
		"huge pages are off":      {files: texts{huge + "enabled": "always madvise [never]\n"}},
		"compacts memory":         {files: texts{huge + "defrag": "[always] defer never\n"}},
		"4000 of 5000 waits":      {files: texts{"proc/vmstat": "compact_stall 5000\ncompact_fail 4000\n"}},
		"at most 512 files":       {files: texts{"proc/self/limits": "Max open files 256 512 files\n"}},
		"at most 64 KiB":          {files: texts{"proc/sys/fs/pipe-max-size": "65536\n"}},
		"only 100 pages":          {files: texts{"proc/sys/fs/pipe-user-pages-soft": "100\n"}},
		"only 128 MiB of memory":  {files: texts{"sys/fs/cgroup/pod/memory.max": "134217728\n"}},
		"only 256 MiB of memory":  {files: texts{"sys/fs/cgroup/memory/old/memory.limit_in_bytes": "268435456\n"}},
		"is 4096, but":            {texts{"sys/fs/cgroup/memory.max": "1073741824\n"}, texts{conf.Memory.Name(): "4096"}},
		"allows 20 processes":     {files: texts{"sys/fs/cgroup/pod/job/pids.max": "20\n"}},
		"has 0.5 CPUs":            {files: texts{"sys/fs/cgroup/pod/job/cpu.max": "50000 100000\n"}},
		"has 1 CPUs":              {files: texts{"sys/fs/cgroup/cpu/cpu.cfs_quota_us": "100000\n"}},
		"/link/new is held in":    {settings: scratch("/link/new")},
		"only 1.0 MiB free":       {settings: scratch("/small/new")},
		"noexec":                  {files: texts{"proc/self/mounts": "/dev/a /scratch ext4 rw,noexec 0 0\n"}},
		"/locked/a cannot be":     {settings: scratch("/locked/a,/scratch")},
		"leave no history":        {settings: texts{conf.StateDir.Name(): "/locked/state"}},
		"for 2 tasks at a time":   {texts{"sys/fs/cgroup/cpu.max": "50000 100000\n"}, texts{conf.LocalMapSlots.Name(): "2", conf.LocalReduceSlots.Name(): "1"}},
		`reduces="many"`:          {settings: texts{conf.JobReduces.Name(): "many"}},
		"is not a known property": {settings: texts{"mapreduce.job.reducs": "1"}},
	} {
		root := fstest.MapFS{"link": {Data: []byte("ram"), Mode: fs.ModeSymlink}}
		for _, files := range []texts{healthy, c.files} {
			for name, text := range files {
				root[name] = &fstest.MapFile{Data: []byte(text)}
			}
		}
		var snapshot conf.Snapshot
		for _, settings := range []texts{scratch("/scratch/new"), {conf.StateDir.Name(): "/state"}, c.settings} {
			for name, value := range settings {
				snapshot.Properties = append(snapshot.Properties, conf.Written{Name: name, Value: value})
			}
		}
		findings := Examine(Machine{
			Root: root, Cores: 4,
			FreeBytes: func(dir string) (int64, error) {
				return map[bool]int64{true: 1 << 20, false: 1 << 40}[dir == "/small"], nil
			},
			Writable: func(dir string) error { return map[string]error{"/locked": fs.ErrPermission}[dir] },
		}, snapshot.Restore(), nil)
		if len(findings) != min(1, len(want)) || want != "" && (!strings.Contains(findings[0].Problem, want) || findings[0].Fix == "") {
			t.Errorf("want %q, got %+v", want, findings)
		}
	}
}
