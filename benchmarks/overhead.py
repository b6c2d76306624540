#!/usr/bin/env python3
"""Measures what Sightline and other Vulkan layers cost, and prints Markdown tables.

Set-ups take turns over several rounds; figures are medians. A call is a push constant or a draw, and only
draws are timed calls. Captures go to TMPDIR. The exit status is 1 if a set-up that is installed did not work.
"""

import argparse
import os
import sys
from pathlib import Path

from measure import Bench, Failed
from results import Flood, Series, flood_table, overhead_table
from setups import BARE, BUILT_IN, TRACE, Absent, Setup, parse_layer
from targets import LOSSLESS_CALLS_PER_SECOND, targets_table

# A little above the target, so that a late last frame does not pull the mean below it.
FLOOD_PACE = round(LOSSLESS_CALLS_PER_SECOND * 1.04)


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def thread_counts(text: str) -> list[int]:
    return [] if text == "none" else sorted(count(item) for item in text.split(","))


def setup_list(text: str) -> list[Setup]:
    keys = set(text.split(","))
    if unknown := keys - {setup.key for setup in BUILT_IN}:
        raise argparse.ArgumentTypeError(f"there is no set-up {min(unknown)!r}; see --help")
    return [setup for setup in BUILT_IN if setup.key in keys or setup is BARE]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("layers", nargs="*", type=parse_layer, metavar="LAYER[,VARIABLE=VALUE...]",
        help="another layer to measure, by its name, with variables for it")
    add("--build-dir", type=Path, default=Path(__file__).parent.parent / "build", help="default: build")
    add("--layer-dir", type=Path, action="append", default=[],
        help="another place to look for manifests, and for libraries beside them; may be repeated")
    add("--setups", type=setup_list, default=BUILT_IN,
        help=f"some of {','.join(setup.key for setup in BUILT_IN)} (default: all; bare always runs)")
    add("--rounds", type=count, default=5, help="default: %(default)s")
    add("--frames", type=count, default=200, help="default: %(default)s")
    add("--warm-up", type=count, default=20, help="frames before those (default: %(default)s)")
    add("--passes", type=count, default=10, help="default: %(default)s")
    add("--draws", type=count, default=1000, help="in each pass (default: %(default)s)")
    add("--threads", type=thread_counts, default="1,2,4,8",
        help="thread counts for a trace of recording alone, or none (default: %(default)s)")
    add("--flood-seconds", type=float, default=2, help="the length of each such trace (default: %(default)s)")
    return parser.parse_args()


def interleave(bench: Bench, jobs: list[tuple[Series, list[str]]], rounds: int) -> None:
    for round_index in range(rounds):
        print(f"Round {round_index + 1} of {rounds}", file=sys.stderr)
        # No set-up always follows the same one, or always comes first.
        for series, arguments in jobs if round_index % 2 == 0 else reversed(jobs):
            if series.problem:
                continue
            try:
                series.runs.append(bench.measure(series.setup, arguments))
            except (Absent, Failed, OSError) as error:
                series.runs.clear()
                series.problem, series.failed = str(error), not isinstance(error, Absent)


def main() -> int:
    options = parse_arguments()
    bench = Bench(options.build_dir.resolve(), options.layer_dir)
    if not bench.workload.exists():
        print(f"{bench.workload} is missing; build it with scripts/test, or give --build-dir.", file=sys.stderr)
        return 2
    shape = ["--passes", str(options.passes), "--draws", str(options.draws)]
    measured = [Series(setup) for setup in options.setups + options.layers]
    floods = [Flood(threads, Series(BARE), Series(TRACE)) for threads in options.threads if TRACE in options.setups]
    jobs = [(series, [*shape, "--frames", str(options.frames), "--warm-up", str(options.warm_up)])
            for series in measured]
    for flood in floods:
        frames = max(1, round(options.flood_seconds * FLOOD_PACE / (flood.threads * options.passes * options.draws)))
        arguments = [*shape, "--record-only", "--threads", str(flood.threads), "--frames", str(frames),
                     "--warm-up", "2", "--draws-per-second", str(FLOOD_PACE)]
        jobs += [(flood.bare, arguments), (flood.trace, arguments)]
    interleave(bench, jobs, options.rounds)

    bare = measured[0]
    if not bare.runs:
        print(f"The workload does not run even without a layer: {bare.problem}", file=sys.stderr)
        return 2
    machine = bare.runs[0]
    print(f"{machine.device}, {machine.driver}, {len(os.sched_getaffinity(0))} CPU threads. Rounds: {options.rounds}, "
          f"each {options.frames} frames of {options.passes} passes of {options.draws:,} draws.\n")
    print(overhead_table(measured, bare), end="\n\n")
    if floods:
        print(f"Recording without submitting, paced at {FLOOD_PACE:,} draws a second:\n\n{flood_table(floods)}\n")
    print(targets_table(measured, floods, machine.software))
    for note in dict.fromkeys(f"{series.setup.title}: {series.problem}" for series, _ in jobs if series.problem):
        print(f"\nn/a for {note}")
    return 1 if any(series.failed for series, _ in jobs) else 0


if __name__ == "__main__":
    sys.exit(main())
