// Code generated from properties.tsv by go generate. DO NOT EDIT.

package conf

import "time"

// Framework is mapreduce.framework.name. Chooses where the job runs: local in
// this process, classic on the JobTracker at mapreduce.jobtracker.address, yarn
// on machines obtained from YARN, and auto is classic when that address names a
// host and local otherwise.
var Framework = Property[string]{"mapreduce.framework.name"}

// JobName is mapreduce.job.name. The name shown in progress output, job lists
// and history, with auto deriving one from the mapper command or the Go job.
var JobName = Property[string]{"mapreduce.job.name"}

// JobMaps is mapreduce.job.maps. Total input bytes divided by this number is
// the goal size of a split, on one machine and on a cluster alike, and tasks
// see the property replaced by the real number of maps.
var JobMaps = Property[int]{"mapreduce.job.maps"}

// JobReduces is mapreduce.job.reduces. The number of reduce tasks and so of
// part files, in local runs too, where 0 writes each map's output unsorted as
// its own part file.
var JobReduces = Property[int]{"mapreduce.job.reduces"}

// LocalMapSlots is mapreduce.local.map.tasks.maximum. A local run keeps at most
// this many maps running at once; auto follows the CPUs available, and doubles
// while many small maps each end within 25 ms.
var LocalMapSlots = Property[int]{"mapreduce.local.map.tasks.maximum"}

// LocalReduceSlots is mapreduce.local.reduce.tasks.maximum. A local run keeps
// at most this many reduces running at once; auto follows the CPUs available,
// and doubles while many small reduces each end within 25 ms.
var LocalReduceSlots = Property[int]{"mapreduce.local.reduce.tasks.maximum"}

// TmpDir is hadoop.tmp.dir. The parent of scratch directories left at their
// default, created private to the user if missing, refused if another user owns
// it, and resolved against the current directory if relative.
var TmpDir = Property[string]{"hadoop.tmp.dir"}

// LocalDirs is mapreduce.cluster.local.dir. Spills, map outputs, shipped files
// and one working directory per attempt are spread over these directories,
// skipping any that cannot be created or written and failing only when none is
// usable.
var LocalDirs = Property[[]string]{"mapreduce.cluster.local.dir"}

// TaskTmpDir is mapreduce.task.tmp.dir. The directory, created before the task
// starts and relative to the attempt's working directory unless absolute, whose
// absolute path the task receives as TMPDIR.
var TaskTmpDir = Property[string]{"mapreduce.task.tmp.dir"}

// WorkingDir is mapreduce.job.working.dir. Relative input and output paths
// resolve against this directory, and auto is the current directory on the
// local file system and the user's home directory on HDFS.
var WorkingDir = Property[string]{"mapreduce.job.working.dir"}

// ChildEnv is mapred.child.env. NAME=value pairs added to the environment of
// every task, in local runs too, with $NAME in a value replaced from the node's
// environment and -cmdenv winning on a clash.
var ChildEnv = Property[[]string]{"mapred.child.env"}

// MapEnv is mapreduce.map.env. When set, takes the place of mapred.child.env
// for maps.
var MapEnv = Property[[]string]{"mapreduce.map.env"}

// ReduceEnv is mapreduce.reduce.env. When set, takes the place of
// mapred.child.env for reduces.
var ReduceEnv = Property[[]string]{"mapreduce.reduce.env"}

// MapMaxAttempts is mapreduce.map.maxattempts. A map task is given up after
// this many failed attempts, in local runs too, and killed attempts do not
// count.
var MapMaxAttempts = Property[int]{"mapreduce.map.maxattempts"}

// ReduceMaxAttempts is mapreduce.reduce.maxattempts. A reduce task is given up
// after this many failed attempts, in local runs too, and killed attempts do
// not count.
var ReduceMaxAttempts = Property[int]{"mapreduce.reduce.maxattempts"}

// MapFailuresPercent is mapreduce.map.failures.maxpercent. The job still
// succeeds, without their output, while the maps given up are no more than this
// percentage of all maps.
var MapFailuresPercent = Property[int]{"mapreduce.map.failures.maxpercent"}

// ReduceFailuresPercent is mapreduce.reduce.failures.maxpercent. The job still
// succeeds, without their part files, while the reduces given up are no more
// than this percentage of all reduces.
var ReduceFailuresPercent = Property[int]{"mapreduce.reduce.failures.maxpercent"}

// TaskTimeout is mapreduce.task.timeout. An attempt that for this long consumes
// no input, produces no output and reports no status or counter is stopped and
// counted as failed, and 0 waits for ever.
var TaskTimeout = Property[time.Duration]{"mapreduce.task.timeout"}

// KillGrace is mapreduce.tasktracker.tasks.sleeptimebeforesigkill. When an
// attempt is stopped, its process group gets SIGTERM and whatever is still
// alive this much later gets SIGKILL.
var KillGrace = Property[time.Duration]{"mapreduce.tasktracker.tasks.sleeptimebeforesigkill"}

// JobMaxMaps is mapreduce.job.max.map. A job with more splits than this is
// refused before any task starts, and a negative value allows any number.
var JobMaxMaps = Property[int]{"mapreduce.job.max.map"}

// ReduceInputLimit is mapreduce.reduce.input.limit. When positive, the job
// fails with both figures in the message as soon as finished maps predict more
// input than this for a reduce.
var ReduceInputLimit = Property[int64]{"mapreduce.reduce.input.limit"}

// SlowStart is mapreduce.job.reduce.slowstart.completedmaps. No reduce is
// started until this share of the job's maps has finished.
var SlowStart = Property[Fraction]{"mapreduce.job.reduce.slowstart.completedmaps"}

// MaxCounters is mapreduce.job.counters.max. Distinct user counters beyond this
// many are not kept; the job still succeeds and warns once, naming this
// property.
var MaxCounters = Property[int]{"mapreduce.job.counters.max"}

// MaxCounterGroups is mapreduce.job.counters.groups.max. User counter groups
// beyond this many are not kept; the job still succeeds and warns once, naming
// this property.
var MaxCounterGroups = Property[int]{"mapreduce.job.counters.groups.max"}

// OutputFilter is mapreduce.client.output.filter. The submitting client prints
// the diagnostics and log tail of attempts that ended in this state.
var OutputFilter = Property[string]{"mapreduce.client.output.filter"}

// ProgressInterval is mapreduce.client.progressmonitor.pollinterval. The client
// prints progress at most once in this interval, without delaying its exit when
// the job ends.
var ProgressInterval = Property[time.Duration]{"mapreduce.client.progressmonitor.pollinterval"}

// MarkSuccess is mapreduce.fileoutputcommitter.marksuccessfuljobs. An empty
// _SUCCESS file is written to the output directory after all part files are in
// place, unless this is false.
var MarkSuccess = Property[bool]{"mapreduce.fileoutputcommitter.marksuccessfuljobs"}

// TasksPerProcess is mapreduce.job.jvm.numtasks. One Go-API task process runs
// at most this many tasks of the same job before it is replaced (-1 for no
// limit), whereas a streaming command is started afresh for every attempt.
var TasksPerProcess = Property[int]{"mapreduce.job.jvm.numtasks"}

// ProcessIdleTime is mapreduce.tasktracker.jvm.idle.time. A job's process on a
// TaskTracker is ended once it has had no task for this long, unless it holds
// map output.
var ProcessIdleTime = Property[time.Duration]{"mapreduce.tasktracker.jvm.idle.time"}

// InputPaths is mapreduce.input.fileinputformat.inputdir. The job's input
// files, directories and globs, to which each -input is appended.
var InputPaths = Property[[]string]{"mapreduce.input.fileinputformat.inputdir"}

// InputRecursive is mapreduce.input.fileinputformat.input.dir.recursive. When
// true, files in subdirectories of an input directory are read too.
var InputRecursive = Property[bool]{"mapreduce.input.fileinputformat.input.dir.recursive"}

// InputIgnoreSubdirs is
// mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs.
// Without recursion, a subdirectory inside an input directory is passed over
// when this is true and fails the submission when it is false.
var InputIgnoreSubdirs = Property[bool]{"mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs"}

// InputPathFilter is mapreduce.input.pathFilter.class. Any value refuses the
// job, because a Java path filter cannot be run and ignoring it would read the
// wrong files.
var InputPathFilter = Property[string]{"mapreduce.input.pathFilter.class"}

// SplitMinSize is mapreduce.input.fileinputformat.split.minsize. The split size
// is the smaller of the goal size and the file's block size, raised to at least
// this many bytes.
var SplitMinSize = Property[int64]{"mapreduce.input.fileinputformat.split.minsize"}

// SplitMaxSize is mapreduce.input.fileinputformat.split.maxsize. Caps the split
// size for every splittable input format.
var SplitMaxSize = Property[int64]{"mapreduce.input.fileinputformat.split.maxsize"}

// LinesPerMap is mapreduce.input.lineinputformat.linespermap. NLineInputFormat
// gives each map this many lines of one file.
var LinesPerMap = Property[int]{"mapreduce.input.lineinputformat.linespermap"}

// LineMaxLength is mapreduce.input.linerecordreader.line.maxlength. When set,
// text input drops every line whose length including its terminator reaches
// this many bytes, counts them and warns once; unset, no line is ever dropped.
var LineMaxLength = Property[int64]{"mapreduce.input.linerecordreader.line.maxlength"}

// RecordDelimiter is textinputformat.record.delimiter. When set,
// TextInputFormat ends records at this exact byte sequence instead of at LF, CR
// or CRLF.
var RecordDelimiter = Property[string]{"textinputformat.record.delimiter"}

// KeyValueSeparator is
// mapreduce.input.keyvaluelinerecordreader.key.value.separator.
// KeyValueTextInputFormat cuts each line into key and value at the first
// occurrence of this whole string.
var KeyValueSeparator = Property[string]{"mapreduce.input.keyvaluelinerecordreader.key.value.separator"}

// FixedRecordLength is fixedlengthinputformat.record.length.
// FixedLengthInputFormat reads records of exactly this size and fails the job
// unless it is positive.
var FixedRecordLength = Property[int64]{"fixedlengthinputformat.record.length"}

// InputFormat is mapred.input.format.class. Names the input format in use,
// which a streaming job takes from -inputformat or -inputreader alone,
// overwriting a value set here.
var InputFormat = Property[string]{"mapred.input.format.class"}

// DefaultFS is fs.defaultFS. Paths without a scheme belong to this file system,
// which -fs also sets.
var DefaultFS = Property[string]{"fs.defaultFS"}

// LocalBlockSize is fs.local.block.size. The block size assumed for local files
// when computing splits.
var LocalBlockSize = Property[int64]{"fs.local.block.size"}

// Umask is fs.permissions.umask-mode. The umask applied to output files and
// directories, in octal or as the permissions to allow (u=rwx,g=rx,o=).
var Umask = Property[string]{"fs.permissions.umask-mode"}

// HDFSBlockSize is dfs.blocksize. The block size of files that Howdah writes to
// HDFS.
var HDFSBlockSize = Property[int64]{"dfs.blocksize"}

// HDFSReplication is dfs.replication. The replication of files that Howdah
// writes to HDFS.
var HDFSReplication = Property[int]{"dfs.replication"}

// NameNodes is dfs.ha.namenodes.<nameservice>. The ids of the name nodes that
// take turns to serve hdfs://NAMESERVICE.
var NameNodes = Family[[]string]{"dfs.ha.namenodes.<nameservice>"}

