package main

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The formats suite isolates one side of a job at a time. A reading job counts
// the lines and bytes that reach its mapper. A writing job copies plain text,
// and its output is read back and compared line by line.

const (
	hadoopMapred = "org.apache.hadoop.mapred."
	hadoopCodecs = "org.apache.hadoop.io.compress."

	countMapper  = "wc -lc"
	countReducer = `mawk '{ lines += $1; bytes += $2 } END { printf "%.0f\t%.0f\n", lines, bytes }'`

	valuesOnly     = "stream.map.input.ignoreKey=true"
	compressOutput = "mapreduce.output.fileoutputformat.compress"

	// Both Howdah and Hadoop cut the input at the default size of a local block.
	formatsBlockBytes = 32 << 20
)

var sequenceOutput = []string{"-outputformat", hadoopMapred + "SequenceFileOutputFormat"}

func (s settings) formatsSuite() []workload {
	small := formatsAtSize{settings: s, label: "small", size: 100_000, slowSize: 100_000}
	large := formatsAtSize{settings: s, label: "large", size: 100 * megabyte, slowSize: 20 * megabyte, maxRounds: 3}
	return slices.Concat(s.fsCalls(small.text(false)), small.workloads(), large.workloads())
}

// formatsAtSize makes the workloads of one size.
type formatsAtSize struct {
	settings
	label          string
	size, slowSize int64 // of the text; the slowest formats get less
	maxRounds      int
}

func (f formatsAtSize) workloads() []workload {
	return slices.Concat(f.inputFormats(), f.outputFormats(), f.codecs())
}

func (f formatsAtSize) generated(name string, generate generator, slow bool) input {
	size := f.size
	if slow {
		size = f.slowSize
	}
	return f.input(fmt.Sprintf("%s-%d.txt", name, size), generate, size)
}

func (f formatsAtSize) text(slow bool) input { return f.generated("keyed-prose", keyedProse, slow) }

func (f formatsAtSize) job(name string, in input, properties, options []string) workload {
	return workload{
		name: name + "-" + f.label, input: in, maxRounds: f.maxRounds, properties: properties, options: options,
		sortBufferMB: smallSortBufferMB, blockBytes: formatsBlockBytes, hadoopOnce: true,
		printOutput: fmt.Sprintf("%s fs -text '%s/part-*'", shellQuote(f.howdah), outputPath),
		targets:     []target{fasterThan(hadoopName, 3)},
	}
}

// reading makes a job whose mapper should be given what the shell command piped prints.
func (f formatsAtSize) reading(name string, in input, piped, class string, properties ...string) workload {
	w := f.job("read-"+name, in, properties, []string{"-inputformat", class, "-mapper", countMapper, "-reducer", countReducer})
	w.reducers, w.reference = 1, strings.Join([]string{piped, countMapper, countReducer}, " | ")
	return w
}

// writing makes a map-only job. It names a reducer because Hadoop takes the output's types from that.
func (f formatsAtSize) writing(name string, in input, properties []string, options ...string) workload {
	return f.job("write-"+name, in, properties, slices.Concat(catAndCat, options))
}

func (f formatsAtSize) inputFormats() []workload {
	text, slowText := f.text(false), f.text(true)
	fixed, pages := f.generated("fixed", records(randomKeys), false), f.generated("pages", xmlPages, true)
	many := f.generated("hundredth", keyedProse, false)
	many.path, many.size, many.files = strings.TrimSuffix(many.path, ".txt"), max(1, many.size/100), 100
	plain, blocks := f.sequenceFile(text, "NONE"), f.sequenceFile(text, "BLOCK")
	cat, sequenceInput := "cat "+text.path, hadoopMapred+"SequenceFileInputFormat"

	xml := f.reading("xml", pages, `sed 's/$/\t/' `+pages.path, "org.apache.hadoop.streaming.StreamInputFormat")
	xml.options = append(xml.options, "-inputreader", "StreamXmlRecordReader,begin=<page>,end=</page>")
	return []workload{
		f.reading("text", text, cat, hadoopMapred+"TextInputFormat"),
		f.reading("key-value", text, cat, hadoopMapred+"KeyValueTextInputFormat"),
		f.reading("nline", text, cat, hadoopLibrary+"NLineInputFormat", valuesOnly, "mapreduce.input.lineinputformat.linespermap=300000"),
		f.reading("combine", many, "cat "+many.glob(), hadoopLibrary+"CombineTextInputFormat",
			valuesOnly, fmt.Sprint("mapreduce.input.fileinputformat.split.maxsize=", formatsBlockBytes)),
		// Each record keeps its own newline, and the pipe adds another.
		f.reading("fixed-length", fixed, "sed G "+fixed.path, hadoopMapred+"FixedLengthInputFormat",
			valuesOnly, fmt.Sprint("fixedlengthinputformat.record.length=", recordBytes)),
		xml,
		f.reading("sequence-none", plain, cat, sequenceInput),
		f.reading("sequence-record", f.sequenceFile(slowText, "RECORD"), "cat "+slowText.path, sequenceInput),
		f.reading("sequence-block", blocks, cat, sequenceInput),
		f.reading("sequence-as-text", plain, cat, hadoopMapred+"SequenceFileAsTextInputFormat"),
		// Each value keeps the byte that gives its length.
		f.reading("sequence-as-binary", f.sequenceFile(fixed, "NONE"), `cut -f 2 `+fixed.path+` | sed 's/^/X/'`,
			hadoopMapred+"SequenceFileAsBinaryInputFormat", valuesOnly),
		f.reading("auto", blocks, cat, "org.apache.hadoop.streaming.AutoInputFormat"),
	}
}

