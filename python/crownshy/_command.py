"""The `crownshy` command in a process of its own, which Ctrl-C can end at any point."""

import os
import subprocess
import sys
import warnings
from collections.abc import Container, Sequence

from . import _core


def run_command(arguments: Sequence[str], statuses: Container[int] = (0,)) -> str:
    """Returns what it printed. Its warnings point at the line that called our caller."""
    program = [sys.executable, "-m", "crownshy", *arguments]
    done = subprocess.run(program, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if done.returncode not in statuses:
        message = ("\n" + done.stderr).partition("\nerror: ")[2].split("\n\n")[0].strip()
        raise _core.Error(message or f"the command was stopped, with the status {done.returncode}")
    for line in done.stderr.splitlines():
        if line.startswith("warning: "):
            warnings.warn(line.removeprefix("warning: "), stacklevel=3)
    return done.stdout


def command(*arguments: object) -> str:
    """Runs any command line, and returns what it printed: `command("parameters")`."""
    words = [os.fsdecode(word) if isinstance(word, os.PathLike) else str(word) for word in arguments]
    # `check` exits with 1 when it has found crossings.
    return run_command(words, statuses=(0, 1) if words[:1] == ["check"] else (0,))
