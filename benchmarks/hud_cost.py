#!/usr/bin/env python3
"""Measures the CPU time that the HUD adds to a frame, and prints a Markdown table.

A window is presented at about 60 FPS with the HUD off, hidden and full, in turns. Figures are medians of each
thread's own CPU time, less that of the driver's own present. It uses DISPLAY, or else starts Xvfb.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from x_display import display

MODES = ("off", "hidden", "full")
# The shim layer, below ours, prints it for each present.
DRIVER_PRESENT = "shim_driver_present_cpu_ns"


@dataclass
class Cost:
    """In microseconds a frame, and a second."""

    present: float
    service: float


def service_cpu_ns(pid: int) -> int:
    threads = Path(f"/proc/{pid}/task").iterdir()
    service = next(thread for thread in threads if (thread / "comm").read_text() == "sightline\n")
    return int((service / "schedstat").read_text().split()[0])


def totals(program: subprocess.Popen[str]) -> dict[str, int]:
    assert program.stdin and program.stdout
    program.stdin.write("t")
    program.stdin.flush()
    values = {DRIVER_PRESENT: 0}
    for line in program.stdout:
        name, number = line.split()
        values[name] = values.get(name, 0) + int(number)
        if name == "done":
            return {**values, "service_ns": service_cpu_ns(program.pid), "time_ns": time.monotonic_ns()}
    raise SystemExit("The window's program ended early.")


def measure(arguments: argparse.Namespace, display_name: str, size: str, mode: str) -> Cost:
    width, height = size.split("x")
    command = [arguments.build_dir / "testing/sightline-window", f"width={width}", f"height={height}", "keeps=1"]
    with tempfile.TemporaryDirectory() as scratch:
        environment = {
            **os.environ,
            "DISPLAY": display_name,
            "VK_LAYER_PATH": f"{arguments.build_dir}/share/vulkan/explicit_layer.d:{arguments.build_dir}/testing/shim",
            "VK_INSTANCE_LAYERS": "VK_LAYER_SIGHTLINE_profiler_unified:VK_LAYER_SIGHTLINE_test_shim",
            "SHIM_TIME_PRESENTS": "1",
            "SIGHTLINE_RUNTIME_DIR": scratch,
            "SIGHTLINE_HUD": mode,
        }
        with subprocess.Popen(
            [*command, "rest_us=15000"], env=environment, cwd=scratch, text=True, stdin=subprocess.PIPE,
            stdout=subprocess.PIPE
        ) as program:
            totals(program)
            time.sleep(arguments.warm_up)
            before = totals(program)
            time.sleep(arguments.seconds)
            after = totals(program)  # At least a frame later, since the program obeys once a frame.
    used = {name: value - before[name] for name, value in after.items()}
    above_driver_ns = used["present_cpu_ns"] - after[DRIVER_PRESENT]
    return Cost(above_driver_ns / 1e3 / used["frames"], used["service_ns"] * 1e6 / used["time_ns"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build-dir", type=lambda text: Path(text).resolve(), default="build")
    parser.add_argument("--sizes", default="500x500,1920x1080,3840x2160")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=4)
    parser.add_argument("--warm-up", type=float, default=8, help="the graphs are full after 8 seconds")
    arguments = parser.parse_args()
    print("| Window | HUD | In the present, µs a frame | Service thread, µs a frame at 60 FPS |\n|---|---|---|---|")
    with display() as name:
        for size in arguments.sizes.split(","):
            rounds = [{mode: measure(arguments, name, size, mode) for mode in MODES} for _ in range(arguments.rounds)]
            for mode in MODES:
                present = statistics.median(costs[mode].present for costs in rounds)
                service = statistics.median(costs[mode].service for costs in rounds) / 60
                print(f"| {size} | {mode} | {present:.1f} | {service:.1f} |", flush=True)


if __name__ == "__main__":
    main()
