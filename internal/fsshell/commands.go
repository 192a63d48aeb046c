package fsshell

import "slices"

// command is one row of the table from which parsing and help both come.
type command struct {
	name, usage, help string
	switches, valued  string // option names, separated by spaces
	attributes        string // the letters that may follow -p in one word
	least, most       int    // operands; a most of 0 sets no limit
	dashedOperand     bool   // the first operand may start with a dash, as the mode -w does
	replacement       string // what an old name stands for, with the option it implies
	run               func(c *call, operands []string) error
}

// alias returns the same command under another name.
func (cmd command) alias(name string) command {
	cmd.name, cmd.help = name, "The same as -"+cmd.name+"."
	return cmd
}

// formerly returns an old command that stands for this one with an option.
func (cmd command) formerly(name, replacement string) command {
	cmd.name, cmd.replacement, cmd.help = name, replacement, "The old form of "+replacement+"."
	return cmd
}

// commands is a function because -help, which is in it, reads it.
func commands() []command {
	du := command{
		name: "du", usage: "[-s] [-h] [-v] [-x] <path> ...", switches: "s h v x", run: (*call).du,
		help: "Show the bytes under each entry of a directory, then the same with replicas.\n-s one total for each path; -h sizes in K, M and G; -v a header.",
	}
	get := command{
		name: "get", usage: "[-f] [-p] <src> ... <localdst>", switches: "f p crc ignoreCrc", valued: "t q", least: 1, run: (*call).get,
		help: "Copy to the local disk, or with - to standard output.\n-f overwrite files; -p keep times, owner and mode.",
	}
	ls := command{
		name: "ls", usage: "[-C] [-d] [-h] [-q] [-R] [-t] [-S] [-r] [-u] [<path> ...]", switches: "C d h q R t S r u", run: (*call).ls,
		help: "List files and the entries of directories.\n-C paths only; -d directories themselves; -h sizes in K, M and G; -q ? for what cannot be printed;\n" +
			"-R every level; -t newest first; -S largest first; -r reversed; -u times of access.",
	}
	put := command{
		name: "put", usage: "[-f] [-p] <localsrc> ... <dst>", switches: "f p l d", valued: "t q", least: 1, run: (*call).put,
		help: "Copy from the local disk, or with - from standard input.\n-f overwrite files; -p keep times, owner and mode.",
	}
	rm := command{
		name: "rm", usage: "[-f] [-r|-R] [-skipTrash] <src> ...", switches: "f r R skipTrash", least: 1, run: (*call).rm,
		help: "Delete, or move to the trash if it is on.\n-f accept a missing path; -r directories too; -skipTrash delete at once.",
	}
	return []command{
		{name: "cat", usage: "<src> ...", switches: "ignoreCrc", least: 1, run: (*call).cat, help: "Print files as they are."},
		{name: "chgrp", usage: "[-R] GROUP PATH...", switches: "R", least: 2, run: (*call).chgrp, help: "Set the group. -R at every level."},
		{
			name: "chmod", usage: "[-R] <MODE[,MODE]... | OCTALMODE> PATH...", switches: "R", least: 2, dashedOperand: true, run: (*call).chmod,
			help: "Set permissions, as 750 or as u+x,go-w. -R at every level.",
		},
		{name: "chown", usage: "[-R] [OWNER][:[GROUP]] PATH...", switches: "R", least: 2, run: (*call).chown, help: "Set the owner and group. -R at every level."},
		put.alias("copyFromLocal"),
		get.alias("copyToLocal"),
		{
			name: "count", usage: "[-q] [-h] [-v] [-u] [-x] <path> ...", switches: "q h v u x", least: 1, run: (*call).count,
			help: "Count the directories, files and bytes under each path.\n-q quotas too; -u quotas only; -h sizes in K, M and G; -v a header.",
		},
		{
			name: "cp", usage: "[-f] [-p | -p[topax]] <src> ... <dst>", switches: "f d p", attributes: "topax", valued: "t q", least: 2, run: (*call).cp,
			help: "Copy files and directories.\n-f overwrite files; -p keep times (t), owner (o) and permissions (p or a).",
		},
		du,
		du.formerly("dus", "du -s"),
		{
			name: "expunge", usage: "[-immediate]", switches: "immediate", run: (*call).expunge,
			help: "Delete the trash's expired checkpoints, and make one of what is in it now.\n-immediate empty the trash.",
		},
		get,
		{
			name: "getmerge", usage: "[-nl] [-skip-empty-file] <src> <localdst>", switches: "nl skip-empty-file", least: 2, run: (*call).getmerge,
			help: "Join files, and those directly in directories, into one local file, replacing it.\n-nl add a newline after each; -skip-empty-file but not after an empty one.",
		},
		{name: "head", usage: "<file>", least: 1, most: 1, run: (*call).head, help: "Print the first kilobyte of a file."},
		{name: "help", usage: "[cmd ...]", dashedOperand: true, run: (*call).help, help: "Explain these commands, or all."},
		{name: "locate", usage: "<path> ...", least: 1, run: (*call).locate, help: "Print where a path, such as hdfs:///a, is on the local disk. It need not exist."},
		ls,
		ls.formerly("lsr", "ls -R"),
		{name: "mkdir", usage: "[-p] <path> ...", switches: "p", least: 1, run: (*call).mkdir, help: "Make directories. -p make parents too, and accept one that exists."},
		{name: "mv", usage: "<src> ... <dst>", least: 2, run: (*call).mv, help: "Move within one file system. Nothing is overwritten."},
		put,
		rm,
		{
			name: "rmdir", usage: "[--ignore-fail-on-non-empty] <dir> ...", switches: "-ignore-fail-on-non-empty", least: 1, run: (*call).rmdir,
			help: "Delete empty directories.",
		},
		rm.formerly("rmr", "-rm -r"),
		{
			name: "stat", usage: "[format] <path> ...", switches: "R", least: 1, run: (*call).stat,
			help: "Describe files: %n name, %F type, %b bytes, %a and %A permissions, %u owner, %g group, %r replicas,\n" +
				"%o block size, %y and %x times of change and access in UTC, %Y and %X in milliseconds. The default is %y.",
		},
		{
			name: "tail", usage: "[-f] [-s <sleep interval>] <file>", switches: "f", valued: "s", least: 1, most: 1, run: (*call).tail,
			help: "Print the last kilobyte of a file.\n-f go on as it grows; -s milliseconds between looks.",
		},
		{
			name: "test", usage: "-[defswrz] <path>", switches: testFlags, least: 1, most: 1, run: (*call).test,
			help: "Exit 0 if the path -e exists, is -d a directory, -f a file, -s not empty, -z empty, -r readable\nor -w writable; otherwise 1.",
		},
		{name: "text", usage: "<src> ...", switches: "ignoreCrc", least: 1, run: (*call).text, help: "Print files, decoding compressed ones and SequenceFiles."},
		{name: "touchz", usage: "<path> ...", least: 1, run: (*call).touchz, help: "Make empty files. A file that has data is refused."},
		{name: "usage", usage: "[cmd ...]", dashedOperand: true, run: (*call).usage, help: "Show the form of these commands, or of all."},
	}
}

func findCommand(word string) (command, bool) {
	all := commands()
	i := slices.IndexFunc(all, func(cmd command) bool { return "-"+cmd.name == word })
	if i < 0 {
		return command{}, false
	}
	return all[i], true
}
