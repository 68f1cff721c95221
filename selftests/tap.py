#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""tap.py [PATTERN...]: run the test_*.py here, or the tests whose names match, and print TAP."""
import sys
import unittest
from pathlib import Path

sys.dont_write_bytecode = True
# The series has the builder of hand-made recordings.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools/perf/tests/shell/lib"))


def each(suite):
    for test in suite:
        yield from each(test) if isinstance(test, unittest.TestSuite) else [test]


def main():
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{pattern}*" for pattern in sys.argv[1:]] or None
    tests = list(each(loader.discover(str(Path(__file__).parent))))
    failed = not tests
    print(f"1..{len(tests)}")
    for number, test in enumerate(tests, 1):
        result = unittest.TestResult()
        test.run(result)
        name = test.id().split(".", 1)[1].replace(".test_", ": ").replace("_", " ")
        skip = "".join(f" # SKIP {why}" for _, why in result.skipped[:1])
        print(f"{'ok' if result.wasSuccessful() else 'not ok'} {number} - {name}{skip}", flush=True)
        for case, trace in result.errors + result.failures:
            failed = True
            print("".join(f"# {line[:400]}\n" for line in [str(case), *trace.splitlines()]), end="")
    sys.exit(failed)


if __name__ == "__main__":
    main()