// NameNodeAddress is dfs.namenode.rpc-address.<namenode>. The HOST:PORT of a
// name node, which is named NAMESERVICE.ID, or NAMESERVICE if it has no
// standby.
var NameNodeAddress = Family[string]{"dfs.namenode.rpc-address.<namenode>"}

// HDFSFailovers is dfs.client.failover.max.attempts. How often a request is
// repeated while no name node is active.
var HDFSFailovers = Property[int]{"dfs.client.failover.max.attempts"}

// HDFSDataNodesByName is dfs.client.use.datanode.hostname. When true, data
// nodes are reached by their host names and not by their addresses.
var HDFSDataNodesByName = Property[bool]{"dfs.client.use.datanode.hostname"}

// HadoopAuthentication is hadoop.security.authentication. How HDFS identifies
// its users.
var HadoopAuthentication = Property[string]{"hadoop.security.authentication"}

// NameNodePrincipal is dfs.namenode.kerberos.principal. The Kerberos principal
// of the name nodes, in which _HOST stands for the host of each.
var NameNodePrincipal = Property[string]{"dfs.namenode.kerberos.principal"}

// HDFSDataProtection is dfs.data.transfer.protection. The protection of
// connections to data nodes: the strongest listed of authentication, integrity
// and privacy.
var HDFSDataProtection = Property[[]string]{"dfs.data.transfer.protection"}

// HDFSEncryptsData is dfs.encrypt.data.transfer. When true, connections to data
// nodes are encrypted.
var HDFSEncryptsData = Property[bool]{"dfs.encrypt.data.transfer"}

// HDFSUser is howdah.hdfs.user. The user that an HDFS without Kerberos is told
// of, taken from HADOOP_USER_NAME or the login when unset.
var HDFSUser = Property[string]{"howdah.hdfs.user"}

// S3BlockSize is fs.s3a.block.size. The block size assumed for S3 objects when
// computing splits.
var S3BlockSize = Property[int64]{"fs.s3a.block.size"}

// S3Endpoint is fs.s3a.endpoint. Requests for S3 paths go to this server when
// set, and otherwise to the AWS endpoint of the region.
var S3Endpoint = Property[string]{"fs.s3a.endpoint"}

// S3Region is fs.s3a.endpoint.region. The region for which S3 requests are
// signed, which the bucket is asked for when this is unset.
var S3Region = Property[string]{"fs.s3a.endpoint.region"}

// S3PathStyle is fs.s3a.path.style.access. When true, the bucket name goes in
// the request path and not in the host name.
var S3PathStyle = Property[bool]{"fs.s3a.path.style.access"}

// S3UsesTLS is fs.s3a.connection.ssl.enabled. An S3 endpoint given without a
// scheme is reached over HTTPS unless this is false.
var S3UsesTLS = Property[bool]{"fs.s3a.connection.ssl.enabled"}

// S3Retries is fs.s3a.retry.limit. How often a request to S3 is repeated after
// throttling, a server error or a broken connection.
var S3Retries = Property[int]{"fs.s3a.retry.limit"}

// S3AccessKey is fs.s3a.access.key. The S3 access key id, taken from
// AWS_ACCESS_KEY_ID when unset.
var S3AccessKey = Property[string]{"fs.s3a.access.key"}

// S3SecretKey is fs.s3a.secret.key. The S3 secret key, taken from
// AWS_SECRET_ACCESS_KEY when unset and masked wherever configuration is shown.
var S3SecretKey = Property[string]{"fs.s3a.secret.key"}

// S3SessionToken is fs.s3a.session.token. The token of temporary S3
// credentials, taken from AWS_SESSION_TOKEN when unset and masked wherever
// configuration is shown.
var S3SessionToken = Property[string]{"fs.s3a.session.token"}

// SortMemory is mapreduce.task.io.sort.mb. A map holds at most this much output
// in memory and spills sorted runs to disk beyond it.
var SortMemory = Property[int64]{"mapreduce.task.io.sort.mb"}

// MergeFactor is mapreduce.task.io.sort.factor. One merge has at most this many
// files open, and more runs than that are merged in several passes.
var MergeFactor = Property[int]{"mapreduce.task.io.sort.factor"}

// SpillShare is mapreduce.map.sort.spill.percent. A spill starts in the
// background when this share of the sort buffer is full, while the map goes on
// filling the rest.
var SpillShare = Property[Fraction]{"mapreduce.map.sort.spill.percent"}

// MapSortThreads is mapred.maxthreads.generate.mapoutput. One map sorts and
// writes at most this many of its partitions in parallel.
var MapSortThreads = Property[int]{"mapred.maxthreads.generate.mapoutput"}

// CombineMinSpills is mapreduce.map.combine.minspills. The combiner runs again
// while a map merges its spills only if there are at least this many of them.
var CombineMinSpills = Property[int]{"mapreduce.map.combine.minspills"}

// ShuffleBufferShare is mapreduce.reduce.shuffle.input.buffer.percent. A reduce
// holds fetched map output in at most this share of its memory budget and
// writes the rest to disk.
var ShuffleBufferShare = Property[Fraction]{"mapreduce.reduce.shuffle.input.buffer.percent"}

// ShuffleMergeShare is mapreduce.reduce.shuffle.merge.percent. Fetched map
// output is merged into a run on disk once it fills this share of the shuffle
// buffer.
var ShuffleMergeShare = Property[Fraction]{"mapreduce.reduce.shuffle.merge.percent"}

// ReduceBufferShare is mapreduce.reduce.input.buffer.percent. Before the
// reducer gets its first record, fetched map output beyond this share of the
// memory budget is moved to disk.
var ReduceBufferShare = Property[Fraction]{"mapreduce.reduce.input.buffer.percent"}

// Partitioner is mapred.partitioner.class. Selects the built-in partitioner
// that sends each key to the same reduce as in Hadoop, and -partitioner
// overrides it.
var Partitioner = Property[string]{"mapred.partitioner.class"}

// SortComparator is mapreduce.job.output.key.comparator.class. Selects a
// built-in key order such as KeyFieldBasedComparator (under its mapred or
// mapreduce package name), and when unset text keys sort as unsigned bytes.
var SortComparator = Property[string]{"mapreduce.job.output.key.comparator.class"}

// GroupComparator is mapreduce.job.output.group.comparator.class. Selects the
// built-in comparator that decides which adjacent keys form one reduce group,
// and when unset the sort order decides.
var GroupComparator = Property[string]{"mapreduce.job.output.group.comparator.class"}

// ComparatorOptions is mapreduce.partition.keycomparator.options. Options in
// the style of sort (-k2,2nr, with n for numeric and r for reverse) that give
// KeyFieldBasedComparator its order.
var ComparatorOptions = Property[string]{"mapreduce.partition.keycomparator.options"}

// PartitionerOptions is mapreduce.partition.keypartitioner.options. Options in
// the style of sort (-k1,2) that choose the parts of the key which
// KeyFieldBasedPartitioner hashes.
var PartitionerOptions = Property[string]{"mapreduce.partition.keypartitioner.options"}

// PartitionKeyFields is num.key.fields.for.partition. When set to N,
// KeyFieldBasedPartitioner hashes the first N key fields and disregards
// mapreduce.partition.keypartitioner.options.
var PartitionKeyFields = Property[int]{"num.key.fields.for.partition"}

// KeyFieldSeparator is mapreduce.map.output.key.field.separator. Separates the
// fields inside a key for KeyFieldBasedPartitioner and KeyFieldBasedComparator.
var KeyFieldSeparator = Property[string]{"mapreduce.map.output.key.field.separator"}

// MapperClass is mapred.mapper.class. Selects the built-in mapper that runs
// when -mapper is not given.
var MapperClass = Property[string]{"mapred.mapper.class"}

// ReducerClass is mapred.reducer.class. Selects the built-in reducer that runs
// when -reducer is not given.
var ReducerClass = Property[string]{"mapred.reducer.class"}

// CombinerClass is mapred.combiner.class. Selects a built-in combiner to run
// when -combiner is not given.
var CombinerClass = Property[string]{"mapred.combiner.class"}

// SelectionSeparator is mapreduce.fieldsel.data.field.separator.
// FieldSelectionMapReduce cuts records into fields at this separator and joins
// the chosen fields with it.
var SelectionSeparator = Property[string]{"mapreduce.fieldsel.data.field.separator"}

// MapSelection is mapreduce.fieldsel.map.output.key.value.fields.spec. Lists as
// keyfields:valuefields (zero-based numbers and ranges, such as 6,5,1-3:0-)
// what FieldSelectionMapReduce emits as a mapper.
var MapSelection = Property[string]{"mapreduce.fieldsel.map.output.key.value.fields.spec"}

// ReduceSelection is mapreduce.fieldsel.reduce.output.key.value.fields.spec.
// Lists as keyfields:valuefields what FieldSelectionMapReduce emits as a
// reducer.
var ReduceSelection = Property[string]{"mapreduce.fieldsel.reduce.output.key.value.fields.spec"}

// MaxUniqueValues is aggregate.max.num.unique.values. UniqValueCount under
// -reducer aggregate stops counting at one more than this many distinct values,
// as Hadoop does.
var MaxUniqueValues = Property[int]{"aggregate.max.num.unique.values"}

// MapKeyClass is mapreduce.map.output.key.class. The Writable type, and so the
// sort order and hash, of keys from a built-in mapper, overwritten from
// stream.map.output when the mapper is a command.
var MapKeyClass = Property[string]{"mapreduce.map.output.key.class"}

// MapValueClass is mapreduce.map.output.value.class. The Writable type of
// values from a built-in mapper, overwritten from stream.map.output when the
// mapper is a command.
var MapValueClass = Property[string]{"mapreduce.map.output.value.class"}

// OutputKeyClass is mapreduce.job.output.key.class. The Writable type of output
// keys, as recorded in SequenceFile headers, overwritten from the streaming
// protocol when the last stage is a command.
var OutputKeyClass = Property[string]{"mapreduce.job.output.key.class"}

// OutputValueClass is mapreduce.job.output.value.class. The Writable type of
// output values, as recorded in SequenceFile headers, overwritten from the
// streaming protocol when the last stage is a command.
var OutputValueClass = Property[string]{"mapreduce.job.output.value.class"}

// OutputPath is mapreduce.output.fileoutputformat.outputdir. The directory, set
// by -output, that receives the part files and must not exist when the job is
// submitted.
var OutputPath = Property[string]{"mapreduce.output.fileoutputformat.outputdir"}

// OutputFormat is mapred.output.format.class. Names the output format in use,
// which a streaming job takes from -outputformat and -lazyOutput alone,
// overwriting a value set here.
var OutputFormat = Property[string]{"mapred.output.format.class"}

// OutputSeparator is mapreduce.output.textoutputformat.separator.
// TextOutputFormat writes this between a key and its value.
var OutputSeparator = Property[string]{"mapreduce.output.textoutputformat.separator"}

// PartPrefix is mapreduce.output.basename. The prefix of a Go-API job's part
// file names, which streaming jobs ignore as Hadoop Streaming does.
var PartPrefix = Property[string]{"mapreduce.output.basename"}

// CompressOutput is mapreduce.output.fileoutputformat.compress. When true, part
// files are compressed with the output codec, and text part files gain its
// extension.
var CompressOutput = Property[bool]{"mapreduce.output.fileoutputformat.compress"}

