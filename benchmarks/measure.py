"""Runs the workload once, and makes sure that the set-up really was at work."""

import json
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from live_client import LiveClient
from setups import CAPTURE, SYSTEM_LAYER_DIRECTORIES, Setup, environment_without_layers, stage_manifest

LONGEST_RUN_SECONDS = 900
PATIENCE_SECONDS = 30


class Failed(Exception):
    """A run gave no figures that can be trusted."""


@dataclass
class Run:
    device: str
    driver: str
    software: bool
    frame_ms: float
    ns_per_call: float
    cpu_ns_per_call: float
    draws_per_second: float
    draws: int
    peak_mib: float = 0
    file_bytes: int = 0
    slices: int | None = None
    lost_events: int | None = None


def wait_until(condition: Callable[[], bool], complaint: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise Failed(complaint)
        time.sleep(0.01)


def subscribe(runtime: Path) -> LiveClient:
    wait_until(lambda: any(runtime.glob("*.sock")), "the layer opened no socket")
    client = LiveClient(next(runtime.glob("*.sock")))
    wait_until(client.was_greeted, "the layer did not answer on its socket")
    return client


class Workload:
    """The running program, paused before its first frame and after its last."""

    def __init__(self, command: list[str], environment: dict[str, str], directory: Path) -> None:
        self._process = subprocess.Popen(
            [*command, "--pause"], env=environment, cwd=directory, text=True, errors="replace", bufsize=1,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self._watchdog = threading.Timer(LONGEST_RUN_SECONDS, self._process.kill)
        self._watchdog.start()

    def read_line(self, prefix: str) -> str:
        """Skips what layers print."""
        assert self._process.stdout
        last = ""
        for line in self._process.stdout:
            if line.startswith(prefix):
                return line
            last = line.strip()
        raise Failed(f"the workload ended with status {self._process.wait()}: {last}")

    def has_loaded(self, library: str) -> bool:
        return f"/{library}" in Path(f"/proc/{self._process.pid}/maps").read_text(errors="replace")

    def resume(self) -> None:
        print(file=self._process.stdin)

    def finish(self) -> float:
        """Returns its peak resident memory in MiB."""
        assert self._process.stdout
        self.resume()
        self._process.stdout.read()
        _, status, usage = os.wait4(self._process.pid, 0)
        self._process.returncode = os.waitstatus_to_exitcode(status)
        if self._process.returncode != 0:
            raise Failed(f"the workload ended with status {self._process.returncode} after its last frame")
        return float(usage.ru_maxrss) / 1024

    def close(self) -> None:
        self._watchdog.cancel()
        self._process.kill()
        self._process.wait()


@dataclass
class Bench:
    build: Path
    layer_directories: list[Path]

    @property
    def workload(self) -> Path:
        return self.build / "testing/overhead-workload"

    def measure(self, setup: Setup, arguments: list[str]) -> Run:
        # The layer's pool is in memory when people use it, so it is here.
        memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
        with tempfile.TemporaryDirectory() as output, tempfile.TemporaryDirectory(dir=memory) as runtime:
            run = self._run(setup, arguments, Path(output), Path(runtime))
            run.file_bytes = sum(path.stat().st_size for path in Path(output).rglob("*") if path.is_file())
            if setup.slices_per_draw:
                self._inspect_capture(setup, Path(output), Path(runtime), run)
            return run

    def _run(self, setup: Setup, arguments: list[str], output: Path, runtime: Path) -> Run:
        environment = environment_without_layers() | {"SIGHTLINE_RUNTIME_DIR": str(runtime)}
        library = ""
        if setup.layer:
            own = self.build / "share/vulkan/explicit_layer.d"
            library = stage_manifest(setup.layer, [own, *self.layer_directories, *SYSTEM_LAYER_DIRECTORIES], runtime)
            environment |= {"VK_LAYER_PATH": str(runtime), "VK_INSTANCE_LAYERS": setup.layer}
        workload = Workload([str(self.workload), *arguments, *setup.arguments], environment | setup.variables, output)
        try:
            workload.read_line("ready")
            if library and not workload.has_loaded(library):
                raise Failed(f"the loader did not load {library}; VK_LOADER_DEBUG=error tells why")
            client = subscribe(runtime) if setup.subscribes else None
            workload.resume()
            run = Run(**json.loads(workload.read_line('{"device"')))
            if client:
                wait_until(client.got_pass_times, "no pass times arrived over the socket")
            run.peak_mib = workload.finish()
            return run
        finally:
            workload.close()

    def _inspect_capture(self, setup: Setup, output: Path, runtime: Path, run: Run) -> None:
        if not (output / CAPTURE).exists():
            raise Failed("the layer wrote no capture")
        tool = self.build / "bin/sightline"
        if not tool.exists():
            return
        answer = subprocess.run(
            [str(tool), "report", str(output / CAPTURE), "--json"], capture_output=True, text=True, check=False,
            env=environment_without_layers() | {"SIGHTLINE_RUNTIME_DIR": str(runtime)})
        if answer.returncode != 0:
            raise Failed(f"sightline report failed: {answer.stderr.strip()}")
        report = json.loads(answer.stdout)
        run.slices, run.lost_events = report["slices"], report["lost_events"]
        if report["lost_events"] == 0 and report["slices"] < run.draws * setup.slices_per_draw:
            raise Failed(f"the capture has {run.slices} slices for {run.draws} draws, yet counts no loss")
