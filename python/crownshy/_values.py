"""Python's values as the program's text: RON and flags."""

import datetime
import hashlib
import os
from collections.abc import Iterable, Mapping
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from . import _core
from ._tables import to_csv

File = str | os.PathLike[str]


class Choice(dict[str, Any]):
    """One of a field's options, with its own fields: `Choice("Rows", rows=2, per_row=5)` is `Rows(rows: 2, ...)`."""

    def __init__(self, name: str, fields: Mapping[str, object] | None = None, /, **more: object):
        super().__init__(fields or {}, **more)
        self.name = name

    def copy(self) -> "Choice":
        """With the same name."""
        return Choice(self.name, self)

    def __or__(self, fields: Mapping[str, object]) -> "Choice":  # type: ignore[override]
        return Choice(self.name, {**self, **fields})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Choice) and self.name == other.name and super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __repr__(self) -> str:
        return f"Choice({', '.join([repr(self.name), *(f'{name}={item!r}' for name, item in self.items())])})"


def _file(path: str, field: str) -> str:
    """The RON that makes a field read a file."""
    name = _core.ron_text(path)
    if field == "weather":
        return f"File({name})"
    if field == "schedules":
        return f"[(file: {name})]"
    return f"(file: {name})" if field == "soil" or field.rpartition(".")[0] == "schedules" else name


def _held(table: pd.DataFrame, field: str, tables: dict[str, bytes]) -> str:
    """Puts it among `tables`, and returns its name there."""
    owner, *rest = field.split(".")
    if owner not in ("weather", "soil", "schedules", "observations") or not all(
        step == "file" or step.isdigit() for step in rest
    ):
        raise _core.Error(f"{field}: only `weather`, `soil`, `schedules` and `observations` can be tables")
    content = to_csv(table)
    # A scene may hold several schedules.
    name = f"schedule {hashlib.sha256(content).hexdigest()[:8]}" if owner == "schedules" else owner
    tables[f"{name} table.csv"] = content
    return f"{name} table.csv"


def ron(value: object, field: str = "", tables: dict[str, bytes] | None = None) -> str:
    """A dict is a group of fields, a list a list and a tuple a tuple. Text is read as `--set` reads it.

    `field` is the value's dotted path. A data frame becomes the name of a file, which `tables` gains.
    """

    def parts(items: Iterable[object]) -> str:
        return ", ".join(ron(item, f"{field}.{index}", tables) for index, item in enumerate(items))

    match value:
        case None:
            return "None"
        case bool() | np.bool_():
            return "true" if value else "false"
        case Real():
            # A table or a sampler hands whole numbers over as floats.
            return str(value).removesuffix(".0")
        case str():
            return _core.ron_value(value)
        case datetime.date() | np.datetime64():
            return _core.ron_text(str(value)[:10])
        case os.PathLike():
            return _file(str(Path(value).absolute()), field)
        case pd.DataFrame() if tables is not None:
            return _file(_held(value, field, tables), field)
        case Mapping():
            fields = (f"{name}: {ron(item, f'{field}.{name}'.lstrip('.'), tables)}" for name, item in value.items())
            return f"{value.name if isinstance(value, Choice) else ''}({', '.join(fields)})"
        case tuple():
            return f"({parts(value)})"
        case np.ndarray() if value.ndim == 2:
            return ron([tuple(row) for row in value])
        case list() | range() | np.ndarray() | pd.Series():
            return f"[{parts(value)}]"
    raise _core.Error(f"{field or 'value'}: a {type(value).__name__} cannot stand in a scene")


def listed(value: object) -> str:
    """Several numbers, with commas between them."""
    return ",".join(map(ron, value)) if isinstance(value, Iterable) and not isinstance(value, str) else str(value)


def flags(**options: object) -> list[str]:
    """The flags of the same names. One that is None keeps its default."""
    return [f"--{name.replace('_', '-')}={listed(value)}" for name, value in options.items() if value is not None]


def picks(only: Mapping[str, object] | None) -> list[str]:
    """`COLUMN=VALUE` for each value. A list of values pools their rows."""
    return [
        f"{column}={value}"
        for column, values in (only or {}).items()
        for value in (values if isinstance(values, list | tuple | set) else [values])
    ]
