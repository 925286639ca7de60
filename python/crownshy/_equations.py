"""A user's functions in the place of built-in rules, and those rules themselves."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._cases import Columns, Refused, column, pack, unpack
from ._scene import Scene
from ._values import File

Equation = Callable[[Columns], Any]
_EXCHANGE = [name for name, _, _ in _core.FIELDS["leaf_exchange"]]
# A run finds these for itself.
_UNREAD = ("gross_assimilation_umol_m2_s", "internal_co2_ppm")
_USUAL_LEAF = {"day": 0, "hour": 12, "planting": 0, "capacity_share": 1, "opening_share": 1}


def _built_in(rule: str, cases: Mapping[str, ArrayLike], scene: Scene | None = None) -> bytearray:
    return _core.built_in(rule, pack(rule, cases), scene._core if scene else None)


def leaf_exchange(leaves: Mapping[str, ArrayLike], scene: Scene | File | None = None) -> Columns:
    """The built-in leaf model, with the keys that `crownshy leaf` prints.

    `held_leaf_c` or `held_conductance_mol_m2_s` among the leaves holds that. Outside a run it needs a scene or species.
    """
    own = scene if scene is None or isinstance(scene, Scene) else Scene(scene)
    return unpack("leaf_exchange", _built_in("leaf_model", {**_USUAL_LEAF, **leaves}, own))


def sink_strength(sinks: Mapping[str, ArrayLike]) -> NDArray[np.float64]:
    """The built-in rule: each sink's `species_strength`."""
    return np.frombuffer(_built_in("sink_strength", sinks), "<f8")


def bud_break(buds: Mapping[str, ArrayLike]) -> NDArray[np.bool_]:
    """The built-in rule: whether each bud is allowed and lucky, has light and assimilate enough, and has room."""
    return np.frombuffer(_built_in("bud_break", buds), "<f8").astype(np.bool_)


def final_size(organs: Mapping[str, ArrayLike]) -> NDArray[np.float64]:
    """The built-in rule: each new organ's `species_length_m`."""
    return np.frombuffer(_built_in("final_size", organs), "<f8")


def leaf_death(leaves: Mapping[str, ArrayLike]) -> NDArray[np.float64]:
    """The built-in rule: how far each leaf is towards death, from 0 to 1, by its age and its plant's season."""
    return np.frombuffer(_built_in("leaf_death", leaves), "<f8")


def fields() -> pd.DataFrame:
    """Every array that a user's function gets, and those of `leaf_exchange`: `function`, `name` and `meaning`."""
    rows = [(rule, name, meaning) for rule, own in _core.FIELDS.items() for name, _, meaning in own]
    return pd.DataFrame(rows, columns=["function", "name", "meaning"])


@dataclass(frozen=True)
class Wrapped:
    """A rule's function, as the compiled half calls it. A result that is refused becomes the reason."""

    rule: str
    function: Equation

    def __call__(self, numbers: bytearray) -> bytes | str:
        cases = unpack(self.rule, numbers)
        count = len(cases["day"])
        if self.rule == "leaf_model":
            return self._exchanges(cases, bytes(numbers), count)
        result = self.function(cases)
        try:
            return column("its result", result, count, is_flag=self.rule == "bud_break").tobytes()
        except Refused as problem:
            return str(problem)

    def _exchanges(self, leaves: Columns, numbers: bytes, count: int) -> bytes | str:
        leaves = {name: own for name, own in leaves.items() if not name.startswith("held_")}
        known = {*leaves, *_EXCHANGE}
        result = self.function(leaves)
        if not isinstance(result, Mapping | pd.DataFrame):
            return f"it gave a {type(result).__name__}, and must give a dict with any of {', '.join(_EXCHANGE)}"
        given = [name for name in _EXCHANGE if name in result and name not in _UNREAD]
        needed = [name for name in _EXCHANGE if name not in _UNREAD]
        if stray := [name for name in result if name not in known]:
            return f"its result has `{stray[0]}`, which is none of {', '.join(_EXCHANGE)}"
        if not given:
            return f"its result has none of {', '.join(needed)}"
        if given == needed:
            table = np.zeros((count, len(_EXCHANGE)), "<f8")
        else:
            table = np.frombuffer(_core.built_in(self.rule, numbers, None), "<f8").reshape(count, -1)
        try:
            for name in given:
                table[:, _EXCHANGE.index(name)] = column(f"its {name}", result[name], count)
        except Refused as problem:
            return str(problem)
        return table.tobytes()
