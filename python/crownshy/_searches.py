"""Searches over ranges of parameters: for the best plant type, and for the best fit to trials."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from . import _core
from ._command import run_command
from ._inputs import Inputs, Table, Years
from ._scene import Scene
from ._studies import Study
from ._tables import from_results, with_types
from ._values import File, flags, picks, ron

# Each dotted path with its least and greatest value. One that ends in * takes factors of the present value.
Ranges = Mapping[str, tuple[float, float]]


@dataclass(frozen=True)
class Design(Study):
    """`winner` is the scene with the best values, `finding` tells of its test, and `results` has each run."""

    finding: str
    winner: Scene = field(repr=False)
    results: pd.DataFrame = field(repr=False)


@dataclass(frozen=True)
class Calibration(Study):
    """`parameters` has each fitted value with its interval, and `samples` are cases for a sweep."""

    finding: str
    parameters: pd.DataFrame = field(repr=False)
    samples: pd.DataFrame = field(repr=False)
    errors: pd.DataFrame = field(repr=False)
    results: pd.DataFrame = field(repr=False)

    @property
    def species(self) -> Path:
        """The file of the best fit."""
        return self.folder / "species.ron"

    def fitted(self, scene: Scene) -> Scene:
        """A copy of a scene whose first planting is the best fit, and whose soil has any values that were fitted."""
        changes: dict[str, object] = {"plantings.0.species": self.species, "plantings.0.parameters": {}}
        for name, value in self.parameters["fitted"].items():
            path = str(name).removesuffix("*")
            if path.startswith("soil."):
                changes[path] = value if path == name else value * scene.get(path)
        scene = scene.copy()
        scene.update(changes)
        return scene


def _ranges(ranges: Ranges) -> list[str]:
    for path, ends in ranges.items():
        if isinstance(ends, str) or not isinstance(ends, Iterable) or len(ends) != 2:
            raise _core.Error(f"{path}: a range is its two ends, such as (400, 700)")
    return [f"--range={path}={ron(low)}..{ron(high)}" for path, (low, high) in ranges.items()]


def _results(out: File) -> pd.DataFrame:
    return from_results(Path(out, "results.csv").read_bytes(), False, lambda name: name in ("phase", "trial"))


def design(
    scene: Scene | File,
    ranges: Ranges,
    *,
    out: File,
    maximise: str | None = None,
    minimise: str | None = None,
    at_most: Mapping[str, float] | None = None,
    at_least: Mapping[str, float] | None = None,
    years: Years | None = None,
    test_years: Years | None = None,
    budget: int | None = None,
    replicates: int | None = None,
    test_replicates: int | None = None,
    threads: int | None = None,
) -> Design:
    """Searches `ranges` for the best plant type within `budget` runs, and tests it, as `crownshy design` does.

    The goal and the limits are numbers of a run's summary. Without a goal it is the yield.
    """
    inputs = Inputs.kept_in(out)
    arguments = _ranges(ranges) + flags(
        out=os.fspath(out),
        maximise=maximise,
        minimise=minimise,
        budget=budget,
        replicates=replicates,
        test_replicates=test_replicates,
        threads=threads,
    )
    for flag, limits in (("at-most", at_most), ("at-least", at_least)):
        arguments += [f"--{flag}={output}={ron(value)}" for output, value in (limits or {}).items()]
    arguments += inputs.years("year", years) + inputs.years("test-year", test_years)
    finding = run_command(["design", *arguments, "--", inputs.scene(scene)])
    return Design(Path(out).absolute(), finding.strip(), Scene(Path(out, "winner.ron")), _results(out))


def calibrate(
    trials: Iterable[tuple[Scene | File, Table]],
    ranges: Ranges,
    *,
    out: File,
    only: Mapping[str, object] | Sequence[Mapping[str, object] | None] | None = None,
    leave_out: bool | Sequence[str] = False,
    samples: int | None = None,
    budget: int | None = None,
    replicates: int | None = None,
    test_replicates: int | None = None,
    threads: int | None = None,
) -> Calibration:
    """Fits a species' parameters to trials, each a scene and its observations, as `crownshy calibrate` does.

    `only` picks rows by their cells, for all trials or, as a list, for each. `leave_out` also fits without each trial
    in turn or, as a name for each trial, without each experiment.
    """
    inputs, arguments = Inputs.kept_in(out), _ranges(ranges)
    for number, trial in enumerate(trials, start=1):
        if not isinstance(trial, tuple | list) or len(trial) != 2:
            raise _core.Error("trials: give a list of pairs, as in [(scene, observations)]")
        paths = inputs.scene(trial[0], f"trial-{number}"), inputs.table(trial[1], f"observations-{number}")
        arguments += ["--trial", *(os.path.join(os.curdir, path) if path.startswith("-") else path for path in paths)]
    if only is None or isinstance(only, Mapping):
        arguments += [f"--only={pick}" for pick in picks(only)]
    else:
        arguments += [f"--only={number}:{pick}" for number, own in enumerate(only, start=1) for pick in picks(own)]
    arguments += ["--leave-out"] if leave_out is True else flags(leave_out=leave_out or None)
    arguments += flags(
        out=os.fspath(out),
        samples=samples,
        budget=budget,
        replicates=replicates,
        test_replicates=test_replicates,
        threads=threads,
    )
    finding = run_command(["calibrate", *arguments])
    return Calibration(
        Path(out).absolute(),
        finding.strip(),
        with_types(Path(out, "parameters.csv").read_bytes(), parameter=str, remark=str).set_index("parameter"),
        with_types(Path(out, "samples.csv").read_bytes()),
        with_types(Path(out, "errors.csv").read_bytes(), trial=str, variable=str, samples=int),
        _results(out),
    )
