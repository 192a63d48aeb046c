#!/usr/bin/env python3
"""Add up the counts of each word. Lines arrive sorted, so a word's are adjacent."""

import sys
from itertools import groupby
from operator import itemgetter


def main() -> None:
    rows = (line.rstrip("\n").split("\t") for line in sys.stdin)
    for word, group in groupby(rows, key=itemgetter(0)):
        total = sum(int(count) for _, count in group)
        sys.stdout.write(f"{word}\t{total}\n")


if __name__ == "__main__":
    main()
