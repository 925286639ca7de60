"""Rows of numbers from the compiled half as a dict of arrays, and back."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

Columns = dict[str, NDArray[Any]]
_KINDS = np.array(_core.KINDS)
_KIND_ORDER = np.argsort(_KINDS)


class Refused(Exception):
    """What is wrong with a function's result."""


def unpack(rule: str, numbers: bytearray) -> Columns:
    fields = _core.FIELDS[rule]
    table = np.frombuffer(numbers, "<f8").reshape(-1, len(fields)).T.copy()
    columns: Columns = {}
    for (name, kind, _), own in zip(fields, table, strict=True):
        match kind:
            case "Whole":
                columns[name] = own.astype(np.int64)
            case "Flag":
                columns[name] = own.astype(np.bool_)
            case "Kind":
                columns[name] = _KINDS[own.astype(np.intp)]
            case _:
                columns[name] = own
    return columns


def pack(rule: str, cases: Mapping[str, ArrayLike]) -> bytes:
    """A lone number stands for all cases."""
    columns = []
    for name, kind, _ in _core.FIELDS[rule]:
        if name not in cases and kind != "Optional":
            raise _core.Error(f"{rule}: the cases lack `{name}`")
        own = np.asarray(cases.get(name, np.nan))
        columns.append(_KIND_ORDER[np.searchsorted(_KINDS[_KIND_ORDER], own) % len(_KINDS)] if kind == "Kind" else own)
    try:
        (count,) = np.broadcast_shapes((1,), *{own.shape for own in columns})
        table = np.empty((count, len(columns)), "<f8")
        for index, own in enumerate(columns):
            table[:, index] = own
    except (TypeError, ValueError):
        raise _core.Error(f"{rule}: each value of the cases must be a number, or a row of one length") from None
    return table.tobytes()


def column(what: str, result: object, count: int, is_flag: bool = False) -> NDArray[np.float64]:
    """One of a function's results, which must have a real number for each case."""
    try:
        own = np.asarray(
            np.ma.filled(result.astype(float), np.nan) if isinstance(result, np.ma.MaskedArray) else result
        )
    except ValueError:
        own = np.asarray(None)
    if own.dtype.kind not in "biuf":
        raise Refused(f"{what} is a {type(result).__name__} that is no array of real numbers")
    if own.shape != (count,):
        raise Refused(f"{what} has the shape {own.shape}, and needs ({count},): a value for each case")
    if is_flag and (wrong := np.flatnonzero((own != 0) & (own != 1))).size:
        raise Refused(f"{what} at index {wrong[0]} is {own[wrong[0]]}, and must be true or false")
    return own.astype("<f8")
