"""What Sightline promises to cost, and whether a benchmark bears it out."""

from collections.abc import Callable

from measure import Run
from results import Flood, Series, number, table
from setups import BUILT_IN

LOSSLESS_CALLS_PER_SECOND = 5_000_000
# How much dearer a call may become with more threads and still count as flat.
FLAT = 1.25
# How far bare rounds may lie apart before timings prove nothing.
STEADY = 1.25


def at_most(title: str, measured: float | None, limit: float | None, exemption: str = "") -> list[str]:
    verdict = "n/a" if measured is None or limit is None else exemption or ("met" if measured <= limit else "MISSED")
    return [title, number(limit, 2), number(measured, 2), verdict]


def quotient(dividend: float | None, divisor: float | None) -> float | None:
    return None if dividend is None or divisor is None or divisor <= 0 else dividend / divisor


def largest(values: list[float | None]) -> float | None:
    return max((value for value in values if value is not None), default=None)


def unsteady(bare: Series, figure: Callable[[Run], float]) -> str:
    values = [figure(run) for run in bare.runs]
    return "n/a: the machine is too noisy" if values and max(values) > STEADY * min(values) else ""


def lossless(floods: list[Flood]) -> list[str]:
    fast = [flood for flood in floods if (flood.million_draws_per_second() or 0) * 1e6 >= LOSSLESS_CALLS_PER_SECOND]
    lost = largest([flood.trace.lost_events() for flood in floods])
    verdict = "n/a" if lost is None else "MISSED" if lost else "met" if fast else "n/a: the pace was not reached"
    return [f"Events lost at {LOSSLESS_CALLS_PER_SECOND:,} timed calls a second", "0", number(lost), verdict]


def targets_table(measured: list[Series], floods: list[Flood], software: bool) -> str:
    series = {setup.key: Series(setup) for setup in BUILT_IN} | {item.setup.key: item for item in measured}
    bare, live, trace, draw = (series[key] for key in ("bare", "live", "trace", "draw"))
    needs_gpu = "n/a: applies to a real GPU" if software else unsteady(bare, lambda run: run.frame_ms)
    needs_lavapipe = unsteady(bare, lambda run: run.cpu_ns_per_call) if software else "n/a: applies to lavapipe"

    def added_ns(key: str) -> float | None:
        return series[key].added(bare, lambda run: run.cpu_ns_per_call)

    growth = None
    flood_noise = max((unsteady(flood.bare, lambda run: run.cpu_ns_per_call) for flood in floods), default="")
    if len(floods) > 1:
        growth = quotient(largest([flood.added_cpu_ns() for flood in floods[1:]]), floods[0].added_cpu_ns())
    memory = largest([item.added(bare, lambda run: run.peak_mib) for item in (live, trace, draw)])
    return table(["Target", "At most", "Measured", "Verdict"], [
        at_most("Live metrics and flight recorder: frame time against bare", live.ratio(bare), 1.10, needs_gpu),
        at_most("Trace: frame time against bare", trace.ratio(bare), 1.6, needs_gpu),
        at_most("Draw detail: frame time against own timestamps", draw.ratio(series["timestamps"]), 1, needs_gpu),
        at_most("Trace: added CPU time per call against GFXReconstruct's",
                quotient(added_ns("trace"), added_ns("gfxreconstruct")), 0.1, needs_lavapipe),
        at_most("Bytes per slice", largest([trace.bytes_per_slice(), draw.bytes_per_slice()]), 8),
        lossless(floods),
        at_most("Added CPU time per call: the worst thread count against the fewest", growth, FLAT, flood_noise),
        at_most("Peak MiB added, the driver's share included", memory, 64),
    ])