// OutputCodec is mapreduce.output.fileoutputformat.compress.codec. Selects the
// codec for compressed part files, written in the framing that Hadoop's codec
// of that name reads (the default gives zlib data named .deflate).
var OutputCodec = Property[string]{"mapreduce.output.fileoutputformat.compress.codec"}

// OutputCompressionType is mapreduce.output.fileoutputformat.compress.type.
// Compressed SequenceFile output compresses nothing, each value, or batches of
// records, and text output is unaffected.
var OutputCompressionType = Property[string]{"mapreduce.output.fileoutputformat.compress.type"}

// CompressMapOutput is mapreduce.map.output.compress. When true, spills and
// shuffled map output are compressed, which lowers the bytes written and moved
// but never changes a part file.
var CompressMapOutput = Property[bool]{"mapreduce.map.output.compress"}

// MapOutputCodec is mapreduce.map.output.compress.codec. Selects the algorithm
// for compressed map output, and auto is a fast one of Howdah's choice.
var MapOutputCodec = Property[string]{"mapreduce.map.output.compress.codec"}

// SequenceBlockSize is io.seqfile.compress.blocksize. A BLOCK-compressed
// SequenceFile ends a block once its keys and values reach this size.
var SequenceBlockSize = Property[int64]{"io.seqfile.compress.blocksize"}

// ZlibLevel is zlib.compress.level. The compression level of gzip and deflate
// output.
var ZlibLevel = Property[string]{"zlib.compress.level"}

// Bzip2BlockSize is bzip2.compress.blocksize. The block size of bzip2 output,
// from 1 to 9 in units of 100000 bytes.
var Bzip2BlockSize = Property[int]{"bzip2.compress.blocksize"}

// ZstdLevel is io.compression.codec.zstd.level. The compression level of
// Zstandard output.
var ZstdLevel = Property[int]{"io.compression.codec.zstd.level"}

// MapInput is stream.map.input. The encoding of records written to the mapper's
// stdin, which -io overrides.
var MapInput = Property[string]{"stream.map.input"}

// MapOutput is stream.map.output. The encoding of records read from the
// mapper's stdout, which -io overrides.
var MapOutput = Property[string]{"stream.map.output"}

// ReduceInput is stream.reduce.input. The encoding of records written to the
// stdin of the reducer and the combiner, which -io overrides.
var ReduceInput = Property[string]{"stream.reduce.input"}

// ReduceOutput is stream.reduce.output. The encoding of records read from the
// stdout of the reducer and the combiner, which -io overrides.
var ReduceOutput = Property[string]{"stream.reduce.output"}

// MapInputSeparator is stream.map.input.field.separator. Written between key
// and value on the mapper's stdin when the key is sent.
var MapInputSeparator = Property[string]{"stream.map.input.field.separator"}

// MapIgnoreKey is stream.map.input.ignoreKey. When true a text mapper receives
// values without their keys, and auto is true for TextInputFormat and false for
// every other format.
var MapIgnoreKey = Property[bool]{"stream.map.input.ignoreKey"}

// MapOutputSeparator is stream.map.output.field.separator. The separator at
// which the mapper's output lines are cut into key and value.
var MapOutputSeparator = Property[string]{"stream.map.output.field.separator"}

// MapOutputKeyFields is stream.num.map.output.key.fields. A mapper's line is
// cut at this occurrence of the separator, and a line with fewer separators is
// all key with an empty value.
var MapOutputKeyFields = Property[int]{"stream.num.map.output.key.fields"}

// ReduceInputSeparator is stream.reduce.input.field.separator. Written between
// key and value on the stdin of the reducer and the combiner.
var ReduceInputSeparator = Property[string]{"stream.reduce.input.field.separator"}

// ReduceOutputSeparator is stream.reduce.output.field.separator. The separator
// at which the reducer's output lines are cut into key and value; a combiner's
// output keeps the map output's key fields.
var ReduceOutputSeparator = Property[string]{"stream.reduce.output.field.separator"}

// ReduceOutputKeyFields is stream.num.reduce.output.key.fields. A reducer's
// line is cut at this occurrence of the separator, and a line with fewer
// separators is all key with an empty value.
var ReduceOutputKeyFields = Property[int]{"stream.num.reduce.output.key.fields"}

// NonZeroExitFails is stream.non.zero.exit.is.failure. A command that exits
// with a non-zero status fails its attempt unless this is false.
var NonZeroExitFails = Property[bool]{"stream.non.zero.exit.is.failure"}

// ReporterPrefix is stream.stderr.reporter.prefix. Lines on stderr that start
// with this prefix followed by counter: or status: update a counter or the
// attempt's status.
var ReporterPrefix = Property[string]{"stream.stderr.reporter.prefix"}

// EnvTruncateLimit is stream.jobconf.truncate.limit. Property values exported
// to a command's environment are cut to this many characters, and -1 leaves
// them whole; a value too long for the operating system is left out, with one
// warning.
var EnvTruncateLimit = Property[int]{"stream.jobconf.truncate.limit"}

// JoinDelay is stream.joindelay.milli. After a command exits, its stdout and
// stderr are each awaited at most this long, and 0 waits until they close.
var JoinDelay = Property[time.Duration]{"stream.joindelay.milli"}

// IOResolver is stream.io.identifier.resolver.class. Any class but the default
// refuses the job, because it would define record encodings in Java.
var IOResolver = Property[string]{"stream.io.identifier.resolver.class"}

// RecordReader is stream.recordreader.class. The record reader named by
// -inputreader, of which StreamXmlRecordReader is built in.
var RecordReader = Property[string]{"stream.recordreader.class"}

// RecordBegin is stream.recordreader.begin. The required text that opens a
// record for StreamXmlRecordReader and is part of that record.
var RecordBegin = Property[string]{"stream.recordreader.begin"}

// RecordEnd is stream.recordreader.end. The required text that closes a record
// for StreamXmlRecordReader and is part of that record.
var RecordEnd = Property[string]{"stream.recordreader.end"}

// RecordSlowMatch is stream.recordreader.slowmatch. When true, the begin and
// end marks are regular expressions and do not match inside CDATA sections.
var RecordSlowMatch = Property[bool]{"stream.recordreader.slowmatch"}

// RecordMaxExpected is stream.recordreader.maxrec. The largest record expected
// under slowmatch, which sets the default search distance.
var RecordMaxExpected = Property[int64]{"stream.recordreader.maxrec"}

// RecordLookahead is stream.recordreader.lookahead. Under slowmatch the end of
// a record is sought within the larger of this distance and
// stream.recordreader.maxrec, and auto is twice the latter.
var RecordLookahead = Property[int64]{"stream.recordreader.lookahead"}

// MapCommand is stream.map.streamprocessor. Set by Howdah to the URL-encoded
// -mapper command.
var MapCommand = Property[string]{"stream.map.streamprocessor"}

// CombineCommand is stream.combine.streamprocessor. Set by Howdah to the
// URL-encoded -combiner command.
var CombineCommand = Property[string]{"stream.combine.streamprocessor"}

// ReduceCommand is stream.reduce.streamprocessor. Set by Howdah to the
// URL-encoded -reducer command.
var ReduceCommand = Property[string]{"stream.reduce.streamprocessor"}

// CommandEnv is stream.addenvironment. Set by Howdah to the -cmdenv pairs
// joined by spaces, overwriting any value given.
var CommandEnv = Property[string]{"stream.addenvironment"}

// ShippedFiles is tmpfiles. The files given with -files, each of which appears
// in every attempt's working directory under its base name or its #fragment.
var ShippedFiles = Property[[]string]{"tmpfiles"}

// ShippedArchives is tmparchives. The archives given with -archives, each of
// which appears unpacked in every attempt's working directory under its base
// name or its #fragment.
var ShippedArchives = Property[[]string]{"tmparchives"}

// CacheFiles is mapreduce.job.cache.files. URIs of files, extended by -files
// and -cacheFile, that are fetched once per node and linked into every
// attempt's working directory.
var CacheFiles = Property[[]string]{"mapreduce.job.cache.files"}

// CacheArchives is mapreduce.job.cache.archives. URIs of archives, extended by
// -archives and -cacheArchive, that are unpacked once per node and linked into
// every attempt's working directory.
var CacheArchives = Property[[]string]{"mapreduce.job.cache.archives"}

// JobID is mapreduce.job.id. Set by Howdah to the job's id, in Hadoop's
// job_<cluster>_<number> form.
var JobID = Property[string]{"mapreduce.job.id"}

// JobUser is mapreduce.job.user.name. Set by Howdah to the user who owns the
// job, overwriting any value given.
var JobUser = Property[string]{"mapreduce.job.user.name"}

// JobLocalDir is mapreduce.job.local.dir. Set by Howdah to a scratch directory
// that the job's tasks on one node share and that is removed when the job ends.
var JobLocalDir = Property[string]{"mapreduce.job.local.dir"}

// LocalCacheFiles is mapreduce.job.cache.local.files. Set by Howdah to the
// paths of the job's shipped files on this node.
var LocalCacheFiles = Property[[]string]{"mapreduce.job.cache.local.files"}

// LocalCacheArchives is mapreduce.job.cache.local.archives. Set by Howdah to
// the paths of the job's unpacked archives on this node.
var LocalCacheArchives = Property[[]string]{"mapreduce.job.cache.local.archives"}

// TaskID is mapreduce.task.id. Set by Howdah to the task's id, in Hadoop's
// task_<cluster>_<number>_m_000000 form (r for a reduce).
var TaskID = Property[string]{"mapreduce.task.id"}

// AttemptID is mapreduce.task.attempt.id. Set by Howdah to the attempt's id, in
// Hadoop's attempt_<cluster>_<number>_m_000000_0 form.
var AttemptID = Property[string]{"mapreduce.task.attempt.id"}

// TaskIsMap is mapreduce.task.ismap. Set by Howdah to true in a map task and
// false in a reduce task.
var TaskIsMap = Property[bool]{"mapreduce.task.ismap"}

// TaskPartition is mapreduce.task.partition. Set by Howdah to the task's
// zero-based number among the maps or the reduces.
var TaskPartition = Property[int]{"mapreduce.task.partition"}

// TaskOutputDir is mapreduce.task.output.dir. Set by Howdah to the attempt's
// private output directory, whose files move into the job's output only if the
// attempt is committed.
var TaskOutputDir = Property[string]{"mapreduce.task.output.dir"}

// MapInputFile is mapreduce.map.input.file. Set by Howdah to the full URI of
// the file a map reads, spelt file:/dir/name for a local file.
var MapInputFile = Property[string]{"mapreduce.map.input.file"}

// MapInputStart is mapreduce.map.input.start. Set by Howdah to the offset at
// which the map's split starts.
var MapInputStart = Property[int64]{"mapreduce.map.input.start"}

// MapInputLength is mapreduce.map.input.length. Set by Howdah to the length of
// the map's split.
var MapInputLength = Property[int64]{"mapreduce.map.input.length"}

// MapSpeculative is mapreduce.map.speculative. When true, a map far behind its
// peers may get a second attempt in an otherwise idle slot, the first to finish
// being kept and the other killed.
var MapSpeculative = Property[bool]{"mapreduce.map.speculative"}

// ReduceSpeculative is mapreduce.reduce.speculative. When true, a reduce far
// behind its peers may get a second attempt in an otherwise idle slot, the
// first to finish being kept and the other killed.
var ReduceSpeculative = Property[bool]{"mapreduce.reduce.speculative"}

