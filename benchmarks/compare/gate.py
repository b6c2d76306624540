#!/usr/bin/env python3
"""Counts how often `sightline compare --fail-above` passes two runs of one program, and catches a slowed pass.

Each round records the program twice as it is, and once with more work in one pass. With a PROGRAM of your own,
only the first two are recorded. The exit status is 1 if fewer than 19 in 20 of the unchanged pairs pass or of
the slowed runs are caught, and 2 if the benchmark could not run.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

SLOWED_PASS = "Scene / Lighting / Dispatches"
TARGET_SHARE = 19 / 20

Report = dict[str, Any]


def sightline(build: Path, *words: str) -> str:
    done = subprocess.run([str(build / "bin" / "sightline"), *words], capture_output=True, text=True)
    if done.returncode not in ((0, 1) if words[0] == "compare" else (0,)):
        raise RuntimeError(f"sightline {words[0]} failed: {done.stderr.strip()}")
    return done.stdout


def compare(build: Path, base: Path, new: Path, limit: float) -> Report:
    report: Report = json.loads(sightline(build, "compare", str(base), str(new), f"--fail-above={limit}", "--json"))
    return report


def measure(options: argparse.Namespace, folder: Path) -> bool:
    build = options.build_dir
    usual = [str(build / "testing" / "labelled-passes"), str(options.frames)]
    programs = {"base": options.program or [*usual, "100"], "same": options.program or [*usual, "100"]}
    if not options.program:
        programs["slowed"] = [*usual, str(100 + options.slower_by)]
    same: list[Report] = []
    slowed: list[Report] = []
    for _ in range(options.rounds):
        for name, program in programs.items():
            sightline(build, "record", "-o", str(folder / f"{name}.sltrace"), "--", *program)
        for name, reports in (("same", same), ("slowed", slowed)):
            if name in programs:
                reports.append(compare(build, folder / "base.sltrace", folder / f"{name}.sltrace", options.fail_above))

    passed = sum(report["passed"] for report in same)
    print(f"Unchanged: {passed} of {len(same)} pass at --fail-above {options.fail_above:g}")
    frames = [report["changes"][0] for report in same if report["changes"][0]["change_percent"] is not None]
    if frames:
        print(f"  Frame time moved by {statistics.median(abs(frame['change_percent']) for frame in frames):.1f}% "
              f"in the median pair, and by {max(abs(frame['change_percent']) for frame in frames):.1f}% at most")
    for report in same:
        if not report["passed"]:
            print(f"  Failed: {', '.join(report['regressions'] + report['missing'])}")
    caught = sum(SLOWED_PASS in report["regressions"] for report in slowed)
    if slowed:
        print(f"{options.slower_by}% more work in one pass: {caught} of {len(slowed)} fail and name it")
    return bool(passed >= TARGET_SHARE * len(same) and caught >= TARGET_SHARE * len(slowed))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build-dir", type=Path, default=Path("build"))
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--frames", type=int, default=300)
    parser.add_argument("--fail-above", type=float, default=5, metavar="PERCENT")
    parser.add_argument("--slower-by", type=int, default=50, metavar="PERCENT")
    parser.add_argument("program", nargs="*", metavar="PROGRAM", help="after --, a program that ends by itself")
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as folder:
            return 0 if measure(options, Path(folder)) else 1
    except (OSError, RuntimeError) as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
