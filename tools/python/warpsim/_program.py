"""Finding `sim` and calling it."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from ._errors import Error, InputError

StrPath = str | os.PathLike[str]

PROGRAM_FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


def own_executable() -> Path:
    """The wheel's `sim`, or else that of the checkout which this package lies in."""
    folders = [Path(folder).resolve() for folder in sys.modules["warpsim"].__path__]
    places = [folder / "_prefix/bin/sim" for folder in folders]
    places += [folder.parent.parent.parent / "build/bin/sim" for folder in folders]
    for place in places:
        if place.is_file():
            return place
    raise Error("cannot find `sim`: build it with tools/run, or name it in WARPSIM_SIM")


def executable() -> Path:
    """The `sim` that this package runs. The environment variable WARPSIM_SIM may name another."""
    chosen = os.environ.get("WARPSIM_SIM")
    return Path(chosen).absolute() if chosen else own_executable()


def cache_folder(name: str) -> Path:
    """A folder beside the simulator's own cache, which the user may delete at any time."""
    base = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (base if base.is_absolute() else Path.home() / ".cache") / "warpsim" / name


def operand(path: StrPath) -> str:
    """A name or a path that cannot be taken for an option, or for standard output."""
    text = os.fspath(path)
    bare_path = not isinstance(path, str) and "/" not in text  # pathlib drops a leading "./"
    return f"./{text}" if text.startswith("-") or bare_path else text


def call(
    words: Sequence[str],
    *,
    stdin: str = "",
    show_progress: bool = False,
    results: Path | None = None,
) -> subprocess.CompletedProcess[str]:
    """Runs `sim` to its end, and raises unless the exit status is 0 or 1.

    If it wrote `results`, the status may be any: a CUDA program's own passes through.
    """
    command = [str(executable()), *words]
    try:
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if show_progress else subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise Error(f"cannot run {command[0]}: {error.strerror}") from None
    with process:
        try:
            output, errors = process.communicate(stdin)
        except BaseException:
            process.terminate()  # unlike a kill, this lets it clear away its unfinished files
            process.wait()
            raise
    status = process.returncode
    message = (errors or "").rstrip()
    if status == INTERRUPTED:
        raise KeyboardInterrupt
    passed_through = status > 0 and results is not None and results.exists()
    if status == BAD_INPUT and message and not passed_through:
        raise InputError(message)
    if status not in (0, PROGRAM_FAILED) and not passed_through:
        raise Error(ending(status, message))
    return subprocess.CompletedProcess(command, status, output, message)


def ending(status: int, message: str) -> str:
    how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
    return f"sim {how}: {message}" if message else f"sim {how}"
