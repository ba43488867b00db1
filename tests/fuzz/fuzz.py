#!/usr/bin/env python3
"""Compare the cpu device with the reference executor, bit for bit, on random kernels.

Kernels whose threads do not cooperate also run as plain C++, which checks the reference.
"""

import argparse
import re
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from generator.kernels import generate
from generator.program import Program
from reducer import reduce
from runner import HOST, NEON, Failure, Runner, standalone_source

INSTRUCTION_SETS = ("native", "avx2", "sse4")
BATCH_SIZE = 20
QUICK_BATCH_SIZE = 100


def instruction_sets(text: str) -> list[str]:
    names = text.split(",")
    if unknown := set(names) - {*INSTRUCTION_SETS, NEON}:
        raise argparse.ArgumentTypeError(
            f"'{min(unknown)}' is not one of {', '.join(INSTRUCTION_SETS)} and {NEON}"
        )
    return names


def natural(text: str) -> int:
    if not text.isdecimal() or int(text) >= 1 << 63:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number below 2^63")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--first", type=natural, default=0, metavar="SEED", help="default: 0")
    add("--count", type=natural, default=100, help="how many kernels; default: 100")
    add("--jobs", type=natural, default=1, help="default: 1")
    add(
        "--sets",
        type=instruction_sets,
        default=INSTRUCTION_SETS,
        help=f"with commas between: values of HEDDLE_CPU (by default all), or {NEON}",
    )
    add("--quick", action="store_true", help="short kernels, neither tuned nor run as plain C++")
    add("--heddle", type=Path, default=Path("build/bin/heddle"), help="default: %(default)s")
    add("--host-compiler", default="clang++-22", metavar="CLANG", help="default: %(default)s")
    action = parser.add_mutually_exclusive_group().add_argument
    action("--emit", type=natural, metavar="SEED", help="print that seed's program")
    action("--reduce", type=natural, metavar="SEED", help="print a smaller one that fails alike")
    args = parser.parse_args()
    if args.count == 0 or args.jobs == 0:
        parser.error("--count and --jobs must be at least 1")
    if args.emit is None and not args.heddle.is_file():
        parser.error(f"there is no {args.heddle}; run make, or give --heddle")
    return args


def describe(failure: Failure) -> str:
    return f"seed {failure.seed} ({failure.target}): {failure.symptom}"


def signature(failure: Failure) -> tuple[str, str]:
    """What stays the same while a failing program shrinks."""
    first_line = failure.detail.partition("\n")[0]
    return failure.symptom, re.sub(r"\S*[\d%/]\S*", "", first_line)


def print_reduced(runner: Runner, seed: int, targets: list[str]) -> int:
    program = generate(seed, is_short=runner.is_quick)
    failures = runner.check([program], targets)
    if not failures:
        print(f"seed {seed} does not fail", file=sys.stderr)
        return 1
    original = failures[0]

    def fails_alike(candidate: Program) -> bool:
        return signature(original) in map(signature, runner.check([candidate], [original.target]))

    reduce(program, fails_alike)
    print(f"// Reduced from {describe(original)}. The kernel is at the end.")
    print(standalone_source([program]))
    return 0


def check_range(runner: Runner, seeds: range, targets: list[str], jobs: int) -> int:
    batch_size = QUICK_BATCH_SIZE if runner.is_quick else BATCH_SIZE

    def check_batch(start: int) -> list[Failure]:
        batch = seeds[start : start + batch_size]
        return runner.check([generate(seed, is_short=runner.is_quick) for seed in batch], targets)

    failed: set[int] = set()
    starts = range(0, len(seeds), batch_size)
    pool = ThreadPoolExecutor(jobs)
    try:
        for start, failures in zip(starts, pool.map(check_batch, starts), strict=True):
            for failure in failures:
                failed.add(failure.seed)
                flags = [] if failure.target == HOST else ["--sets", failure.target]
                flags += ["--quick"] if runner.is_quick else []
                command = shlex.join([sys.argv[0], "--heddle", str(runner.heddle), *flags])
                lines = [
                    *failure.detail.splitlines()[:6],
                    f"alone: {command} --first {failure.seed} --count 1",
                ]
                print(f"FAILED {describe(failure)}", *lines, sep="\n    ")
            done = min(start + batch_size, len(seeds))
            print(f"{done} of {len(seeds)} kernels run, {len(failed)} failed", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
    if failed:
        print("Failed seeds:", *sorted(failed))
        print("--emit SEED prints a standalone program, and --reduce SEED a smaller one.")
    return 1 if failed else 0


def main() -> int:
    args = parse_arguments()
    runner = Runner(args.heddle.absolute(), args.host_compiler, args.quick)
    targets = list(args.sets) if args.quick else [*args.sets, HOST]
    if args.emit is not None:
        print(standalone_source([generate(args.emit, is_short=args.quick)]))
        return 0
    if args.reduce is not None:
        return print_reduced(runner, args.reduce, targets)
    return check_range(runner, range(args.first, args.first + args.count), targets, args.jobs)


if __name__ == "__main__":
    sys.exit(main())
