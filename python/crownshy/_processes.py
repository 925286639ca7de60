"""A user's own process, and all of a run's functions as the compiled half takes them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._cases import Columns, Refused, column, unpack
from ._equations import Equation, Wrapped

Function = tuple[str, str, Callable[..., bytes | str], list[str]]
_RULES = ("leaf_model", "sink_strength", "bud_break", "final_size", "leaf_death")
_WRITTEN = ("green_share", "is_dead")


@dataclass(frozen=True)
class Process:
    """`step(organs, today)` runs at the end of each day, on a dict of arrays and a dict of the day and its weather.

    It may change `green_share`, `is_dead` and the `values` that it keeps on each organ, in place or by returning them.
    Saved runs know it by its name.
    """

    name: str
    step: Callable[[Columns, dict[str, Any]], Mapping[str, Any] | None]
    values: Sequence[str] = ()

    def __call__(
        self,
        numbers: bytearray,
        values: list[tuple[str, bytearray]],
        day: int,
        weather: dict[str, float],
        period_m: list[float] | None,
    ) -> bytes | str:
        organs = unpack("organs", numbers) | {name: np.frombuffer(own, "<f8") for name, own in values}
        written, count = [*_WRITTEN, *(name for name, _ in values)], len(organs["id"])
        fixed = {name: own for name, own in organs.items() if name not in written}
        for own in fixed.values():
            own.flags.writeable = False
        changes = self.step(organs, {"day": day, "period_m": period_m, **weather})
        if not isinstance(changes, Mapping | None):
            return f"it gave a {type(changes).__name__}, and must give a dict or None"
        organs |= changes or {}
        if stray := [name for name, own in organs.items() if name not in written and own is not fixed.get(name)]:
            return f"it has set `{stray[0]}`, and can set only {', '.join(written)}"
        try:
            return b"".join(column(name, organs.get(name), count, name == "is_dead").tobytes() for name in written)
        except Refused as problem:
            return str(problem)


def functions(equations: Sequence[Equation | None], processes: Iterable[Process]) -> list[Function]:
    """Each with its rule, its name and the values that it keeps. `equations` are in the order of the rules."""
    listed: list[Function] = []
    for rule, function in zip(_RULES, equations, strict=True):
        if function is not None and not callable(function):
            raise _core.Error(f"{rule}: give a function, and not a {type(function).__name__}")
        if function is not None:
            listed.append((rule, getattr(function, "__name__", type(function).__name__), Wrapped(rule, function), []))
    for process in [processes] if callable(processes) else processes:
        if not isinstance(process, Process) or not callable(process.step):
            raise _core.Error('processes: give a list such as [Process("leaf spot", step, values=["lesion_share"])]')
        values = [process.values] if isinstance(process.values, str) else list(process.values)
        listed.append(("organs", process.name, process, values))
    return listed