// SpeculativeShare is mapreduce.job.speculative.speculative-cap-running-tasks.
// Speculative attempts are limited to this share of the job's running tasks,
// though one is always allowed.
var SpeculativeShare = Property[Fraction]{"mapreduce.job.speculative.speculative-cap-running-tasks"}

// SkipAfterFailures is mapreduce.task.skip.start.attempts. With skipping
// enabled, attempts after this many failures of a task track which records are
// in flight, so that later attempts can leave out the range that crashed.
var SkipAfterFailures = Property[int]{"mapreduce.task.skip.start.attempts"}

// MapSkipRecords is mapreduce.map.skip.maxrecords. Retries narrow a crashing
// range of map input until it holds at most this many records or attempts run
// out, where 0 disables skipping and 9223372036854775807 skips the first range
// found.
var MapSkipRecords = Property[int]{"mapreduce.map.skip.maxrecords"}

// ReduceSkipGroups is mapreduce.reduce.skip.maxgroups. Retries narrow a
// crashing range of reduce input until it holds at most this many key groups or
// attempts run out, where 0 disables skipping and 9223372036854775807 skips the
// first range found.
var ReduceSkipGroups = Property[int]{"mapreduce.reduce.skip.maxgroups"}

// MapSkipCounts is mapreduce.map.skip.proc-count.auto-incr. When true a Go-API
// mapper's record counts as processed once the call returns, and otherwise
// (always, for a streaming command) the task itself raises the counter
// MapProcessedRecords in group SkippingTaskCounters.
var MapSkipCounts = Property[bool]{"mapreduce.map.skip.proc-count.auto-incr"}

// ReduceSkipCounts is mapreduce.reduce.skip.proc-count.auto-incr. When true a
// Go-API reducer's group counts as processed once the call returns, and
// otherwise (always, for a streaming command) the task itself raises the
// counter ReduceProcessedGroups in group SkippingTaskCounters.
var ReduceSkipCounts = Property[bool]{"mapreduce.reduce.skip.proc-count.auto-incr"}

// SkipDir is mapreduce.job.skip.outdir. Skipped records are saved in this
// directory, in _logs/skip under the output directory when unset, and nowhere
// when it is the word none.
var SkipDir = Property[string]{"mapreduce.job.skip.outdir"}

// SkipMode is mapreduce.job.skiprecords. Set by Howdah to true in an attempt
// that runs in skipping mode.
var SkipMode = Property[bool]{"mapreduce.job.skiprecords"}

// MapMemory is mapreduce.map.memory.mb. When positive, the memory reserved for
// each map, whose attempt fails with the measured figure if its process tree
// holds more resident memory than this.
var MapMemory = Property[int64]{"mapreduce.map.memory.mb"}

// ReduceMemory is mapreduce.reduce.memory.mb. When positive, the memory
// reserved for each reduce, whose attempt fails with the measured figure if its
// process tree holds more resident memory than this.
var ReduceMemory = Property[int64]{"mapreduce.reduce.memory.mb"}

// TaskMemory is mapred.task.maxvmem. When positive, stands in for
// mapreduce.map.memory.mb and mapreduce.reduce.memory.mb wherever those are not
// positive.
var TaskMemory = Property[int64]{"mapred.task.maxvmem"}

// MapPhysicalMemory is mapred.job.map.memory.physical.mb. A map attempt fails
// when its process tree holds more resident memory than this, a limit that
// reserves nothing and applies alongside mapreduce.map.memory.mb.
var MapPhysicalMemory = Property[int64]{"mapred.job.map.memory.physical.mb"}

// ReducePhysicalMemory is mapred.job.reduce.memory.physical.mb. A reduce
// attempt fails when its process tree holds more resident memory than this, a
// limit that reserves nothing and applies alongside mapreduce.reduce.memory.mb.
var ReducePhysicalMemory = Property[int64]{"mapred.job.reduce.memory.physical.mb"}

// JavaOptions is mapred.child.java.opts. The last -Xmx in it, times the number
// of slots, bounds howdah.memory.mb when that is auto; it never limits a
// streaming command or the heap of a Go program, and all other options are
// ignored.
var JavaOptions = Property[string]{"mapred.child.java.opts"}

// MapJavaOptions is mapreduce.map.java.opts. When set, takes the place of
// mapred.child.java.opts for maps.
var MapJavaOptions = Property[string]{"mapreduce.map.java.opts"}

// ReduceJavaOptions is mapreduce.reduce.java.opts. When set, takes the place of
// mapred.child.java.opts for reduces.
var ReduceJavaOptions = Property[string]{"mapreduce.reduce.java.opts"}

// Ulimit is mapred.child.ulimit. When positive, task processes start with their
// address space (RLIMIT_AS) limited to this many kilobytes.
var Ulimit = Property[int]{"mapred.child.ulimit"}

// MapUlimit is mapred.map.child.ulimit. When set, takes the place of
// mapred.child.ulimit for maps, also in kilobytes.
var MapUlimit = Property[int]{"mapred.map.child.ulimit"}

// ReduceUlimit is mapred.reduce.child.ulimit. When set, takes the place of
// mapred.child.ulimit for reduces, also in kilobytes.
var ReduceUlimit = Property[int]{"mapred.reduce.child.ulimit"}

// Niceness is mapred.child.renice. Task processes run at this niceness (0 to
// 19), and auto is 10 under a TaskTracker and unchanged in a local run.
var Niceness = Property[int]{"mapred.child.renice"}

// OOMAdjustment is mapred.child.oom_adj. On Linux, task processes get this
// value (0 to 15) scaled onto oom_score_adj 0 to 1000 so that the kernel kills
// them before Howdah, and auto is 10 under a TaskTracker and unchanged in a
// local run.
var OOMAdjustment = Property[int]{"mapred.child.oom_adj"}

// Taskset is mapred.child.taskset. When true on Linux, task processes are kept
// off the first CPU of a node with 5 to 8 CPUs and off the first two of a
// larger one, leaving those to daemons.
var Taskset = Property[bool]{"mapred.child.taskset"}

// ReservedMemory is mapreduce.tasktracker.reserved.physicalmemory.mb. The
// memory a TaskTracker gives all its tasks together, beyond which it kills
// attempts for rerun without counting a failure, where auto is most of the
// node's or container's memory and -1 turns this check off.
var ReservedMemory = Property[int64]{"mapreduce.tasktracker.reserved.physicalmemory.mb"}

// ReservedMemoryLow is mapreduce.tasktracker.reserved.physicalmemory.mb.low.
// Once killing for memory has begun, it goes on until tasks use no more than
// this share of the reserved memory.
var ReservedMemoryLow = Property[Fraction]{"mapreduce.tasktracker.reserved.physicalmemory.mb.low"}

// KillLargestFirst is mapred.tasktracker.taskmemorymanager.killtask.maxRSS.
// When reserved memory is exceeded, true kills the attempt with the most
// resident memory first and false the one started last.
var KillLargestFirst = Property[bool]{"mapred.tasktracker.taskmemorymanager.killtask.maxRSS"}

// MemoryCheckInterval is
// mapred.tasktracker.taskmemorymanager.monitoring-interval. How often the
// memory of running attempts is measured against the task and node limits.
var MemoryCheckInterval = Property[time.Duration]{"mapred.tasktracker.taskmemorymanager.monitoring-interval"}

// WatchTaskMemory is mapred.tasktracker.tasks.maxmemory. When false, a
// TaskTracker does not watch task memory and so enforces no resident-memory
// limit.
var WatchTaskMemory = Property[bool]{"mapred.tasktracker.tasks.maxmemory"}

// HeapBasedMemory is mapreduce.tasktracker.heapbased.memory.management. When
// true, a TaskTracker holds a task back while its memory budget and those of
// the running tasks would add up to more than the reserved memory.
var HeapBasedMemory = Property[bool]{"mapreduce.tasktracker.heapbased.memory.management"}

// CountResources is mapred.task.calculate.resource.usage. CPU time and memory
// counters are reported for every attempt unless this is false.
var CountResources = Property[bool]{"mapred.task.calculate.resource.usage"}

// Profile is mapreduce.task.profile. When true, the selected attempts leave a
// pprof CPU profile of their Go code, and a streaming command's CPU time and
// peak memory, in their logs for the client to fetch.
var Profile = Property[bool]{"mapreduce.task.profile"}

// ProfileMaps is mapreduce.task.profile.maps. The numbers and ranges (0-2,5 or
// the open 3-) of the maps to profile when profiling is on.
var ProfileMaps = Property[[]string]{"mapreduce.task.profile.maps"}

// ProfileReduces is mapreduce.task.profile.reduces. The numbers and ranges of
// the reduces to profile when profiling is on.
var ProfileReduces = Property[[]string]{"mapreduce.task.profile.reduces"}

// TimeoutDiagnostics is mapr.task.diagnostics.enabled. When true, an attempt
// about to be stopped for a timeout first has its process tree, and a Go-API
// task's goroutine stacks, written to its log.
var TimeoutDiagnostics = Property[bool]{"mapr.task.diagnostics.enabled"}

// MapDebugScript is mapreduce.map.debug.script. A command, set by -mapdebug,
// that runs after a map attempt fails with the paths of its stdout, stderr, log
// and job configuration as arguments, and whose output joins the diagnostics.
var MapDebugScript = Property[string]{"mapreduce.map.debug.script"}

// ReduceDebugScript is mapreduce.reduce.debug.script. A command, set by
// -reducedebug, that runs after a reduce attempt fails in the same way as
// mapreduce.map.debug.script.
var ReduceDebugScript = Property[string]{"mapreduce.reduce.debug.script"}

// DebugLines is mapreduce.task.debugout.lines. Only this many final lines of a
// debug script's output join the diagnostics, and -1 keeps all.
var DebugLines = Property[int]{"mapreduce.task.debugout.lines"}

// KeepFailedFiles is mapreduce.task.files.preserve.failedtasks. When true, a
// failed attempt's working directory, with a reduce's fetched input, is left on
// disk and its path is reported.
var KeepFailedFiles = Property[bool]{"mapreduce.task.files.preserve.failedtasks"}

// KeepFilesPattern is mapreduce.task.files.preserve.filepattern. Attempts whose
// whole id matches this regular expression keep their working directory whether
// they fail or not.
var KeepFilesPattern = Property[string]{"mapreduce.task.files.preserve.filepattern"}

// LogDir is hadoop.log.dir. Attempt logs go under userlogs in this directory,
// which is also the default home of job history and the scheduler's event log.
var LogDir = Property[string]{"hadoop.log.dir"}

// MapLogLevel is mapreduce.map.log.level. The least severe level that Howdah
// and Go-API code write to a map attempt's log, with a command's stderr kept
// regardless.
var MapLogLevel = Property[string]{"mapreduce.map.log.level"}

// ReduceLogLevel is mapreduce.reduce.log.level. The least severe level that
// Howdah and Go-API code write to a reduce attempt's log, with a command's
// stderr kept regardless.
var ReduceLogLevel = Property[string]{"mapreduce.reduce.log.level"}

// LogLimit is mapreduce.task.userlog.limit.kb. Each log of an attempt keeps
// only its last this many kilobytes, or up to twice that while the attempt
// runs, and 0 keeps everything.
var LogLimit = Property[int]{"mapreduce.task.userlog.limit.kb"}

