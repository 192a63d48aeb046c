#!/usr/bin/env python3
"""Print "word<TAB>1" for each word on standard input."""

import re
import sys

WORD = re.compile(r"\w+")


def main() -> None:
    for line in sys.stdin:
        for word in WORD.findall(line.lower()):
            sys.stdout.write(f"{word}\t1\n")


if __name__ == "__main__":
    main()
