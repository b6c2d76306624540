"""The ways to run the workload, and how each layer is put on the loader's path."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path

SIGHTLINE = "VK_LAYER_SIGHTLINE_profiler_unified"
SYSTEM_LAYER_DIRECTORIES = [
    Path(prefix, "vulkan", f"{kind}_layer.d")
    for prefix in ("/etc", "/usr/local/share", "/usr/share")
    for kind in ("explicit", "implicit")
]


class Absent(Exception):
    """A set-up needs a layer that this machine lacks."""


@dataclass
class Setup:
    key: str
    title: str
    layer: str = ""
    # Paths are relative to the run's own working directory.
    variables: dict[str, str] = field(default_factory=dict)
    arguments: list[str] = field(default_factory=list)
    subscribes: bool = False
    # The fewest slices for each draw in a complete Sightline capture.
    slices_per_draw: int = 0


CAPTURE = "capture.sltrace"
BARE = Setup("bare", "Bare")
TRACE = Setup("trace", "Sightline, trace", SIGHTLINE, {"SIGHTLINE_OUTPUT": CAPTURE}, slices_per_draw=1)
BUILT_IN = [
    BARE,
    Setup("timestamps", "Own timestamp after each draw", arguments=["--own-timestamps"]),
    Setup("live", "Sightline, live metrics and flight recorder", SIGHTLINE, {"SIGHTLINE_TRIGGER": "hitch && draws < 0"},
          subscribes=True),
    Setup("metrics", "Sightline, live metrics alone", SIGHTLINE, {"SIGHTLINE_FLIGHT_SECONDS": "0"}, subscribes=True),
    TRACE,
    Setup("draw", "Sightline, draw detail", SIGHTLINE, {"SIGHTLINE_OUTPUT": CAPTURE, "SIGHTLINE_DETAIL": "draw"},
          slices_per_draw=2),
    Setup("mangohud", "MangoHud", "VK_LAYER_MANGOHUD_overlay", {"MANGOHUD": "1"}),
    Setup("mesa", "Mesa overlay", "VK_LAYER_MESA_overlay"),
    Setup("gfxreconstruct", "GFXReconstruct", "VK_LAYER_LUNARG_gfxreconstruct",
          {"GFXRECON_CAPTURE_FILE": "capture.gfxr"}),
]


def parse_layer(text: str) -> Setup:
    """Reads NAME[,VARIABLE=VALUE...]."""
    name, *assignments = text.split(",")
    if not name or not all("=" in assignment for assignment in assignments):
        raise ValueError(text)
    return Setup(text, " ".join([name, *assignments]), name, dict(item.split("=", 1) for item in assignments))


def environment_without_layers() -> dict[str, str]:
    """Keeps the user's choice of driver."""
    prefixes = ("SIGHTLINE_", "VKPROF_", "MANGOHUD", "GFXRECON_", "VK_INSTANCE_LAYERS", "VK_LOADER_LAYERS_")
    return {name: value for name, value in os.environ.items() if not name.startswith(prefixes)}


def stage_manifest(layer_name: str, search: list[Path], destination: Path) -> str:
    """Copies the layer's manifest as that of an explicit layer, and returns its library's file name.

    A library that lies beside the manifest is preferred, so that an installed layer can be copied to
    another machine as two files.
    """
    for path in (path for directory in search for path in sorted(directory.glob("*.json"))):
        try:
            manifest = json.loads(path.read_text(encoding="utf-8"))
        except (OSError, ValueError):
            continue
        layer = manifest.get("layer", {}) if isinstance(manifest, dict) else {}
        if layer.get("name") != layer_name or "library_path" not in layer:
            continue
        library = Path(layer["library_path"])
        if (path.parent / library.name).exists():
            library = (path.parent / library.name).resolve()
        elif "/" in layer["library_path"]:
            library = path.parent.resolve() / library
        layer["library_path"] = str(library)
        layer.pop("enable_environment", None)
        layer.pop("disable_environment", None)
        (destination / path.name).write_text(json.dumps(manifest), encoding="utf-8")
        return library.name
    raise Absent(f"no manifest names {layer_name}; install it, or give --layer-dir")