// MapLogRetainSize is mapreduce.cluster.map.userlog.retain-size. When a map
// attempt ends, each of its logs is cut to this many final bytes with a note
// saying so, and -1 cuts nothing.
var MapLogRetainSize = Property[int64]{"mapreduce.cluster.map.userlog.retain-size"}

// ReduceLogRetainSize is mapreduce.cluster.reduce.userlog.retain-size. When a
// reduce attempt ends, each of its logs is cut to this many final bytes with a
// note saying so, and -1 cuts nothing.
var ReduceLogRetainSize = Property[int64]{"mapreduce.cluster.reduce.userlog.retain-size"}

// LogRetention is mapreduce.job.userlog.retain.hours. A job's attempt logs are
// deleted once it has been finished for this long.
var LogRetention = Property[time.Duration]{"mapreduce.job.userlog.retain.hours"}

// NotifyURL is mapreduce.job.end-notification.url. When set, this URL gets an
// HTTP GET as the job ends, with $jobId replaced by its id and $jobStatus by
// SUCCEEDED, FAILED or KILLED, and the answer never alters the job's result.
var NotifyURL = Property[string]{"mapreduce.job.end-notification.url"}

// NotifyRetries is mapreduce.job.end-notification.retry.attempts. A failed
// notification is tried again this many times after the first call.
var NotifyRetries = Property[int]{"mapreduce.job.end-notification.retry.attempts"}

// NotifyInterval is mapreduce.job.end-notification.retry.interval. The pause
// between tries of the notification.
var NotifyInterval = Property[time.Duration]{"mapreduce.job.end-notification.retry.interval"}

// NotifyTimeout is mapreduce.job.end-notification.timeout. A notification that
// is not answered within this time counts as failed.
var NotifyTimeout = Property[time.Duration]{"mapreduce.job.end-notification.timeout"}

// NotifyHosts is howdah.notification.hosts. A standing JobTracker sends a job's
// end notification only to these hosts, each given as HOST or HOST:PORT.
var NotifyHosts = Property[[]string]{"howdah.notification.hosts"}

// TrackerAddress is mapreduce.jobtracker.address. The host:port, also set by
// -jt, on which the JobTracker listens and at which clients and TaskTrackers
// reach it, where local runs jobs in process (a daemon then uses 127.0.0.1),
// maprfs:/// is read as 127.0.0.1 and a named MapR cluster is refused.
var TrackerAddress = Property[string]{"mapreduce.jobtracker.address"}

// TrackerPort is mapred.jobtracker.port. The JobTracker's port when
// mapreduce.jobtracker.address gives none.
var TrackerPort = Property[int]{"mapred.jobtracker.port"}

// ConsoleAddress is mapred.job.tracker.http.address. The JobTracker serves its
// web console here, over HTTPS unless this is the loopback, or not at all if it
// is none. Port 0 picks a free port that is logged, as does the default when
// its port is taken.
var ConsoleAddress = Property[string]{"mapred.job.tracker.http.address"}

// ConsoleURL is howdah.console.url. The scheme, host and port by which browsers
// reach the JobTracker's console, if that is not its own address, as behind a
// proxy.
var ConsoleURL = Property[string]{"howdah.console.url"}

// ConsoleCertificate is howdah.console.certificate.file. A PEM file with the
// certificate chain and private key with which the JobTracker's console serves
// HTTPS, in place of the cluster's own, which no browser trusts.
var ConsoleCertificate = Property[string]{"howdah.console.certificate.file"}

// TaskTrackerAddress is mapreduce.tasktracker.http.address. A TaskTracker
// serves map output, logs and its status page here, and port 0 picks a free
// port that it reports to the JobTracker. Unless it is set, one whose
// JobTracker is not on the loopback listens on every interface.
var TaskTrackerAddress = Property[string]{"mapreduce.tasktracker.http.address"}

// NodeHostName is mapreduce.tasktracker.host.name. When set, the name under
// which a TaskTracker registers and by which other nodes reach it.
var NodeHostName = Property[string]{"mapreduce.tasktracker.host.name"}

// NodeInterface is mapreduce.tasktracker.dns.interface. Without an explicit
// host name, a TaskTracker takes the address it advertises from this network
// interface, and the word default uses the machine's host name.
var NodeInterface = Property[string]{"mapreduce.tasktracker.dns.interface"}

// NodeNameServer is mapreduce.tasktracker.dns.nameserver. The DNS server a
// TaskTracker asks for the name of its advertised address, and the word default
// uses the system resolver.
var NodeNameServer = Property[string]{"mapreduce.tasktracker.dns.nameserver"}

// SystemDir is mapreduce.jobtracker.system.dir. The JobTracker keeps each
// accepted job's configuration and split list here until the job ends.
var SystemDir = Property[string]{"mapreduce.jobtracker.system.dir"}

// StagingRoot is mapreduce.jobtracker.staging.root.dir. Files shipped with a
// job are held in a private per-user directory under this one, and up to 4 GiB
// of them are kept afterwards so that they need not be sent again.
var StagingRoot = Property[string]{"mapreduce.jobtracker.staging.root.dir"}

// SplitListLimit is mapreduce.job.split.metainfo.maxsize. The JobTracker
// refuses a job whose encoded split list is larger than this, and -1 accepts
// any size.
var SplitListLimit = Property[int64]{"mapreduce.job.split.metainfo.maxsize"}

// JobConfLimit is mapred.user.jobconf.limit. The JobTracker refuses a job whose
// encoded configuration is larger than this.
var JobConfLimit = Property[int64]{"mapred.user.jobconf.limit"}

// MaxTasksPerJob is mapred.jobtracker.maxtasks.per.job. When positive, the
// JobTracker refuses a job whose maps and reduces together number more than
// this.
var MaxTasksPerJob = Property[int]{"mapred.jobtracker.maxtasks.per.job"}

// NodeMapSlots is mapreduce.tasktracker.map.tasks.maximum. A TaskTracker's map
// slots, as a number or a formula over CPUS, DISKS and MEM, where -1 means 40%
// of MEM (less the ephemeral slots' memory) divided by
// mapred.maptask.memory.default, up to twice CPUS. Only a plain 0 gives no
// slots.
var NodeMapSlots = Property[string]{"mapreduce.tasktracker.map.tasks.maximum"}

// NodeReduceSlots is mapreduce.tasktracker.reduce.tasks.maximum. A
// TaskTracker's reduce slots, as a number or a formula over CPUS, DISKS and
// MEM, where -1 means 60% of MEM (less the ephemeral slots' memory) divided by
// mapred.reducetask.memory.default, up to CPUS. Only a plain 0 gives no slots.
var NodeReduceSlots = Property[string]{"mapreduce.tasktracker.reduce.tasks.maximum"}

// MemoryPerMapSlot is mapred.maptask.memory.default. The memory counted per map
// slot when the number of map slots is -1, with at least one slot resulting.
var MemoryPerMapSlot = Property[int64]{"mapred.maptask.memory.default"}

// MemoryPerReduceSlot is mapred.reducetask.memory.default. The memory counted
// per reduce slot when the number of reduce slots is -1, with at least one slot
// resulting.
var MemoryPerReduceSlot = Property[int64]{"mapred.reducetask.memory.default"}

// PrefetchMaps is mapreduce.tasktracker.prefetch.maptasks. A TaskTracker queues
// this multiple of its map slots in extra maps ready to start, and the value is
// taken as 0, with a warning, while preemption is on.
var PrefetchMaps = Property[Fraction]{"mapreduce.tasktracker.prefetch.maptasks"}

// SlowLaunch is mapreduce.tasktracker.task.slowlaunch. When true, a TaskTracker
// starts tasks one at a time with a short pause after each, to spare other
// services on the node.
var SlowLaunch = Property[bool]{"mapreduce.tasktracker.task.slowlaunch"}

// HeartbeatAt10 is mapreduce.heartbeat.10. The interval between regular
// heartbeats in a cluster of up to 10 TaskTrackers.
var HeartbeatAt10 = Property[time.Duration]{"mapreduce.heartbeat.10"}

// HeartbeatAt100 is mapreduce.heartbeat.100. The heartbeat interval at 100
// TaskTrackers, interpolated linearly from the value at 10.
var HeartbeatAt100 = Property[time.Duration]{"mapreduce.heartbeat.100"}

// HeartbeatAt1000 is mapreduce.heartbeat.1000. The heartbeat interval at 1000
// TaskTrackers, interpolated linearly from the value at 100.
var HeartbeatAt1000 = Property[time.Duration]{"mapreduce.heartbeat.1000"}

// HeartbeatAt10000 is mapreduce.heartbeat.10000. The heartbeat interval at
// 10000 TaskTrackers and above, interpolated linearly from the value at 1000.
var HeartbeatAt10000 = Property[time.Duration]{"mapreduce.heartbeat.10000"}

// OutOfBandHeartbeat is mapreduce.tasktracker.outofband.heartbeat. When true, a
// TaskTracker reports a finished attempt and asks for work at once instead of
// at its next regular heartbeat.
var OutOfBandHeartbeat = Property[bool]{"mapreduce.tasktracker.outofband.heartbeat"}

// TrackerExpiry is mapred.tasktracker.expiry.interval. A TaskTracker silent for
// this long is declared lost, and its running attempts and the finished maps
// still needed from it are run again elsewhere.
var TrackerExpiry = Property[time.Duration]{"mapred.tasktracker.expiry.interval"}

// WorkerFailures is mapreduce.job.maxtaskfailures.per.tracker. After this many
// of a job's attempts fail on one TaskTracker the job stops using it, unless no
// other could run the job.
var WorkerFailures = Property[int]{"mapreduce.job.maxtaskfailures.per.tracker"}

// BlacklistFaults is mapred.max.tracker.blacklists. A TaskTracker that this
// many successful jobs have stopped using gets no tasks from any job until a
// day passes or it restarts.
var BlacklistFaults = Property[int]{"mapred.max.tracker.blacklists"}

// IncludedHostsFile is mapred.hosts. When set, only hosts listed in this file
// may register as TaskTrackers.
var IncludedHostsFile = Property[string]{"mapred.hosts"}

// ExcludedHostsFile is mapred.hosts.exclude. Hosts listed in this file may not
// register, and those already registered are retired when the JobTracker
// rereads it.
var ExcludedHostsFile = Property[string]{"mapred.hosts.exclude"}

// HealthScript is mapreduce.tasktracker.healthchecker.script.path. When set, a
// TaskTracker runs this script periodically and takes no new tasks while the
// latest output has a line starting with ERROR.
var HealthScript = Property[string]{"mapreduce.tasktracker.healthchecker.script.path"}

// HealthScriptArgs is mapreduce.tasktracker.healthchecker.script.args. The
// arguments passed to the health script.
var HealthScriptArgs = Property[[]string]{"mapreduce.tasktracker.healthchecker.script.args"}

// HealthScriptInterval is mapreduce.tasktracker.healthchecker.interval. How
// often the health script runs.
var HealthScriptInterval = Property[time.Duration]{"mapreduce.tasktracker.healthchecker.interval"}

// HealthScriptTimeout is mapreduce.tasktracker.healthchecker.script.timeout. A
// health script still running after this long is killed and the node is
// reported unhealthy.
var HealthScriptTimeout = Property[time.Duration]{"mapreduce.tasktracker.healthchecker.script.timeout"}