func sequenceProperties(compression string) []string {
	return []string{fmt.Sprint(compressOutput, "=", compression != "NONE"), compressOutput + ".type=" + compression}
}

// sequenceFile has Howdah make one SequenceFile of some text.
func (f formatsAtSize) sequenceFile(text input, compression string) input {
	oneSplit := fmt.Sprint("mapreduce.input.fileinputformat.split.minsize=", 2*text.size+megabyte)
	w := f.writing("", text, append(sequenceProperties(compression), oneSplit), sequenceOutput...)
	return text.derived("."+strings.ToLower(compression)+".seq", func(to string) error {
		if _, err := outputOf(f.howdahContender().command(w)...); err != nil {
			return err
		}
		if err := os.Rename(filepath.Join(outputPath, "part-00000"), to); err != nil {
			return err
		}
		return os.RemoveAll(outputPath)
	})
}

func (f formatsAtSize) outputFormats() []workload {
	text := f.text(false)
	null := f.writing("null", text, nil, "-outputformat", hadoopLibrary+"NullOutputFormat")
	null.reference, null.printOutput = "true", "find "+scratchDir+" -name 'part-*'"
	return []workload{
		f.writing("text", text, nil),
		f.writing("lazy", text, nil, "-lazyOutput"),
		null,
		f.writing("sequence-none", text, sequenceProperties("NONE"), sequenceOutput...),
		f.writing("sequence-record", f.text(true), sequenceProperties("RECORD"), sequenceOutput...),
		f.writing("sequence-block", text, sequenceProperties("BLOCK"), sequenceOutput...),
	}
}

func (f formatsAtSize) codecs() (all []workload) {
	for _, c := range codecs {
		text := f.text(c.name == "bzip2")
		compressed := text.derived(c.extension, func(to string) error { return c.compressFile(text.path, to) })
		read := f.reading(c.name, compressed, "cat "+text.path, hadoopMapred+"TextInputFormat")
		write := f.writing(c.name, text, []string{compressOutput + "=true", compressOutput + ".codec=" + hadoopCodecs + c.class})
		read.library, write.library = []string{"count", c.name}, []string{"compress", c.name}
		for _, w := range []workload{read, write} {
			w.targets = []target{eitherOf(fasterThan(libraryName, 0.8), fasterThan(hadoopName, 3))}
			// Hadoop has zstd only through a native library that its jars lack. Without
			// Hadoop, a small job would be held to the time that a bare process takes.
			if w.withoutHadoop = c.name == "zstd"; w.withoutHadoop && f.size < megabyte {
				w.targets = nil
			}
			all = append(all, w)
		}
	}
	return all
}

func (s settings) fsCalls(in input) []workload {
	call := func(reference, printOutput string, args ...string) workload {
		return workload{
			name: "fs" + args[0], input: in, fs: args, reference: reference, printOutput: printOutput,
			withoutHadoop: true, repeat: 3, targets: []target{takesAtMostMilliseconds(10)},
		}
	}
	const printed = "cat " + messagesPath
	return []workload{
		call("echo "+in.path, "awk '{ print $NF }' "+messagesPath, "-ls", in.path),
		call("true", printed, "-test", "-e", in.path),
		call("", printed, "-cat", in.path),
		call("", "cat "+outputPath, "-put", in.path, outputPath),
		{
			name: "mrjob-three-steps", input: in, script: mrjobCalls, printOutput: "cat " + outputPath,
			withoutHadoop: true, targets: []target{takesAtMostMilliseconds(300)},
		},
	}
}

//go:embed mrjob.sh
var mrjobCalls string
