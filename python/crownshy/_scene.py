"""A site, its weather and what is sown there."""

import copy
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import _core
from ._values import Choice, File, ron


class Scene:
    """A scene or species file, or an example such as "maize". Without one, a lone soybean.

    `changes` and keywords replace fields, as `update` does: `Scene("maize", days=60)`.
    """

    def __init__(self, source: File | None = None, changes: Mapping[str, object] | None = None, **fields: object):
        path = None if source is None else Path(source)
        if path is not None and path.is_file():
            path = path.absolute()
        edits, tables = _split({**(changes or {}), **fields})
        self._core = _core.Scene.load(path, [] if tables else edits)
        if tables:
            self._core = self._core.edited(edits, tables)

    def get(self, path: str) -> Any:
        """The value in force at a dotted path, be it the scene's, its species' or a default. `set` takes it back.

        A group is a dict, an option with fields a `Choice`, and a curve by rank a number or a list of (rank, value).
        """
        return self._core.get(path, Choice)

    def set(self, path: str, value: object) -> None:
        """Replaces the field at a dotted path, such as "plantings.0.layout.rows".

        The value is a number, text, date, `Path`, dict, list, tuple or `Choice`.
        The weather, the soil, a schedule and the observations may be tables. After an error the scene is as it was.
        """
        self.update({path: value})

    def update(self, changes: Mapping[str, object] | None = None, **fields: object) -> None:
        """Replaces several fields at once, so that they need be valid only together."""
        self._core = self._core.edited(*_split({**(changes or {}), **fields}))

    def copy(self) -> "Scene":
        """Another scene, which later edits to this one leave alone."""
        return copy.copy(self)

    def in_year(self, year: int) -> "Scene":
        """A copy that is sown in another year, with every other date moved too."""
        moved = self.copy()
        moved._core = self._core.in_year(year)
        return moved

    def save(self, path: File) -> None:
        """Writes the scene as RON, for the command and the app. Its tables go into a folder beside it."""
        self._core.save(Path(path))

    def save_species(self, path: File, planting: int = 0) -> None:
        """Writes a planting's species as RON, with the planting's parameters in it."""
        self._core.save_species(Path(path), planting)

    @property
    def days(self) -> int:
        """How long a run lasts."""
        return self._core.days()

    @property
    def warnings(self) -> list[str]:
        """What is amiss, but does not stop a run."""
        return self._core.warnings()

    def __str__(self) -> str:
        return self._core.text()

    def __repr__(self) -> str:
        return f"<crownshy.Scene: {self._core.describe()}>"


def _split(changes: dict[str, object]) -> tuple[list[tuple[str, str]], dict[str, bytes]]:
    """The edits, and the tables that they name."""
    tables: dict[str, bytes] = {}
    return [(path, ron(value, path.strip(), tables)) for path, value in changes.items()], tables