// VolumeCheckInterval is mapreduce.tasktracker.volume.healthcheck.interval. How
// often a TaskTracker tests that its local directories are writable, dropping
// those that are not and reporting itself unhealthy when none is left.
var VolumeCheckInterval = Property[time.Duration]{"mapreduce.tasktracker.volume.healthcheck.interval"}

// MinSpaceToStart is mapreduce.tasktracker.local.dir.minspacestart. A
// TaskTracker takes no new tasks while its local directories have less free
// space than this.
var MinSpaceToStart = Property[int64]{"mapreduce.tasktracker.local.dir.minspacestart"}

// MinSpaceToRun is mapreduce.tasktracker.local.dir.minspacekill. Below this
// much free space a TaskTracker kills attempts (reduces first, then the least
// advanced) until there is enough, and takes no new tasks until the others have
// finished.
var MinSpaceToRun = Property[int64]{"mapreduce.tasktracker.local.dir.minspacekill"}

// CacheMaxBytes is mapreduce.tasktracker.cache.local.size. When the shipped
// files cached in one local directory exceed this size, entries no running job
// uses are deleted, least recently used first.
var CacheMaxBytes = Property[int64]{"mapreduce.tasktracker.cache.local.size"}

// CacheMaxEntries is mapreduce.tasktracker.cache.local.numberdirectories. When
// one local directory caches more entries than this, unused ones are deleted
// even if the size limit is not reached.
var CacheMaxEntries = Property[int]{"mapreduce.tasktracker.cache.local.numberdirectories"}

// RestartRecovers is mapred.jobtracker.restart.recover. When true a restarted
// JobTracker resumes unfinished jobs under their old ids, keeping finished
// tasks whose output survives, and when false it starts empty.
var RestartRecovers = Property[bool]{"mapred.jobtracker.restart.recover"}

// JobRecovers is mapreduce.job.restart.recover. A job that sets this to false
// is failed, not resumed, after a JobTracker restart.
var JobRecovers = Property[bool]{"mapreduce.job.restart.recover"}

// RecoveryDir is mapreduce.jobtracker.recovery.dir. The JobTracker keeps its
// recovery journal and the list of known TaskTrackers here.
var RecoveryDir = Property[string]{"mapreduce.jobtracker.recovery.dir"}

// RecoveryWait is mapreduce.jobtracker.recovery.maxtime. A restarted JobTracker
// waits at most this long for known TaskTrackers to return before running the
// work of the absent ones again.
var RecoveryWait = Property[time.Duration]{"mapreduce.jobtracker.recovery.maxtime"}

// RecoveryLoadTime is mapreduce.jobtracker.recovery.job.initialization.maxtime.
// A restarted JobTracker waits at most this long for its saved jobs to load and
// then proceeds, failing with a reason any that did not.
var RecoveryLoadTime = Property[time.Duration]{"mapreduce.jobtracker.recovery.job.initialization.maxtime"}

// HistoryDir is hadoop.job.history.location. Each running job's history file is
// kept in this local directory.
var HistoryDir = Property[string]{"hadoop.job.history.location"}

// HistoryDoneDir is mapred.job.tracker.history.completed.location. A finished
// job's history file moves here, where the console and the command line read
// it.
var HistoryDoneDir = Property[string]{"mapred.job.tracker.history.completed.location"}

// HistoryMaxAge is mapreduce.jobhistory.max-age-ms. History files of jobs that
// finished longer ago than this are deleted.
var HistoryMaxAge = Property[time.Duration]{"mapreduce.jobhistory.max-age-ms"}

// HistoryCacheSize is mapred.jobtracker.jobhistory.lru.cache.size. The
// JobTracker keeps at most this many parsed history files in memory, dropping
// the one viewed longest ago.
var HistoryCacheSize = Property[int]{"mapred.jobtracker.jobhistory.lru.cache.size"}

// RetiredJobsListed is mapred.jobtracker.retiredjobs.cache.size. The JobTracker
// lists at most this many retired jobs, dropping the oldest from the list but
// not from history.
var RetiredJobsListed = Property[int]{"mapred.jobtracker.retiredjobs.cache.size"}

// RetireInterval is mapred.jobtracker.retirejob.interval. A job finished for
// this long is retired, which frees its task details from memory and keeps its
// summary.
var RetireInterval = Property[time.Duration]{"mapred.jobtracker.retirejob.interval"}

// FinishedJobsPerUser is mapred.jobtracker.completeuserjobs.maximum. When a
// user has more finished jobs in memory than this, the oldest are retired
// early.
var FinishedJobsPerUser = Property[int]{"mapred.jobtracker.completeuserjobs.maximum"}

// RetireCheck is mapred.jobtracker.retirejob.check. How often the JobTracker
// looks for finished jobs that are due to retire.
var RetireCheck = Property[time.Duration]{"mapred.jobtracker.retirejob.check"}

// SaveStatuses is mapreduce.jobtracker.persist.jobstatus.active. When true, a
// job's status and counters are saved as it is retired, so that queries by id
// still answer when it is neither listed nor in the history.
var SaveStatuses = Property[bool]{"mapreduce.jobtracker.persist.jobstatus.active"}

// SavedStatusLife is mapred.job.tracker.persist.jobstatus.hours. A saved job
// status is deleted this long after the job was retired, and 0 saves none.
var SavedStatusLife = Property[time.Duration]{"mapred.job.tracker.persist.jobstatus.hours"}

// SavedStatusDir is mapred.job.tracker.persist.jobstatus.dir. Saved job
// statuses are kept in this directory.
var SavedStatusDir = Property[string]{"mapred.job.tracker.persist.jobstatus.dir"}

// ParallelFetches is mapreduce.reduce.shuffle.parallelcopies. A reduce has at
// most this many fetches of map output in flight.
var ParallelFetches = Property[int]{"mapreduce.reduce.shuffle.parallelcopies"}

// FetchBatch is mapreduce.reduce.shuffle.copy.mapout.unit. One fetch asks a
// TaskTracker for the output of at most this many maps.
var FetchBatch = Property[int]{"mapreduce.reduce.shuffle.copy.mapout.unit"}

// FetchConnectTimeout is mapreduce.reduce.shuffle.connect.timeout. A fetch that
// cannot connect within this time fails and is retried.
var FetchConnectTimeout = Property[time.Duration]{"mapreduce.reduce.shuffle.connect.timeout"}

// FetchReadTimeout is mapreduce.reduce.shuffle.read.timeout. A connected fetch
// that receives nothing for this long fails and is retried.
var FetchReadTimeout = Property[time.Duration]{"mapreduce.reduce.shuffle.read.timeout"}

// FetchLongestPause is mapreduce.reduce.shuffle.retry-delay.max.ms. The pause
// between retries of a failed fetch grows up to this ceiling.
var FetchLongestPause = Property[time.Duration]{"mapreduce.reduce.shuffle.retry-delay.max.ms"}

// FetchPatience is mapred.reduce.copy.backoff. A reduce that has tried this
// long in all to fetch one map's output reports it lost, so that the map runs
// again.
var FetchPatience = Property[time.Duration]{"mapred.reduce.copy.backoff"}

// RackMapping is net.topology.node.switch.mapping.impl. Selects how hosts are
// placed in racks, by script (ScriptBasedMapping) or by file (TableMapping),
// with unplaced hosts in /default-rack.
var RackMapping = Property[string]{"net.topology.node.switch.mapping.impl"}

// RackScript is net.topology.script.file.name. When set, the JobTracker runs
// this script with host addresses as arguments and reads one rack path per
// argument from its output.
var RackScript = Property[string]{"net.topology.script.file.name"}

// RackScriptMaxArgs is net.topology.script.number.args. One run of the topology
// script gets at most this many addresses.
var RackScriptMaxArgs = Property[int]{"net.topology.script.number.args"}

// RackTable is net.topology.table.file.name. The file, with a host and its rack
// on each line, that TableMapping reads.
var RackTable = Property[string]{"net.topology.table.file.name"}

// LocalityLevels is mapreduce.jobtracker.taskcache.levels. How many levels of
// closeness to its input count when placing a map, where 1 is the host alone
// and 2 is the host and then its rack.
var LocalityLevels = Property[int]{"mapreduce.jobtracker.taskcache.levels"}

// Scheduler is mapred.jobtracker.taskScheduler. FairScheduler shares slots
// among pools, JobQueueTaskScheduler serves jobs by priority and then by age,
// and any other class stops the JobTracker from starting.
var Scheduler = Property[string]{"mapred.jobtracker.taskScheduler"}

// JobPriority is mapreduce.job.priority. A number from 1 to 10000, or VERY_LOW
// (1), LOW (2500), NORMAL (5000), HIGH (7500) or VERY_HIGH (10000); it sets the
// job's weight in a fair pool, and its place in line under FIFO.
var JobPriority = Property[int]{"mapreduce.job.priority"}

// Queue is mapreduce.job.queuename. The queue that receives the job, which a
// JobTracker refuses if that queue is unknown, stopped or closed to the user.
var Queue = Property[string]{"mapreduce.job.queuename"}

// QueueNames is mapred.queue.names. The queues that the JobTracker accepts jobs
// into, under either scheduler.
var QueueNames = Property[[]string]{"mapred.queue.names"}

// QueueState is mapred.queue.<queue>.state. A STOPPED queue refuses new jobs
// and lets accepted ones finish, and a change takes effect on refreshing the
// queues without a restart.
var QueueState = Family[string]{"mapred.queue.<queue>.state"}

// QueueLabel is mapred.queue.<queue>.label. A label expression that limits the
// nodes on which this queue's jobs run, subject to the queue's label policy.
var QueueLabel = Family[string]{"mapred.queue.<queue>.label"}

// QueueLabelPolicy is mapred.queue.<queue>.label.policy. When both queue and
// job have a label expression, a node must satisfy the queue's, the job's, both
// or either, and when only one has, that one applies.
var QueueLabelPolicy = Family[string]{"mapred.queue.<queue>.label.policy"}

// JobLabel is mapreduce.job.node-label-expression. The job's tasks run only on
// nodes whose labels satisfy this expression of labels, &&, ||, ! and
// parentheses, where unset or * allows every node.
var JobLabel = Property[string]{"mapreduce.job.node-label-expression"}

// LabelsFile is mapreduce.jobtracker.node.labels.file. A file in which each
// line gives a host glob or /regular expression/ followed by the
// comma-separated labels of the nodes it matches.
var LabelsFile = Property[string]{"mapreduce.jobtracker.node.labels.file"}

// LabelsInterval is mapreduce.jobtracker.node.labels.monitor.interval. How
// often the JobTracker checks the labels file and applies changes to tasks not
// yet placed.
var LabelsInterval = Property[time.Duration]{"mapreduce.jobtracker.node.labels.monitor.interval"}

// RunningMapLimit is mapreduce.job.running.map.limit. When positive, at most
// this many of the job's maps run at once on a cluster.
var RunningMapLimit = Property[int]{"mapreduce.job.running.map.limit"}

// RunningReduceLimit is mapreduce.job.running.reduce.limit. When positive, at
// most this many of the job's reduces run at once on a cluster.
var RunningReduceLimit = Property[int]{"mapreduce.job.running.reduce.limit"}

// MapsPerNode is mapred.max.maps.per.node. When positive, at most this many of
// the job's maps run at once on any one node of a cluster.
var MapsPerNode = Property[int]{"mapred.max.maps.per.node"}

