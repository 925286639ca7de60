"""Light and crossings, for triangles from any source."""

import json
import os
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._command import run_command
from ._values import File, flags, ron


class Mesh(NamedTuple):
    """Vertices with y up, three of their indices for each triangle, and the organ of each triangle."""

    positions_m: NDArray[np.float32]
    triangles: NDArray[np.int32]
    organ_ids: NDArray[np.int32]


def light(
    positions: ArrayLike | File,
    triangles: ArrayLike | None = None,
    parts: ArrayLike | None = None,
    *,
    up: str | None = None,
    sun_elevation: float | None = None,
    sun_azimuth: float | None = None,
    period: tuple[float, float] | None = None,
    reflectance: float | None = None,
    transmittance: float | None = None,
    soil_reflectance: float | None = None,
    rays: int | None = None,
) -> dict[str, Any]:
    """Traces light through triangles, as `crownshy light` does: `light(*run.mesh(), sun_elevation=60)`.

    It returns the shares `absorbed`, `soil` and `escaped`. `absorbed_area` is the open ground that gets as much
    light as is absorbed, and `parts` has that for each number in `parts`, or else for each triangle.
    The path of an OBJ file may stand for the arrays. Its parts go by name, and `up="z"` stands it up.
    """
    options = flags(
        sun_elevation=sun_elevation,
        sun_azimuth=sun_azimuth,
        reflectance=reflectance,
        transmittance=transmittance,
        soil_reflectance=soil_reflectance,
        rays=rays,
    )
    if isinstance(positions, str | os.PathLike):
        budget = json.loads(run_command(["light", *options, *_of_file(positions, up, period)]))
        return {**budget, "parts": pd.Series({part["name"]: part["absorbed_area"] for part in budget["parts"]})}
    budget = json.loads(_core.light(*_packed(positions, triangles, parts), options + flags(up=up) + _tile(period)))
    return {**budget, "parts": pd.Series({int(part["name"]): part["absorbed_area"] for part in budget["parts"]})}


def check(
    positions: ArrayLike | File,
    triangles: ArrayLike | None = None,
    parts: ArrayLike | None = None,
    *,
    up: str | None = None,
    period: tuple[float, float] | None = None,
) -> list[tuple[Any, Any]]:
    """The pairs of `parts`, or else of triangles, that cross. Organs that overlap in a joint count too.

    For the path of an OBJ file they are the names of its parts, and the joints of a run's own export are known.
    """
    if isinstance(positions, str | os.PathLike):
        found = json.loads(run_command(["check", *_of_file(positions, up, period)], statuses=(0, 1)))
        return [(a, b) for a, b in found["pairs"]]
    pairs = _core.check(*_packed(positions, triangles, parts), flags(up=up) + _tile(period))
    return [(int(a), int(b)) for a, b in pairs]


def inspect(model: File, *, up: str | None = None) -> dict[str, Any]:
    """An OBJ file's numbers of `parts`, `triangles` and `materials`, its `area`, and the corners `min` and `max`."""
    return dict(json.loads(run_command(["inspect", *_of_file(model, up, None)])))


def _of_file(model: File, up: str | None, period: tuple[float, float] | None) -> list[str]:
    return ["--json", *flags(up=up), *_tile(period), "--", os.fspath(model)]


def _tile(period: tuple[float, float] | None) -> list[str]:
    return [] if period is None else ["--period", *map(ron, period)]


def _packed(positions: ArrayLike, triangles: ArrayLike | None, parts: ArrayLike | None) -> tuple[bytes, bytes]:
    points, corners = np.asarray(positions, "<f8"), np.asarray(triangles)
    if points.shape[1:] != (3,) or corners.shape[1:] != (3,) or corners.dtype.kind not in "iu" or not corners.size:
        raise _core.Error("mesh: give a row of three numbers for each vertex, and of three indices for each triangle")
    numbers = np.arange(len(corners)) if parts is None else np.asarray(parts)
    if numbers.shape != (len(corners),) or numbers.dtype.kind not in "iu":
        raise _core.Error("mesh: `parts` needs one whole number for each triangle")
    return points.tobytes(), np.column_stack([corners.astype("<i8"), numbers.astype("<i8")]).tobytes()
