"""Lists the words that occur once and those that repeat, each alphabetically."""

from mrjob.job import MRJob
from mrjob.step import MRStep


class ThreeSteps(MRJob):
    SORT_VALUES = True

    def steps(self):
        return [
            MRStep(mapper=self.split, combiner=self.add, reducer=self.add),
            MRStep(mapper=self.by_count, reducer=self.by_repetition),
            MRStep(reducer=self.join),
        ]

    def split(self, _, line):
        for word in line.split():
            self.increment_counter("words", "read")
            yield word, 1

    def add(self, word, counts):
        yield word, sum(counts)

    def by_count(self, word, count):
        self.increment_counter("words", "distinct")
        yield count, word

    def by_repetition(self, count, words):
        # Backwards, so that only SORT_VALUES can put the next step's in order.
        for word in reversed(list(words)):
            yield "once" if count == 1 else "repeated", word

    def join(self, label, words):
        yield label, " ".join(words)


if __name__ == "__main__":
    ThreeSteps.run()
