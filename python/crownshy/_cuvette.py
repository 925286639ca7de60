"""One leaf, as in a gas-exchange cuvette."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from . import _core
from ._plots import Plot
from ._scene import Scene
from ._tables import with_types
from ._values import File, flags, ron


@dataclass(frozen=True)
class LeafCurves:
    """`table` has a row for each point, and its `curve` is light, co2 or temperature. A notebook shows `plot`."""

    table: pd.DataFrame = field(repr=False)
    plot: Plot

    def _repr_svg_(self) -> str:
        return self.plot.svg


def _leaf_of(
    species: Scene | File, parameters: Mapping[str, object] | None
) -> tuple[_core.Scene | Path, list[tuple[str, str]]]:
    changes = [(path, ron(value, path)) for path, value in (parameters or {}).items()]
    return species._core if isinstance(species, Scene) else Path(species), changes


def leaf(
    species: Scene | File,
    parameters: Mapping[str, object] | None = None,
    *,
    par: float | None = None,
    co2: float | None = None,
    air_c: float | None = None,
    rh: float | None = None,
    wind: float | None = None,
    leaf_c: float | None = None,
) -> dict[str, float]:
    """One leaf's assimilation, conductance, transpiration and temperature, as `crownshy leaf` finds them.

    `species` is a built-in one, a file or a scene, and `parameters` replace some of its own by their paths.
    `par` is in µmol/m²/s, `co2` in ppm, `rh` in percent and `wind` in m/s. `leaf_c` holds the leaf's temperature.
    """
    conditions = flags(par=par, co2=co2, air_c=air_c, rh=rh, wind=wind, leaf_c=leaf_c)
    return dict(json.loads(_core.leaf(*_leaf_of(species, parameters), conditions)))


def leaf_curves(
    species: Scene | File,
    parameters: Mapping[str, object] | None = None,
    *,
    par: float | None = None,
    co2: float | None = None,
    air_c: float | None = None,
    rh: float | None = None,
    wind: float | None = None,
    leaf_c: float | None = None,
) -> LeafCurves:
    """The same leaf's response to light, CO2 and temperature, each with the other conditions as given."""
    conditions = flags(par=par, co2=co2, air_c=air_c, rh=rh, wind=wind, leaf_c=leaf_c)
    table, svg = _core.leaf_curves(*_leaf_of(species, parameters), conditions)
    return LeafCurves(with_types(table.encode(), curve=str), Plot(svg))