// ReducesPerNode is mapred.max.reduces.per.node. When positive, at most this
// many of the job's reduces run at once on any one node of a cluster.
var ReducesPerNode = Property[int]{"mapred.max.reduces.per.node"}

// MapSlotMemory is mapreduce.cluster.mapmemory.mb. When positive, the memory of
// one map slot, so that a map occupies mapreduce.map.memory.mb divided by this,
// rounded up, in slots.
var MapSlotMemory = Property[int64]{"mapreduce.cluster.mapmemory.mb"}

// ReduceSlotMemory is mapreduce.cluster.reducememory.mb. When positive, the
// memory of one reduce slot, so that a reduce occupies
// mapreduce.reduce.memory.mb divided by this, rounded up, in slots.
var ReduceSlotMemory = Property[int64]{"mapreduce.cluster.reducememory.mb"}

// MostMapMemory is mapreduce.jobtracker.maxmapmemory.mb. When positive, the
// JobTracker refuses a job that asks for more memory per map than this.
var MostMapMemory = Property[int64]{"mapreduce.jobtracker.maxmapmemory.mb"}

// MostReduceMemory is mapreduce.jobtracker.maxreducememory.mb. When positive,
// the JobTracker refuses a job that asks for more memory per reduce than this.
var MostReduceMemory = Property[int64]{"mapreduce.jobtracker.maxreducememory.mb"}

// MapCores is mapreduce.map.cpu.vcores. On a cluster each map occupies at least
// this many slots, capped at the slots the node has.
var MapCores = Property[int]{"mapreduce.map.cpu.vcores"}

// ReduceCores is mapreduce.reduce.cpu.vcores. On a cluster each reduce occupies
// at least this many slots, capped at the slots the node has.
var ReduceCores = Property[int]{"mapreduce.reduce.cpu.vcores"}

// AllocationFile is mapred.fairscheduler.allocation.file. The XML file of pool
// weights, minimum and maximum shares and job limits, reloaded when it changes,
// where auto is pools.xml or else fair-scheduler.xml in the configuration
// directory if either exists.
var AllocationFile = Property[string]{"mapred.fairscheduler.allocation.file"}

// AllocationInterval is howdah.scheduler.allocation.interval. How often the
// JobTracker checks the allocation file, which it reads once the file has been
// still for half as long, or for 5 s.
var AllocationInterval = Property[time.Duration]{"howdah.scheduler.allocation.interval"}

// Pool is mapred.fairscheduler.pool. When set, puts the job in this pool
// regardless of mapred.fairscheduler.poolnameproperty.
var Pool = Property[string]{"mapred.fairscheduler.pool"}

// PoolNameProperty is mapred.fairscheduler.poolnameproperty. Names the job
// property whose value is the job's pool, so by default each user has a pool.
var PoolNameProperty = Property[string]{"mapred.fairscheduler.poolnameproperty"}

// AllowUndeclaredPools is mapred.fairscheduler.allow.undeclared.pools. When
// false, a job whose pool is not in the allocation file is refused.
var AllowUndeclaredPools = Property[bool]{"mapred.fairscheduler.allow.undeclared.pools"}

// SizeBasedWeight is mapred.fairscheduler.sizebasedweight. When true, a job's
// weight is multiplied by log2 of one more than its runnable tasks.
var SizeBasedWeight = Property[bool]{"mapred.fairscheduler.sizebasedweight"}

// ProportionalPriority is howdah.scheduler.priority.proportional. When true, a
// job's weight in a fair pool is its priority; when false, the weight doubles
// with every 2500 of priority.
var ProportionalPriority = Property[bool]{"howdah.scheduler.priority.proportional"}

// LocalityDelay is mapred.fairscheduler.locality.delay. A job passes up slots
// far from its input for at most this long at each level (host, then rack), and
// auto or -1 derives the time from the heartbeat interval.
var LocalityDelay = Property[time.Duration]{"mapred.fairscheduler.locality.delay"}

// NodeDelay is mapred.fairscheduler.locality.delay.node. How long a job passes
// up slots that are not on its input's hosts, in place of
// mapred.fairscheduler.locality.delay.
var NodeDelay = Property[time.Duration]{"mapred.fairscheduler.locality.delay.node"}

// RackDelay is mapred.fairscheduler.locality.delay.rack. How much longer a job
// passes up slots that are not in its input's racks, in place of
// mapred.fairscheduler.locality.delay.
var RackDelay = Property[time.Duration]{"mapred.fairscheduler.locality.delay.rack"}

// Preemption is mapred.fairscheduler.preemption. When true, a pool starved for
// longer than its timeout in the allocation file gains slots by killing the
// newest attempts of pools over their share, which does not count as a failure.
var Preemption = Property[bool]{"mapred.fairscheduler.preemption"}

// PreemptionInterval is mapred.fairscheduler.preemption.interval. How often the
// scheduler looks for starved pools.
var PreemptionInterval = Property[time.Duration]{"mapred.fairscheduler.preemption.interval"}

// PreemptionOnlyLog is mapred.fairscheduler.preemption.only.log. When true, the
// scheduler logs the preemptions it would make and kills nothing.
var PreemptionOnlyLog = Property[bool]{"mapred.fairscheduler.preemption.only.log"}

// EventLog is mapred.fairscheduler.eventlog.enabled. When true, every
// scheduling decision is appended to a log in the fairscheduler directory under
// hadoop.log.dir.
var EventLog = Property[bool]{"mapred.fairscheduler.eventlog.enabled"}

// SmallJobs is mapred.fairscheduler.smalljob.schedule.enable. When true and
// ordinary slots are all busy, a job within every small-job limit may run its
// tasks in ephemeral slots.
var SmallJobs = Property[bool]{"mapred.fairscheduler.smalljob.schedule.enable"}

// SmallJobMaps is mapred.fairscheduler.smalljob.max.maps. A job with more maps
// than this is not small.
var SmallJobMaps = Property[int]{"mapred.fairscheduler.smalljob.max.maps"}

// SmallJobReduces is mapred.fairscheduler.smalljob.max.reducers. A job with
// more reduces than this is not small.
var SmallJobReduces = Property[int]{"mapred.fairscheduler.smalljob.max.reducers"}

// SmallJobInput is mapred.fairscheduler.smalljob.max.inputsize. A job with more
// input than this in total is not small.
var SmallJobInput = Property[int64]{"mapred.fairscheduler.smalljob.max.inputsize"}

// SmallJobReduceInput is mapred.fairscheduler.smalljob.max.reducer.inputsize. A
// job whose estimated input per reduce is larger than this is not small.
var SmallJobReduceInput = Property[int64]{"mapred.fairscheduler.smalljob.max.reducer.inputsize"}

// EphemeralSlots is mapred.tasktracker.ephemeral.tasks.maximum. A TaskTracker
// offers this many extra slots that only small jobs may use.
var EphemeralSlots = Property[int]{"mapred.tasktracker.ephemeral.tasks.maximum"}

// EphemeralTimeout is mapred.tasktracker.ephemeral.tasks.timeout. An attempt
// that holds an ephemeral slot for longer than this is killed without counting
// a failure, and its task then waits for an ordinary slot.
var EphemeralTimeout = Property[time.Duration]{"mapred.tasktracker.ephemeral.tasks.timeout"}

// EphemeralUlimit is mapred.tasktracker.ephemeral.tasks.ulimit. When positive,
// commands in an ephemeral slot have their address space limited to this many
// bytes.
var EphemeralUlimit = Property[int64]{"mapred.tasktracker.ephemeral.tasks.ulimit"}

// EphemeralSlotMemory is mapred.cluster.ephemeral.tasks.memory.limit.mb. The
// memory that a TaskTracker sets aside for each ephemeral slot; a job that asks
// for more per task than the JobTracker's value is not small.
var EphemeralSlotMemory = Property[int64]{"mapred.cluster.ephemeral.tasks.memory.limit.mb"}

// ACLsEnabled is mapreduce.cluster.acls.enabled. When true, queue and job
// access lists grant or withhold submit, view, kill and priority change on
// every interface; when false any credential may submit, and a job is open only
// to its owner and administrators.
var ACLsEnabled = Property[bool]{"mapreduce.cluster.acls.enabled"}

// Administrators is mapreduce.cluster.administrators. An access list of those
// who, like the user running the JobTracker, pass every check and may run
// administrative commands.
var Administrators = Property[string]{"mapreduce.cluster.administrators"}

// QueueSubmitACL is mapred.queue.<queue>.acl-submit-job. With access checks on,
// only administrators and those on this access list may submit to the queue.
var QueueSubmitACL = Family[string]{"mapred.queue.<queue>.acl-submit-job"}

// QueueAdministerACL is mapred.queue.<queue>.acl-administer-jobs. With access
// checks on, those on this access list may view, kill and reprioritise any job
// in the queue.
var QueueAdministerACL = Family[string]{"mapred.queue.<queue>.acl-administer-jobs"}

// JobViewACL is mapreduce.job.acl-view-job. With access checks on, only the
// owner, administrators and those on this access list may see the job's
// configuration, counters, task details and logs.
var JobViewACL = Property[string]{"mapreduce.job.acl-view-job"}

// JobModifyACL is mapreduce.job.acl-modify-job. With access checks on, only the
// owner, administrators and those on this access list may kill the job, kill or
// fail its attempts, or change its priority.
var JobModifyACL = Property[string]{"mapreduce.job.acl-modify-job"}

// ConsoleActions is webinterface.private.actions. Only when true does the web
// console offer and accept the actions of submitting a job, killing it and
// setting its priority.
var ConsoleActions = Property[bool]{"webinterface.private.actions"}

// ProxyHosts is hadoop.proxyuser.<user>.hosts. The named user may act for
// someone else only from these host names or addresses, where * is anywhere and
// unset is nowhere.
var ProxyHosts = Family[[]string]{"hadoop.proxyuser.<user>.hosts"}

// ProxyGroups is hadoop.proxyuser.<user>.groups. The named user may act for
// members of these groups, where * is everyone and unset is no one.
var ProxyGroups = Family[[]string]{"hadoop.proxyuser.<user>.groups"}

// ProxyUsers is hadoop.proxyuser.<user>.users. The named user may also act for
// these users, where * is everyone and unset is no one.
var ProxyUsers = Family[[]string]{"hadoop.proxyuser.<user>.users"}

// TaskController is mapreduce.tasktracker.taskcontroller. LinuxTaskController
// runs tasks as the job's owner, and DefaultTaskController runs them as the
// TaskTracker's own user and takes only the jobs of the cluster's creator; auto
// is the former for a root TaskTracker and otherwise the latter.
var TaskController = Property[string]{"mapreduce.tasktracker.taskcontroller"}

// IgnoreTaskControllerFile is
// mapred.tasktracker.task-controller.config.overwrite. When false, min.user.id
// and banned.users are taken from taskcontroller.cfg in the configuration
// directory if it exists, and when true that file is disregarded, though never
// rewritten.
var IgnoreTaskControllerFile = Property[bool]{"mapred.tasktracker.task-controller.config.overwrite"}

// MinUserID is min.user.id. No task is started for a user other than the
// cluster's creator whose uid is below this, and -1 drops the check.
var MinUserID = Property[int]{"min.user.id"}

// BannedUsers is banned.users. No task is started for these users, unless they
// created the cluster.
var BannedUsers = Property[[]string]{"banned.users"}

// RedactedProperties is mapreduce.job.redacted-properties. The values of these
// properties are masked in the console, history, logs and configuration
// listings, though tasks still receive them.
var RedactedProperties = Property[[]string]{"mapreduce.job.redacted-properties"}

