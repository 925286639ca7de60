"""Sweeps, and what all studies share."""

import contextlib
import html
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from . import _core
from ._command import run_command
from ._inputs import Inputs, Table, Years
from ._scene import Scene
from ._tables import from_csv, from_results, to_csv
from ._values import File, flags, ron


@dataclass(frozen=True)
class Study:
    """A folder of results. A notebook shows its `report.html`."""

    folder: Path

    def _repr_html_(self) -> str:
        page = html.escape((self.folder / "report.html").read_text(encoding="utf-8"))
        return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:40em;border:0;background:white"></iframe>'


@dataclass(frozen=True)
class Sweep(Study):
    """`results` has a row for each run. `folder` also holds `report.html`."""

    results: pd.DataFrame = field(repr=False)
    _seasons: pd.DataFrame = field(repr=False)

    def seasons(self) -> pd.DataFrame:
        """A row for each crop of each run, beside the columns that tell the runs apart."""
        return self._seasons.copy()

    def daily(self) -> pd.DataFrame:
        """Every run's daily table, if they were kept, beside the columns that tell the runs apart."""
        runs = self.results[self.results["error"].isna()]
        paths = {run: self.folder / "daily" / f"{run}.csv" for run in runs["run"]}
        if not paths or not all(path.is_file() for path in paths.values()):
            raise _core.Error(f"{self.folder}: there are no daily tables; sweep with keep_daily=True")
        days = pd.concat(from_csv(path.read_bytes(), "daily").assign(run=run) for run, path in paths.items())
        labels = list(runs.columns[: list(runs.columns).index("random_seed") + 1])
        return runs[[*labels, "run"]].merge(days, on="run")


def sweep(
    scene: Scene | File,
    vary: Mapping[str, Iterable[object]] | None = None,
    *,
    out: File,
    cases: Table | None = None,
    years: Years | None = None,
    weather: Table | None = None,
    below: Iterable[float] | None = None,
    replicates: int = 3,
    keep_daily: bool = False,
    threads: int | None = None,
) -> Sweep:
    """Grows every combination of the values in `vary`, the rows of `cases` and the `years`, on all cores.

    Keys and columns are dotted paths, and one that ends in * takes factors of the present value.
    None or NaN leaves the scene's own value, but in `vary` it is None itself for a field that may be None.
    `weather` need cover only the `years`, and the report has the chance of a yield `below` each of those given.
    Runs that `out` already holds are not repeated, so a sweep goes on after Ctrl-C.
    """
    with Inputs.passing() as inputs:
        source = inputs.scene(scene)
        base = _Base(Path(source))
        if isinstance(cases, pd.DataFrame):
            cases = inputs.file("cases.csv", _cases_csv(cases))
        arguments = flags(
            out=os.fspath(out),
            cases=cases and os.fspath(cases),
            weather=None if weather is None else inputs.table(weather, "weather"),
            below=below,
            replicates=replicates,
            threads=threads,
        )
        for path, values in (vary or {}).items():
            levels = (base.control(path) if _is_missing(value) else ron(value, path) for value in values)
            arguments.append(f"--vary={path}={','.join(levels)}")
        arguments += inputs.years("year", years) + (["--keep-daily"] if keep_daily else [])
        run_command(["sweep", *arguments, "--", source])

    def read(table: str) -> pd.DataFrame:
        rows = from_results(Path(out, f"{table}.csv").read_bytes(), cases is not None, base.holds_text, table)
        return rows if years is None else rows.astype({"year": "int64"})

    return Sweep(Path(out).absolute(), read("results"), read("seasons"))


class _Base:
    """The scene that a sweep varies. It need not be valid alone, as when its weather is what varies."""

    def __init__(self, path: Path):
        self._scene = None
        with contextlib.suppress(_core.Error):
            self._scene = _core.Scene.load(path, [])

    def holds_text(self, column: str) -> bool:
        """So does a column that is no path, but names the cases."""
        if self._scene is None:
            return False
        value = self._scene.value(column)
        return column.isalpha() if value is None else value.startswith('"')

    def control(self, path: str) -> str:
        """What a missing value stands for."""
        if path.endswith("*"):
            return "1"
        if self._scene is not None:
            try:
                self._scene.edited([(path, "None")], {})
            except _core.Error:
                return self._scene.value(path) or "None"
        return "None"


def _is_missing(value: object) -> bool:
    return (
        value is None or value is pd.NA or value is pd.NaT or isinstance(value, float | np.floating) and np.isnan(value)
    )


def _cases_csv(cases: pd.DataFrame) -> bytes:
    def cell(value: object) -> object:
        if isinstance(value, os.PathLike):
            return Path(value).absolute()
        return ron(value) if isinstance(value, Mapping | list | tuple | np.ndarray) else value

    table = cases.apply(lambda column: column.map(cell) if column.dtype == object else column)
    # With a note in each row, a control is no blank line.
    table.insert(len(table.columns), "note", range(2, len(table) + 2), allow_duplicates=True)
    return to_csv(table)
