package private

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/node"
)

// slurm gets machines through Slurm's commands: a job, unless this process is
// in one already, and then a step on each node, so that each can end alone.
type slurm struct {
	settings *conf.Settings
	say      func(string)
	within   string // the id of the job that this process is in, if any
}

func foundSlurm(*conf.Settings) bool {
	srun, err := exec.LookPath("srun")
	if err != nil {
		return false
	}
	// The commands alone prove nothing: packages install them with no cluster behind them.
	files := []string{
		"/etc/slurm/slurm.conf", "/etc/slurm-llnl/slurm.conf", "/run/slurm/conf/slurm.conf", filepath.Join(filepath.Dir(srun), "../etc/slurm.conf"),
	}
	return os.Getenv("SLURM_JOB_ID")+os.Getenv("SLURM_CONF")+os.Getenv("SLURM_CONF_SERVER") != "" ||
		slices.ContainsFunc(files, func(file string) bool {
			_, err := os.Stat(file)
			return err == nil
		})
}

func openSlurm(s *conf.Settings, say func(string)) (Launcher, error) {
	if _, err := exec.LookPath("srun"); err != nil {
		return nil, conf.Launcher.Invalid(s, "Slurm's commands are not on PATH")
	}
	return &slurm{settings: s, say: say, within: os.Getenv("SLURM_JOB_ID")}, nil
}

// Host returns the address from which this machine reaches the nodes. A login
// node's own name often stands for its public side, or for its loopback.
func (l *slurm) Host(ctx context.Context) (string, error) {
	if given := strings.TrimSpace(conf.SlurmClientHost.Get(l.settings)); given != "" {
		if host, ok := node.NormalHost(given); ok {
			return host, nil
		}
		return "", conf.SlurmClientHost.Invalid(l.settings, "want a host name or an address, with no port")
	}
	listed, err := askSlurm(ctx, "sinfo", "--noheader", "--all", "--Node", "--format=%o")
	if err != nil {
		return "", err
	}
	const mostTried = 16
	addresses, host := slices.Compact(strings.Fields(listed)), ""
	for _, address := range addresses[:min(len(addresses), mostTried)] {
		if ip, err := routeTo(ctx, net.JoinHostPort(address, "1")); err == nil && !ip.IsLoopback() {
			return ip.String(), nil
		} else if err == nil {
			host = loopback
		}
	}
	if host != "" {
		return host, nil
	}
	return os.Hostname() // nodes in a cloud have no address until they are started
}

// requestOptions returns the options of salloc that the settings give.
func (l *slurm) requestOptions() (options []string) {
	for _, passed := range []struct {
		option   string
		property conf.Property[string]
	}{
		{"--partition", conf.SlurmPartition}, {"--account", conf.SlurmAccount}, {"--time", conf.SlurmTime},
		{"--mem", conf.SlurmMemory}, {"--cpus-per-task", conf.SlurmCPUs},
	} {
		if value := strings.TrimSpace(passed.property.Get(l.settings)); value != "" {
			options = append(options, passed.option+"="+value)
		}
	}
	return append(options, strings.Fields(conf.SlurmOptions.Get(l.settings))...)
}

// grant is what a job has on one node.
type grant struct {
	node    string
	cpus    int
	mb      int64 // 0 where Slurm does not share out memory
	sharing int   // how many of the chosen nodes are this same machine
}

const grantLine = `(?m)^\s+Nodes=(\S+) CPU_IDs=(\S*) Mem=(\d+)`

// grantsOf returns the first nodes of a job.
func grantsOf(ctx context.Context, job string, wanted int) (grants []grant, err error) {
	described, err := askSlurm(ctx, "scontrol", "--details", "show", "job", job)
	if err != nil {
		return nil, err
	}
	// For the id of a job array, each of its jobs is described.
	for record := range strings.SplitSeq(described, "\n\n") {
		if strings.HasPrefix(record, "JobId="+job+" ") {
			described = record
		}
	}
	var names []string
	for _, line := range regexp.MustCompile(grantLine).FindAllStringSubmatch(described, -1) {
		expanded, err := askSlurm(ctx, "scontrol", "show", "hostnames", line[1])
		if err != nil {
			return nil, err
		}
		mb, _ := strconv.ParseInt(line[3], 10, 64)
		for name := range strings.FieldsSeq(expanded) {
			grants, names = append(grants, grant{node: name, cpus: countIDs(line[2]), mb: mb}), append(names, name)
		}
	}
	if len(grants) < wanted {
		return nil, fmt.Errorf("%d machines are wanted, but Slurm job %s has %d; ask for fewer, or run this outside that job", wanted, job, len(grants))
	}
	grants, names = grants[:wanted], names[:wanted]
	listed, err := askSlurm(ctx, "sinfo", "--noheader", "--all", "--Node", "--format=%N %n", "--nodes="+strings.Join(names, ","))
	if err != nil {
		return nil, err
	}
	machineOf, sharing := map[string]string{}, map[string]int{}
	for line := range strings.Lines(listed) {
		name, machine, _ := strings.Cut(strings.TrimSpace(line), " ")
		if machineOf[name] == "" { // a node is listed once for each partition
			machineOf[name] = machine
			sharing[machine]++
		}
	}
	for i := range grants {
		grants[i].sharing = sharing[machineOf[grants[i].node]]
	}
	return grants, nil
}

// countIDs counts those in a list such as 0-3,8.
func countIDs(list string) (count int) {
	for span := range strings.SplitSeq(list, ",") {
		from, to, _ := strings.Cut(span, "-")
		first, _ := strconv.Atoi(from)
		last, _ := strconv.Atoi(cmp.Or(to, from))
		count += last - first + 1
	}
	return count
}

// slurmCommand returns a command that the terminal's signals do not reach, and
// that takes no options from the step around it or from a user's taste in listings.
func slurmCommand(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, time.Second
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		variable, _, _ := strings.Cut(entry, "=")
		family, _, _ := strings.Cut(variable, "_")
		return slices.Contains([]string{"SLURM", "SRUN", "SQUEUE", "SINFO", "SCANCEL", "SBCAST"}, family) &&
			!slices.Contains([]string{"SLURM_CONF", "SLURM_CONF_SERVER", "SLURM_JWT"}, variable)
	})
	return cmd
}

// askSlurm returns what a command prints.
func askSlurm(ctx context.Context, name string, args ...string) (string, error) {
	var said bytes.Buffer
	cmd := slurmCommand(ctx, name, args...)
	cmd.Stderr = &said
	printed, err := cmd.Output()
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	} else if err != nil {
		return "", failure(name, err, &said)
	}
	return string(printed), nil
}

// failure describes the end of a command, whose error may be nil.
func failure(what string, err error, said *bytes.Buffer) error {
	if err != nil {
		what += " ended with " + err.Error()
	} else {
		what += " ended"
	}
	return errors.New(strings.TrimSpace(what + "\n" + said.String()))
}
