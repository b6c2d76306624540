"""Figures out of runs, and Markdown out of figures. None stands for what was not measured."""

from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import median

from measure import Run
from setups import Setup

Figure = Callable[[Run], float | None]


@dataclass
class Series:
    """One set-up's runs, one for each round. It has none if it has a problem."""

    setup: Setup
    runs: list[Run] = field(default_factory=list)
    problem: str = ""
    failed: bool = False

    def typical(self, figure: Figure) -> float | None:
        values = [value for run in self.runs if (value := figure(run)) is not None]
        return median(values) if values else None

    def ratios(self, base: "Series") -> list[float]:
        """Frame times against those of the same round, which cancels a machine's slow drift."""
        return [run.frame_ms / other.frame_ms for run, other in zip(self.runs, base.runs)]

    def ratio(self, base: "Series") -> float | None:
        return median(self.ratios(base)) if self.ratios(base) else None

    def added(self, base: "Series", figure: Callable[[Run], float]) -> float | None:
        differences = [figure(run) - figure(other) for run, other in zip(self.runs, base.runs)]
        return median(differences) if differences else None

    def lost_events(self) -> int | None:
        counts = [run.lost_events for run in self.runs if run.lost_events is not None]
        return sum(counts) if counts else None

    def bytes_per_slice(self) -> float | None:
        return self.typical(lambda run: run.file_bytes / run.slices if run.slices else None)


@dataclass
class Flood:
    """Recording alone, on some number of threads."""

    threads: int
    bare: Series
    trace: Series

    def added_cpu_ns(self) -> float | None:
        return self.trace.added(self.bare, lambda run: run.cpu_ns_per_call)

    def million_draws_per_second(self) -> float | None:
        return self.trace.typical(lambda run: run.draws_per_second / 1e6)


def number(value: float | None, decimals: int = 0) -> str:
    return "n/a" if value is None else f"{value:,.{decimals}f}"


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def overhead_table(everything: list[Series], bare: Series) -> str:
    def row(series: Series) -> list[str]:
        ratios = series.ratios(bare)
        spread = f" ({min(ratios):.2f}–{max(ratios):.2f})" if len(ratios) > 1 and series is not bare else ""
        return [
            series.setup.title,
            number(series.typical(lambda run: run.ns_per_call), 1),
            number(series.typical(lambda run: run.frame_ms), 3),
            number(series.ratio(bare), 2) + spread,
            number(series.typical(lambda run: run.file_bytes / run.draws if run.file_bytes else None), 1),
            number(series.bytes_per_slice(), 1),
            number(series.lost_events()),
            number(series.added(bare, lambda run: run.peak_mib), 1),
        ]

    header = ["Set-up", "ns per call", "Frame, ms", "Against bare (range)", "Bytes per draw", "Bytes per slice",
              "Lost events", "Peak MiB added"]
    return table(header, [row(series) for series in everything])


def flood_table(floods: list[Flood]) -> str:
    header = ["Threads", "Bare, ns per call", "Trace, ns per call", "Added ns", "Added ns of thread CPU time",
              "Million timed calls a second", "Lost events"]
    return table(header, [
        [
            str(flood.threads),
            number(flood.bare.typical(lambda run: run.ns_per_call), 1),
            number(flood.trace.typical(lambda run: run.ns_per_call), 1),
            number(flood.trace.added(flood.bare, lambda run: run.ns_per_call), 1),
            number(flood.added_cpu_ns(), 1),
            number(flood.million_draws_per_second(), 2),
            number(flood.trace.lost_events()),
        ]
        for flood in floods
    ])
