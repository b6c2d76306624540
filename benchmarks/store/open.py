#!/usr/bin/env python3
"""Measures how long a large .sltrace takes to open and how much memory that needs, and judges the targets."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

REFERENCE_BYTES = 800_000_000
REFERENCE_SLICES = 100_000_000
MOST_TIMES_THE_REFERENCE = 1.5
MOST_BYTES_PER_SLICE = 28
# How much dearer a slice may become in the larger capture and still count as linear.
LINEAR = 1.25


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    output: str


def measure(command: list[str]) -> Cost:
    """Of the whole process, from its start to its exit. Peak memory includes mapped files."""
    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{' '.join(command)} failed with status {process.returncode}.")
    return Cost(time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, output)


class Capture:
    def __init__(self, program: Path, path: Path, slices: int) -> None:
        self._open = [str(program), "open", str(path)]
        self.slices = int(json.loads(measure([str(program), "generate", str(path), str(slices)]).output)["slices"])
        self.file_bytes = path.stat().st_size
        self.costs: list[Cost] = []

    def open(self) -> None:
        self.costs.append(measure(self._open))
        loaded = json.loads(self.costs[-1].output)["slices"]
        if loaded != self.slices:
            sys.exit(f"{self.slices} slices were written, but {loaded} were read.")

    def seconds(self) -> float:
        return statistics.median(cost.seconds for cost in self.costs)

    def bytes_per_slice(self) -> float:
        return max(cost.peak_bytes for cost in self.costs) / self.slices


def write_reference(path: Path, size: int) -> None:
    block = os.urandom(1 << 20)
    with path.open("wb") as file:
        for written in range(0, size, len(block)):
            file.write(block[:size - written])


def report(small: Capture, large: Capture, reference_seconds: float, reference_bytes: int) -> bool:
    print("| Slices | File, MB | Open, s | CPU, s | Peak bytes a slice |\n|---|---|---|---|---|")
    for capture in small, large:
        cpu_seconds = statistics.median(cost.cpu_seconds for cost in capture.costs)
        print(f"| {capture.slices:,} | {capture.file_bytes / 1e6:.0f} | {capture.seconds():.2f} | {cpu_seconds:.2f} "
              f"| {capture.bytes_per_slice():.1f} |")
    print(f"\nsha256sum of {reference_bytes / 1e6:.0f} MB: {reference_seconds:.2f} s\n")
    targets = [
        ("Time, in times sha256sum", MOST_TIMES_THE_REFERENCE, large.seconds() / reference_seconds),
        ("Peak bytes a slice", MOST_BYTES_PER_SLICE, large.bytes_per_slice()),
        ("Time a slice, large to small", LINEAR, large.seconds() / large.slices / (small.seconds() / small.slices)),
        ("Memory a slice, large to small", LINEAR, large.bytes_per_slice() / small.bytes_per_slice()),
    ]
    print("| Target | At most | Measured | |\n|---|---|---|---|")
    for title, limit, measured in targets:
        print(f"| {title} | {limit} | {measured:.2f} | {'met' if measured <= limit else 'MISSED'} |")
    return all(measured <= limit for _, limit, measured in targets)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build-dir", type=Path, default=Path("build"))
    parser.add_argument("--slices", type=int, default=REFERENCE_SLICES,
                        help="in the large capture; the small one has a tenth, and the hashed file scales too")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--check", action="store_true", help="exit with 1 if a target is missed")
    options = parser.parse_args()
    program = options.build_dir / "testing" / "store-benchmark"
    if not program.exists():
        parser.error(f"{program} is missing; build the project, or pass --build-dir")
    if options.slices < 10 or options.rounds < 1:
        parser.error("--slices must be at least 10 and --rounds at least 1")

    with tempfile.TemporaryDirectory(prefix="sightline-open-") as name:
        directory = Path(name)
        small = Capture(program, directory / "small.sltrace", options.slices // 10)
        large = Capture(program, directory / "large.sltrace", options.slices)
        reference_bytes = REFERENCE_BYTES * options.slices // REFERENCE_SLICES
        write_reference(directory / "reference", reference_bytes)
        hashing = []
        # In turns, so that a busy spell of the machine falls on all three.
        for _ in range(options.rounds):
            hashing.append(measure(["sha256sum", str(directory / "reference")]).seconds)
            large.open()
            small.open()
    met = report(small, large, statistics.median(hashing), reference_bytes)
    return 1 if options.check and not met else 0


if __name__ == "__main__":
    sys.exit(main())
