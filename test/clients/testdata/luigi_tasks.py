"""Uploads a text, counts its words in a job, and copies the counts back."""

import os
import sys
from pathlib import Path

import luigi
from luigi.contrib.hadoop import JobTask
from luigi.contrib.hdfs import HdfsTarget, PlainDir


class Upload(luigi.Task):
    def output(self):
        return HdfsTarget("hdfs:///texts/two_lines.txt")

    def run(self):
        with self.output().open("w") as target:
            target.write(Path("two_lines.txt").read_text())


class CountWords(JobTask):
    def requires(self):
        return Upload()

    def output(self):
        return HdfsTarget(os.path.abspath("counts"), format=PlainDir)

    def mapper(self, line):
        for word in line.split():
            self.incr_counter("words", "read", 1)
            yield word, 1

    def reducer(self, word, counts):
        yield word, sum(counts)

    combiner = reducer


class FailToCount(CountWords):
    def mapper(self, line):
        os.write(sys.stderr.fileno(), b"not UTF-8: \xff\n")
        raise ValueError("cannot count this line")

    def on_failure(self, exception):
        # Luigi's log stops when the job exits, perhaps early. This has every line.
        print(super().on_failure(exception))


class Report(luigi.Task):
    def requires(self):
        return CountWords()

    def output(self):
        return luigi.LocalTarget("report.txt")

    def run(self):
        with self.input().open() as counts, self.output().open("w") as report:
            report.write(counts.read().decode())
