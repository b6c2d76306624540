#!/usr/bin/env python3
"""Measures a stream's frame time against a trace's, and the layer's memory over an hour's worth of frames.

It uses DISPLAY, or else starts Xvfb. The hour is run as fast as it goes, in a small window, with the thumbnail
interval shortened to keep about one thumbnail for 60 frames. It ends with SIGKILL, and the capture is then opened.
"""

import argparse
import json
import os
import signal
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from x_display import display

LARGEST_RATIO = 1.05


class Runner:
    def __init__(self, build: Path, display_name: str, scratch: Path) -> None:
        self.build = build
        self.capture = scratch / "capture.sltrace"
        self.environment = {
            **os.environ,
            "DISPLAY": display_name,
            "VK_LAYER_PATH": f"{build}/share/vulkan/explicit_layer.d",
            "VK_INSTANCE_LAYERS": "VK_LAYER_SIGHTLINE_profiler_unified",
            "SIGHTLINE_RUNTIME_DIR": str(scratch),
            "SIGHTLINE_OUTPUT": str(self.capture),
        }

    def start(self, size: str, **settings: str) -> subprocess.Popen[str]:
        self.capture.unlink(missing_ok=True)
        width, height = size.split("x")
        command = [f"{self.build}/testing/sightline-window", f"width={width}", f"height={height}", "rest_us=0"]
        return subprocess.Popen(command, env={**self.environment, **settings}, text=True, stdin=subprocess.PIPE,
                                stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)

    def report(self) -> Any:
        command = [f"{self.build}/bin/sightline", "report", str(self.capture), "--json"]
        return json.loads(subprocess.run(command, env=self.environment, check=True, capture_output=True).stdout)

    def frame_ms(self, mode: str, size: str, seconds: float) -> float:
        """After the first thumbnail, for which a software driver compiles shaders."""
        with self.start(size, SIGHTLINE_MODE=mode) as program:
            while (first := frames_so_far(program)) < 5:
                pass
            start = time.monotonic()
            time.sleep(seconds)
            frames = frames_so_far(program) - first
            return 1000 * (time.monotonic() - start) / frames


def frames_so_far(program: subprocess.Popen[str]) -> int:
    assert program.stdin and program.stdout
    program.stdin.write("t")
    program.stdin.flush()
    frames = 0
    for line in program.stdout:
        name, number = line.split()
        frames = int(number) if name == "frames" else frames
        if name == "done":
            return frames
    raise SystemExit("The window's program ended early.")


def resident_mib(pid: int) -> float:
    """Without program files, and with the layer's pool."""
    fields = dict(line.split(":") for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return sum(int(fields[name].split()[0]) for name in ("RssAnon", "RssShmem")) / 1024


def compare_with_trace(runner: Runner, arguments: argparse.Namespace) -> None:
    print(f"| Window | Trace, ms | Stream, ms | Ratio (range; at most {LARGEST_RATIO}) |\n|---|---|---|---|")
    for size in arguments.sizes.split(","):
        rounds = []
        for index in range(arguments.rounds):
            order = ("trace", "stream") if index % 2 == 0 else ("stream", "trace")
            rounds.append({mode: runner.frame_ms(mode, size, arguments.seconds) for mode in order})
        ratios = [times["stream"] / times["trace"] for times in rounds]
        trace, stream = (statistics.median(times[mode] for times in rounds) for mode in ("trace", "stream"))
        print(f"| {size} | {trace:.2f} | {stream:.2f} | {statistics.median(ratios):.3f} "
              f"({min(ratios):.2f}–{max(ratios):.2f}) |", flush=True)


def run_an_hour(runner: Runner, frames: int) -> None:
    size = "320x180"
    interval = max(1, round(60 * runner.frame_ms("stream", size, 0.5)))
    print("\n| Frames | Resident MiB | File MiB |\n|---|---|---|")
    with runner.start(size, SIGHTLINE_MODE="stream", SIGHTLINE_THUMBNAIL_INTERVAL=str(interval)) as program:
        for tenth in (1, 2, 4, 6, 8, 10):
            while (done := frames_so_far(program)) < frames * tenth // 10:
                time.sleep(0.1)
            file_mib = runner.capture.stat().st_size / 2**20
            print(f"| {done:,} | {resident_mib(program.pid):.1f} | {file_mib:.1f} |", flush=True)
        program.send_signal(signal.SIGKILL)
    report = runner.report()
    print(f"\nAfter SIGKILL it has {report['frames']['count']:,} frames and {report['lost_events']} lost events.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build-dir", type=lambda text: Path(text).resolve(), default="build")
    parser.add_argument("--sizes", default="500x500,1920x1080")
    parser.add_argument("--rounds", type=int, default=5, help="against a trace; 0 leaves that out")
    parser.add_argument("--seconds", type=float, default=4)
    parser.add_argument("--frames", type=int, default=216_000, help="of the long stream; 0 leaves it out")
    arguments = parser.parse_args()
    with display() as name, tempfile.TemporaryDirectory() as scratch:
        runner = Runner(arguments.build_dir, name, Path(scratch))
        if arguments.rounds:
            compare_with_trace(runner, arguments)
        if arguments.frames:
            run_an_hour(runner, arguments.frames)


if __name__ == "__main__":
    main()
