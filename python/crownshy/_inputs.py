"""Scenes and tables as files, for the command to read."""

import contextlib
import hashlib
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

import pandas as pd

from . import _core
from ._scene import Scene
from ._tables import to_csv
from ._values import File, ron

Table = pd.DataFrame | File
# A year, several, "1981..2010" or "all", or each year with its own weather.
Years = int | str | Iterable[int | str] | Mapping[int, Table]


class Inputs:
    """A folder in which each input lies under a hash of its content, so that the same call names the same files."""

    def __init__(self, folder: Path):
        self._folder = folder

    @classmethod
    def kept_in(cls, out: File) -> "Inputs":
        """For results that go on naming their inputs, as a winning scene does its weather."""
        return cls(Path(out, "inputs"))

    @classmethod
    @contextlib.contextmanager
    def passing(cls) -> Iterator["Inputs"]:
        """For the length of a call."""
        with tempfile.TemporaryDirectory() as scratch:
            yield cls(Path(scratch))

    def _put(self, name: str, write: Callable[[Path], object]) -> str:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self._folder) as draft:
                write(Path(draft, name))
                digest, files = hashlib.sha256(), sorted(path for path in Path(draft).rglob("*") if path.is_file())
                for path in files:
                    digest.update(path.name.encode() + path.read_bytes())
                # It lies as deep as the draft, so a scene's relative paths hold.
                home = self._folder / digest.hexdigest()[:8]
                for path in files:
                    target = home / path.relative_to(draft)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    path.replace(target)
        except OSError as cause:
            raise _core.Error(f"cannot write {self._folder}: {cause.strerror}") from cause
        return os.fspath(home / name)

    def file(self, name: str, content: bytes) -> str:
        """Returns its path."""
        return self._put(name, lambda path: path.write_bytes(content))

    def scene(self, scene: Scene | File, name: str = "scene") -> str:
        """A file or an example's name stays as it is."""
        return self._put(f"{name}.ron", scene.save) if isinstance(scene, Scene) else os.fspath(scene)

    def table(self, table: Table, name: str) -> str:
        """A file stays as it is."""
        return self.file(f"{name}.csv", to_csv(table)) if isinstance(table, pd.DataFrame) else os.fspath(table)

    def years(self, flag: str, years: Years | None) -> list[str]:
        """The flag, once for each."""
        if isinstance(years, Mapping):
            return [f"--{flag}={ron(year)}={self.table(table, f'weather-{year}')}" for year, table in years.items()]
        if years is None:
            return []
        each = list(years) if isinstance(years, Iterable) and not isinstance(years, str) else [years]
        if not each:
            raise _core.Error(f"{flag.replace('-', '_')}s: there are none; give one or more, or leave them out")
        return [f"--{flag}={year if isinstance(year, str) else ron(year)}" for year in each]
