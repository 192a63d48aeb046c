package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/plan"
	"github.com/howdah-mr/howdah/internal/vfs"
)

var streamingOptions = slices.Concat([]option{
	{name: "input", arg: "PATH", many: true, repeat: true, help: "files, directories or globs to read"},
	{name: "output", arg: "DIR", help: "the directory to create; it must not exist"},
	{name: "mapper", arg: "COMMAND", help: "a command or class; records pass unchanged without one"},
	{name: "reducer", arg: "COMMAND", help: "a command or class, or NONE for a map-only job"},
	{name: "combiner", arg: "COMMAND", help: "a reducer run on parts of each map's output"},
	{name: "numReduceTasks", arg: "N", help: "the number of reduces, and so of part files"},
	{name: "r", arg: "N", help: "short for -numReduceTasks"},
	{name: "files", arg: "A,B#NAME", repeat: true, help: "files to place in each task's directory"},
	{name: "archives", arg: "A,B#NAME", repeat: true, help: "zip, jar and tar files to unpack there"},
	{name: "file", arg: "FILE", many: true, repeat: true, help: "like -files, one file to a word"},
	{name: "cmdenv", arg: "NAME=VALUE", repeat: true, help: "set a variable for the commands"},
	{name: "inputformat", arg: "CLASS", help: "how records are read; TextInputFormat without one"},
	{name: "inputreader", arg: "CLASS,NAME=VALUE", help: "as in StreamXmlRecordReader,begin=<p>,end=</p>"},
	{name: "outputformat", arg: "CLASS", help: "how records are written; TextOutputFormat without one"},
	{name: "partitioner", arg: "CLASS", help: "which reduce gets a key; HashPartitioner without one"},
	{name: "io", arg: "PROTOCOL", help: "text, keyonlytext, rawbytes or typedbytes, on every pipe"},
	{name: "lazyOutput", help: "create only the part files that get a record"},
}, settingsOptions, []option{
	{name: "fs", arg: "URI", help: "the file system of paths that name none"},
	{name: "jt", arg: "ADDRESS", help: "where the job runs; only local is built yet"},
	{name: "verbose", help: "list the job's properties"},
	{name: "help", help: "show this text"},

	{name: "jobconf", arg: "NAME=VALUE", repeat: true, help: "old form of -D, and stronger"},
	{name: "cacheFile", arg: "URI#NAME", many: true, repeat: true, help: "old form of -files"},
	{name: "cacheArchive", arg: "URI#NAME", many: true, repeat: true, help: "old form of -archives"},
	{name: "dfs", arg: "URI", help: "old form of -fs"},
	{name: "additionalconfspec", arg: "FILE", help: "old form of -conf"},
	{name: "info", help: "same as -help"},
	{name: "h", help: "same as -help"},
	{name: "mapdebug", arg: "COMMAND", help: "not built yet"},
	{name: "reducedebug", arg: "COMMAND", help: "not built yet"},
	{name: "libjars", arg: "A,B", repeat: true, help: "no effect: no Java is run"},
	{name: "tokenCacheFile", arg: "FILE", help: "no effect: no Hadoop tokens are used"},
	{name: "background", help: "no effect: a local job runs in this process"},
	{name: "debug", help: "no effect"},
})

// idleOptions are accepted with a warning, which their help provides.
var idleOptions = []string{"mapdebug", "reducedebug", "libjars", "tokenCacheFile", "background", "debug"}

// ownedProperties are set by options, over any -D or -jobconf.
var ownedProperties = []struct {
	option   string
	property interface{ Name() string }
}{
	{"numReduceTasks", conf.JobReduces}, {"r", conf.JobReduces},
	{"partitioner", conf.Partitioner},
	{"io", conf.MapInput}, {"io", conf.MapOutput}, {"io", conf.ReduceInput}, {"io", conf.ReduceOutput},
	{"fs", conf.DefaultFS}, {"dfs", conf.DefaultFS}, {"jt", conf.TrackerAddress},
}

func streamingSources(parsed parsedOptions) (conf.Sources, error) {
	sources, err := settingsSources(parsed)
	if err != nil {
		return sources, err
	}
	sources.Files = append(sources.Files, parsed.all("additionalconfspec")...)
	for _, text := range parsed.all("jobconf") {
		assignment, err := conf.ParseAssignment(text, "-jobconf")
		if err != nil {
			return sources, err
		}
		sources.Assignments = append(sources.Assignments, assignment)
	}
	assign := func(name, value, option string) {
		sources.Assignments = append(sources.Assignments, conf.Assignment{Name: name, Value: value, Origin: "-" + option})
	}
	for _, owned := range ownedProperties {
		if value, given := parsed.value(owned.option); given {
			assign(owned.property.Name(), value, owned.option)
		}
	}
	if spec, given := parsed.value("inputreader"); given {
		parts := strings.Split(spec, ",")
		assign(conf.RecordReader.Name(), parts[0], "inputreader")
		for _, part := range parts[1:] {
			name, value, _ := strings.Cut(part, "=")
			assign(strings.TrimSuffix(conf.RecordReader.Name(), "class")+name, value, "inputreader")
		}
	}
	if address, _ := parsed.value("jt"); address == "local" {
		assign(conf.Framework.Name(), address, "jt")
	}
	return sources, nil
}

func streamingRequest(parsed parsedOptions) (request plan.Streaming, warnings []string, err error) {
	first := func(name string) string {
		value, _ := parsed.value(name)
		return value
	}
	lists := func(names ...string) (items []string) {
		for _, name := range names {
			for _, list := range parsed.all(name) {
				items = append(items, vfs.SplitList(list)...)
			}
		}
		return items
	}
	request = plan.Streaming{
		Inputs: parsed.all("input"), Output: first("output"),
		Mapper: first("mapper"), Combiner: first("combiner"), Reducer: first("reducer"),
		InputFormat: first("inputformat"), OutputFormat: first("outputformat"), LazyOutput: parsed.has("lazyOutput"),
		Files:    append(lists("files", "cacheFile"), parsed.all("file")...),
		Archives: lists("archives", "cacheArchive"),
	}
	var errs []error
	if len(parsed.rest) > 0 {
		errs = append(errs, fmt.Errorf("unexpected arguments %q; a command with arguments needs quotes around it", parsed.rest))
	}
	for _, name := range []string{"input", "output"} {
		if !parsed.has(name) {
			errs = append(errs, fmt.Errorf("-%s is required", name))
		}
	}
	for _, opt := range streamingOptions {
		// An unset shell variable must not quietly become the default.
		if slices.Contains(parsed.all(opt.name), "") && opt.arg != "" {
			errs = append(errs, fmt.Errorf("-%s has an empty value", opt.name))
		}
		if parsed.has(opt.name) && slices.Contains(idleOptions, opt.name) {
			warnings = append(warnings, fmt.Sprintf("-%s is ignored (%s).", opt.name, opt.help))
		}
	}
	for _, pair := range parsed.all("cmdenv") {
		if strings.IndexByte(pair, '=') > 0 {
			request.CommandEnv = append(request.CommandEnv, pair)
		} else {
			warnings = append(warnings, fmt.Sprintf("-cmdenv %s is not of the form NAME=VALUE, and is ignored.", pair))
		}
	}
	return request, append(warnings, parsed.warnings...), errors.Join(errs...)
}
