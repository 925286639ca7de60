"""Tables to and from CSV. A column's type goes by its name, and never by the values that it happens to hold."""

import csv
import io
import re
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from . import _core

_CELLS: dict[str, type] = {"Flag": bool, "Whole": int, "Real": float, "Text": str, "Pair": list}
_TYPES = {file.split(".")[0]: {name: _CELLS[cell] for name, cell, _, _ in own} for file, own in _core.COLUMNS}
_DTYPES = {float: "float64", int: "int64", bool: "bool", str: "str"}
# A leading zero makes a name, such as the maturity group 00.
_NUMBER = re.compile(r"[+-]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][+-]?\d+)?")
# What keeps a spreadsheet from running a name as a formula.
_GUARD = re.compile(r"^'(?=\s*[=+@-])")


def columns() -> pd.DataFrame:
    """Every column of a run's tables and every key of its summary: `file`, `name`, `unit` and `meaning`."""
    rows = [(file, name, unit, meaning) for file, own in _core.COLUMNS for name, _, unit, meaning in own]
    return pd.DataFrame(rows, columns=["file", "name", "unit", "meaning"])


def to_csv(table: pd.DataFrame) -> bytes:
    """An index counts as a column if it has a name or holds dates."""
    if isinstance(table.index, pd.DatetimeIndex) and table.index.name is None:
        table = table.rename_axis("date")
    return table.to_csv(index=any(name is not None for name in table.index.names)).encode()


def _rows(content: bytes) -> "csv.DictReader[str]":
    return csv.DictReader(io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline=""))


def _read(content: bytes, types: Mapping[str, type], otherwise: type) -> pd.DataFrame:
    """Only an empty cell is missing, so a case called NA keeps its name."""
    dtypes: Any = {name: _DTYPES[types.get(name, otherwise)] for name in _rows(content).fieldnames or []}
    return pd.read_csv(io.BytesIO(content), dtype=dtypes, keep_default_na=False, na_values=[""])


def from_csv(content: bytes, table: str) -> pd.DataFrame:
    """One of a run's tables, such as "daily"."""
    return _read(content, _TYPES[table], float)


def with_types(content: bytes, **types: type) -> pd.DataFrame:
    """A table of figures, but for the columns that are named."""
    return _read(content, types, float)


def first_row(daily: bytes) -> dict[str, Any]:
    """With None for a value that is missing."""
    types = _TYPES["daily"]
    return {name: types.get(name, float)(cell) if cell else None for name, cell in next(_rows(daily)).items()}


def from_results(
    content: bytes, has_cases: bool, holds_text: Callable[[str], bool], table: str = "results"
) -> pd.DataFrame:
    """A study's "results" or "seasons". Its first columns are the cases' names, if any, and the paths that vary."""
    names = list(_rows(content).fieldnames or [])
    figures = dict.fromkeys(_core.SUMMARY_NUMBERS, float) if table == "results" else _TYPES[table]
    own = {name: figures[name] for name in names[names.index("random_seed") :] if name in figures}
    results = _read(content, own | {"random_seed": int}, str)
    for place, name in enumerate(results.columns[: list(results.columns).index("random_seed")]):
        labels = results.iloc[:, place].map(lambda cell: _GUARD.sub("", cell), na_action="ignore")
        stated = labels[labels.notna() & (labels != "None")]
        if place == 0 and has_cases or holds_text(name):
            results[name] = labels
        elif all(_NUMBER.fullmatch(cell) for cell in stated):
            results[name] = stated.astype("float64")
        elif all(cell.lower() in ("true", "false") for cell in stated):
            results[name] = (stated.str.lower() == "true").astype("boolean")
        else:
            results[name] = labels
    return results
