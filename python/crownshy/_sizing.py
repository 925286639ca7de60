"""A species from a table of organ sizes and angles by rank."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from ._command import run_command
from ._inputs import Inputs, Table
from ._plots import Plot
from ._scene import Scene
from ._studies import Study
from ._tables import with_types
from ._values import File, flags, picks


@dataclass(frozen=True)
class Sizing(Study):
    """`scene` sows the new species. `sizes` and `plot` set it beside the table, and `errors` has each column's RMSE."""

    scene: Scene = field(repr=False)
    sizes: pd.DataFrame = field(repr=False)
    errors: pd.DataFrame = field(repr=False)
    plot: Plot = field(repr=False)

    @property
    def species(self) -> Path:
        """The file of the new species."""
        return self.folder / "species.ron"


def species_from_table(
    base: Scene | File,
    table: Table,
    *,
    out: File,
    only: Mapping[str, object] | None = None,
    plants: int | None = None,
    threads: int | None = None,
) -> Sizing:
    """Makes a species whose main stem grows to a table's sizes and angles, as `crownshy species-from-table` does.

    `base` is a built-in species, a species file, or the scene in which the measured plants grew.
    Warnings name the columns that were not used or not reached.
    """
    inputs, folder = Inputs.kept_in(out), Path(out).absolute()
    arguments = flags(out=os.fspath(out), plants=plants, threads=threads) + [f"--only={pick}" for pick in picks(only)]
    run_command(["species-from-table", *arguments, "--", inputs.scene(base), inputs.table(table, "organs")])
    return Sizing(
        folder,
        Scene(folder / "scene.ron"),
        with_types((folder / "sizes.csv").read_bytes(), variable=str, rank=int, samples=int),
        with_types((folder / "errors.csv").read_bytes(), variable=str, column=str, used=bool).set_index("variable"),
        Plot((folder / "sizes.svg").read_text(encoding="utf-8")),
    )