// CredentialFile is howdah.credential.file. The private file with which a
// client or TaskTracker finds, recognises and is admitted by the JobTracker,
// whose first start writes it.
var CredentialFile = Property[string]{"howdah.credential.file"}

// StateDir is howdah.state.dir. Private directory for what must outlive a
// reboot: job history, logs, the recovery journal and credentials.
var StateDir = Property[string]{"howdah.state.dir"}

// Memory is howdah.memory.mb. The budget for all of the engine's buffers in one
// process, beyond which it spills to disk; auto is half of the memory available
// to it, within container and allocation limits, divided among the trackers
// that a launcher puts on one machine.
var Memory = Property[int64]{"howdah.memory.mb"}

// RecordMaxBytes is howdah.record.max.bytes. A longer record fails the job at
// once with its file and offset, or the command that wrote it, and this
// property's name.
var RecordMaxBytes = Property[int64]{"howdah.record.max.bytes"}

// BadRecordLimit is howdah.skip.bad.records. Set by -skipBadRecords. Up to this
// many input records that the mapper fails on are found, left out and saved
// with their file and offset, and one more fails the job.
var BadRecordLimit = Property[int]{"howdah.skip.bad.records"}

// Overwrite is howdah.output.overwrite. Set by -overwrite. An output directory
// that exists is replaced once the job has succeeded, unless it holds something
// that the job needs.
var Overwrite = Property[bool]{"howdah.output.overwrite"}

// OutputByKey is howdah.output.by.key. Set by -outputByKey. The output has a
// folder of part files for each value of its first field, which stays in the
// records.
var OutputByKey = Property[bool]{"howdah.output.by.key"}

// Header is howdah.input.header. Set by -header. The first line of each input
// file is dropped (skip), or given once at the start of every map (repeat).
var Header = Property[string]{"howdah.input.header"}

// PackInputs is howdah.input.pack. Set by -packInputs. One map reads many
// neighbouring small files, in splits that depend on the input and not on the
// machine.
var PackInputs = Property[bool]{"howdah.input.pack"}

// Shell is howdah.shell. Set by -shell. The mapper, combiner and reducer
// commands are run by bash with pipefail, in place of being cut into words.
var Shell = Property[bool]{"howdah.shell"}

// SortValues is howdah.sort.values. Set by -sortValues. The values of each key
// reach the reducer sorted, text by its bytes and numeric types by value, in
// place of input order.
var SortValues = Property[bool]{"howdah.sort.values"}

// SortValuesOptions is howdah.sort.values.options. Options in the style of
// sort, such as -n or -k2,2nr, that sort the text values of each key by their
// fields, with ties in the order of their bytes.
var SortValuesOptions = Property[string]{"howdah.sort.values.options"}

// TotalOrder is howdah.total.order. Set by -totalOrder. Each reduce gets a
// range of keys, chosen by running the mapper on a sample of the input, so that
// the part files join in order.
var TotalOrder = Property[bool]{"howdah.total.order"}

// Launcher is howdah.launcher. Where -c N gets its machines; auto takes the one
// system that the environment is set up for, asks when there are several, and
// with none starts local processes and says so.
var Launcher = Property[string]{"howdah.launcher"}

// ClusterSize is howdah.cluster.size. Set by -c. When positive, the job runs on
// a private cluster of this many machines from howdah.launcher.
var ClusterSize = Property[int]{"howdah.cluster.size"}

// ClusterLinger is howdah.cluster.linger. Set by -w. A private cluster stays up
// for this long after its job.
var ClusterLinger = Property[time.Duration]{"howdah.cluster.linger"}

// KubernetesImage is howdah.kubernetes.image. The image of the pods that -c N
// starts on Kubernetes, which has howdah on its PATH and whatever the tasks
// run.
var KubernetesImage = Property[string]{"howdah.kubernetes.image"}

// KubernetesNamespace is howdah.kubernetes.namespace. The namespace of those
// pods; auto is that of the kubeconfig's context, or of the pod that the client
// runs in.
var KubernetesNamespace = Property[string]{"howdah.kubernetes.namespace"}

// KubernetesContext is howdah.kubernetes.context. The context of the kubeconfig
// to use; auto is its current one.
var KubernetesContext = Property[string]{"howdah.kubernetes.context"}

// KubernetesServiceAccount is howdah.kubernetes.service.account. The service
// account of those pods, which gives them its image pull secrets; its token is
// not mounted.
var KubernetesServiceAccount = Property[string]{"howdah.kubernetes.service.account"}

// KubernetesCPU is howdah.kubernetes.cpu. The processors that each of those
// pods requests and is limited to, as a Kubernetes quantity such as 4 or 500m.
var KubernetesCPU = Property[string]{"howdah.kubernetes.cpu"}

// KubernetesMemory is howdah.kubernetes.memory.mb. The memory that each of
// those pods requests and is limited to.
var KubernetesMemory = Property[int64]{"howdah.kubernetes.memory.mb"}

// KubernetesVolumes is howdah.kubernetes.volumes. What those pods mount, each
// as PATH=pvc:CLAIM, PATH=nfs:SERVER:/EXPORT or PATH=host:/DIRECTORY.
var KubernetesVolumes = Property[[]string]{"howdah.kubernetes.volumes"}

// KubernetesUser is howdah.kubernetes.user. The UID:GID that those pods run as;
// auto is the client's, with its other groups.
var KubernetesUser = Property[string]{"howdah.kubernetes.user"}

// KubernetesClientHost is howdah.kubernetes.client.host. The name or address at
// which those pods reach the client; auto is the address from which the client
// reaches the API server.
var KubernetesClientHost = Property[string]{"howdah.kubernetes.client.host"}

// KubernetesWait is howdah.kubernetes.wait.seconds. A job fails when none of
// its pods has been running for this long.
var KubernetesWait = Property[time.Duration]{"howdah.kubernetes.wait.seconds"}

// KubernetesLease is howdah.kubernetes.lease.seconds. Kubernetes removes a
// job's pods and Secret when its client has not reached the API server for
// about this long.
var KubernetesLease = Property[time.Duration]{"howdah.kubernetes.lease.seconds"}

// ClusterDir is howdah.cluster.dir. Where howdah cluster start and -w keep the
// credentials of the user's running clusters, for -jt, status and stop to find.
var ClusterDir = Property[string]{"howdah.cluster.dir"}

// YARNContainers is howdah.yarn.containers. How many TaskTracker containers a
// job gets when mapreduce.framework.name is yarn and -c is not given.
var YARNContainers = Property[int]{"howdah.yarn.containers"}

// YARNMemory is howdah.yarn.container.mb. The memory of each TaskTracker's
// container on YARN; 0 is 4096, or as much more as the nodes' check of virtual
// memory needs.
var YARNMemory = Property[int]{"howdah.yarn.container.mb"}

// YARNCores is howdah.yarn.container.vcores. The cores of each TaskTracker's
// container on YARN, up to the most that the cluster grants.
var YARNCores = Property[int]{"howdah.yarn.container.vcores"}

// YARNEnv is howdah.yarn.env. NAME=VALUE pairs for the environment of every
// container on YARN, where other users may see them.
var YARNEnv = Property[[]string]{"howdah.yarn.env"}

// YARNMasterMemory is yarn.app.mapreduce.am.resource.mb. The memory of the
// JobTracker's container on YARN; 0 is 1536, or as much more as the nodes'
// check of virtual memory needs.
var YARNMasterMemory = Property[int]{"yarn.app.mapreduce.am.resource.mb"}

// YARNStagingDir is yarn.app.mapreduce.am.staging-dir. The program is staged
// for YARN in USER/.staging under this directory, or else in .staging in the
// user's home on the default file system.
var YARNStagingDir = Property[string]{"yarn.app.mapreduce.am.staging-dir"}

// SlurmPartition is howdah.slurm.partition. The partition that -c N asks Slurm
// for, as salloc's --partition.
var SlurmPartition = Property[string]{"howdah.slurm.partition"}

// SlurmAccount is howdah.slurm.account. The account that Slurm charges, as
// salloc's --account.
var SlurmAccount = Property[string]{"howdah.slurm.account"}

// SlurmTime is howdah.slurm.time. The time limit of the Slurm job, as salloc's
// --time, such as 30 (minutes) or 2:00:00.
var SlurmTime = Property[string]{"howdah.slurm.time"}

// SlurmMemory is howdah.slurm.memory. The memory asked for on each node, as
// salloc's --mem, such as 16G.
var SlurmMemory = Property[string]{"howdah.slurm.memory"}

// SlurmCPUs is howdah.slurm.cpus. The CPUs asked for on each node, as salloc's
// --cpus-per-task. Slurm's own default is one.
var SlurmCPUs = Property[string]{"howdah.slurm.cpus"}

// SlurmOptions is howdah.slurm.options. More options for salloc, separated by
// blanks, such as --exclusive --qos=short.
var SlurmOptions = Property[string]{"howdah.slurm.options"}

// SlurmCopyProgram is howdah.slurm.copy.program. Copies the program to each
// node's temporary directory with sbcast. When false, the nodes run it from the
// path that it has on the client.
var SlurmCopyProgram = Property[bool]{"howdah.slurm.copy.program"}

// SlurmClientHost is howdah.slurm.client.host. The name or address at which
// Slurm's nodes reach the client's machine, in place of the address from which
// it reaches them.
var SlurmClientHost = Property[string]{"howdah.slurm.client.host"}

// TrashInterval is fs.trash.interval. The minutes for which the trash keeps
// things. When above 0 here or on the HDFS name node, `fs -rm` without
// -skipTrash moves paths into the user's .Trash, as Hadoop does, instead of
// deleting them.
var TrashInterval = Property[Fraction]{"fs.trash.interval"}

// S3Encryption is fs.s3a.encryption.algorithm. Objects are written with this
// server-side encryption, and a kind that is not supported refuses the job
// rather than writing in the clear.
var S3Encryption = Property[string]{"fs.s3a.encryption.algorithm"}

// S3EncryptionKey is fs.s3a.encryption.key. The key for that encryption, masked
// wherever configuration is shown.
var S3EncryptionKey = Property[string]{"fs.s3a.encryption.key"}

// MapperRegex is mapreduce.mapper.regex. RegexMapper emits each match of this
// pattern with a count of 1.
var MapperRegex = Property[string]{"mapreduce.mapper.regex"}

// MapperRegexGroup is mapreduce.mapper.regexmapper..group. The group of each
// match that RegexMapper emits.
var MapperRegexGroup = Property[int]{"mapreduce.mapper.regexmapper..group"}

// BinaryLeftOffset is mapreduce.partition.binarypartitioner.left.offset. The
// first key byte that BinaryPartitioner hashes, counted from the end when
// negative.
var BinaryLeftOffset = Property[int]{"mapreduce.partition.binarypartitioner.left.offset"}

// BinaryRightOffset is mapreduce.partition.binarypartitioner.right.offset. The
// last key byte that BinaryPartitioner hashes, counted from the end when
// negative.
var BinaryRightOffset = Property[int]{"mapreduce.partition.binarypartitioner.right.offset"}

// CutPointsPath is mapreduce.totalorderpartitioner.path. The SequenceFile of
// cut points that TotalOrderPartitioner reads.
var CutPointsPath = Property[string]{"mapreduce.totalorderpartitioner.path"}
