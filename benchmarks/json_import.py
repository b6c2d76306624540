#!/usr/bin/env python3
"""Times `sightline report` on a large Chrome JSON trace beside Python's json.load alone.

The two take turns over several rounds; figures are medians. The trace goes to TMPDIR. The exit status is 1
if the report misses a slice or the target, and 2 if the benchmark could not run.
"""

import argparse
import itertools
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

TARGET_RATIO = 4
THREADS = 16
SYSTEMS = ["Render", "Physics", "Animation", "Audio", "Script", "Streaming", "Network", "UI"]
VERBS = ["Update", "Cull", "Sort", "Submit", "Skin", "Decode", "Solve", "Upload", "Layout", "Tick"]

# Starting Python, reading the clock and freeing the result are left out, in Python's favour.
LOAD = """
import json, os, sys, time
start, cpu = time.perf_counter(), time.process_time()
with open(sys.argv[1], encoding="utf-8") as file:
    trace = json.load(file)
print(time.perf_counter() - start, time.process_time() - cpu, flush=True)
os._exit(0)
"""

Event = dict[str, object]


@dataclass
class Run:
    seconds: float
    cpu_seconds: float
    peak_mib: float


class Game:
    """Threads of nested work, as X events that follow their children and as B/E pairs, with arguments that
    partly repeat, and with counters, instants, flows and async loads among them."""

    def __init__(self) -> None:
        self._random = random.Random(1)
        self._now = [86_400_000_000_000] * THREADS
        self._ids = itertools.count(1)

    def _event(self, thread: int, phase: str, name: str, category: str, **more: object) -> Event:
        self._now[thread] += self._random.randrange(200, 20_000)
        return {"name": name, "cat": category, "ph": phase, "ts": self._now[thread] / 1000,
                "pid": 4100 + thread // 8, "tid": 4200 + thread, **more}

    def _arguments(self, frame: int) -> Event:
        pick = self._random.randrange
        kind = pick(10)
        if kind < 4:
            return {"frame": frame, "count": pick(5000)}
        if kind < 7:
            return {"src_file": f"engine/jobs/job_{pick(200)}.cpp", "line": pick(40) * 7}
        if kind < 9:
            return {"entity": pick(1_000_000), "visible": pick(2) == 1, "distance": pick(100_000) / 100}
        return {"data": {"mesh": f"props/crate_{pick(3000)}", "lod": pick(4)}, "extent": [pick(2048), pick(2048)]}

    def _work(self, thread: int, frame: int, depth: int) -> Iterator[Event]:
        system = self._random.choice(SYSTEMS)
        name = f"{system}::{self._random.choice(VERBS)}Stage{self._random.randrange(8)}"
        paired = thread % 4 == 3
        event = self._event(thread, "B" if paired else "X", name, system.lower(), args=self._arguments(frame))
        start = self._now[thread]
        if paired:
            yield event
        for _ in range(self._random.randrange(4) if depth < 4 else 0):
            yield from self._work(thread, frame, depth + 1)
        end = self._event(thread, "E", name, system.lower())
        yield end if paired else {**event, "dur": (self._now[thread] - start) / 1000}

    def events(self) -> Iterator[Event]:
        for thread in range(THREADS):
            yield self._event(thread, "M", "thread_name", "__metadata", args={"name": f"Worker {thread}"})
        for frame in itertools.count():
            for thread in range(THREADS):
                number = hex(next(self._ids))
                yield self._event(thread, "b", "Load asset", "streaming", id=number, args={"frame": frame})
                for _ in range(4):
                    yield from self._work(thread, frame, 0)
                just_before_end = (self._now[thread] - 100) / 1000
                yield self._event(thread, "s", "Job", "jobs", id=number, ts=just_before_end)
                yield self._event((thread + 1) % THREADS, "f", "Job", "jobs", id=number)
                yield self._event(thread, "e", "Load asset", "streaming", id=number)
                yield self._event(thread, "i", "Jobs done", "jobs", s="t")
                yield self._event(thread, "C", "Memory", "memory", args={"heap": self._random.randrange(1 << 30)})


def write_trace(path: Path, count: int) -> int:
    """Returns how many slices it holds."""
    slices = 0
    encode = json.JSONEncoder(separators=(",", ":")).encode
    with path.open("w", encoding="utf-8") as file:
        file.write('{"displayTimeUnit":"ns","traceEvents":[')
        for index, event in enumerate(itertools.islice(Game().events(), count)):
            slices += event["ph"] in ("X", "B", "b")
            file.write((",\n" if index else "\n") + encode(event))
        file.write("\n]}\n")
    return slices


def run(command: list[str]) -> tuple[str, Run]:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise OSError(f"{command[0]} failed")
    return output, Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def median(runs: list[Run]) -> Run:
    return Run(statistics.median(each.seconds for each in runs), statistics.median(each.cpu_seconds for each in runs),
               statistics.median(each.peak_mib for each in runs))


def compare(sightline: Path, trace: Path, events: int, rounds: int) -> int:
    slices = write_trace(trace, events)
    loads, reports = [], []
    for _ in range(rounds):
        output, whole = run([sys.executable, "-c", LOAD, str(trace)])
        seconds, cpu_seconds = map(float, output.split())
        loads.append(Run(seconds, cpu_seconds, whole.peak_mib))
        output, report = run([str(sightline), "report", str(trace), "--json"])
        reports.append(report)
        if (found := json.loads(output)["slices"]) != slices:
            print(f"The report has {found} slices, and the trace {slices}.", file=sys.stderr)
            return 1

    load, report = median(loads), median(reports)
    print(f"{events:,} events, {slices:,} slices, {trace.stat().st_size / 1e6:.0f} MB\n")
    print("| | Time | CPU time | Peak memory |\n|---|--:|--:|--:|")
    for name, figures in (("Python's `json.load`", load), ("`sightline report`", report)):
        print(f"| {name} | {figures.seconds:.2f} s | {figures.cpu_seconds:.2f} s | {figures.peak_mib:.0f} MiB |")
    ratio = load.seconds / report.seconds
    print(f"\n{ratio:.1f} times as fast (target: {TARGET_RATIO}), "
          f"and {load.cpu_seconds / report.cpu_seconds:.1f} times by CPU time.")
    return 0 if ratio >= TARGET_RATIO else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--build-dir", type=Path, default=Path(__file__).parent.parent / "build", help="default: build")
    add("--events", type=int, default=2_000_000, help="default: %(default)s")
    add("--rounds", type=int, default=3, help="default: %(default)s")
    add("--keep", type=Path, metavar="FILE", help="write the trace here and leave it, for a profiler")
    arguments = parser.parse_args()
    sightline = arguments.build_dir / "bin" / "sightline"
    if not sightline.exists():
        parser.error(f"there is no {sightline}; build it, or name another --build-dir")
    if min(arguments.events, arguments.rounds) < 1:
        parser.error("--events and --rounds must be at least 1")
    try:
        with tempfile.TemporaryDirectory() as directory:
            trace = arguments.keep or Path(directory) / "trace.json"
            return compare(sightline, trace, arguments.events, arguments.rounds)
    except OSError as error:
        print(f"The benchmark could not run: {error}.", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
