"""Fails in its reducer, after logging a line that mrjob could take for Hadoop's."""

import sys

from mrjob.job import MRJob


class Failing(MRJob):
    def mapper(self, _, line):
        for word in line.split():
            yield word, 1

    def reducer(self, word, counts):
        if word == "cat":
            print("2020-01-01 12:00:00,000 WARN counter: a cat", file=sys.stderr)
            raise ValueError(f"cannot count {word!r}")
        yield word, sum(counts)


if __name__ == "__main__":
    Failing.run()
