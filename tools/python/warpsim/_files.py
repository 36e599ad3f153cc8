"""Writing files whole or not at all. A failure is an OSError that names the file asked for."""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
from collections.abc import Iterator
from pathlib import Path


def _is_device_or_pipe(file: Path) -> bool:
    return file.exists() and not file.is_file() and not file.is_dir()


@contextlib.contextmanager
def _named(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(file)) from None


@contextlib.contextmanager
def _draft(target: Path, contents: bytes) -> Iterator[Path]:
    """The contents in a file beside `target`, which it could replace."""
    if target.is_dir() or (target.exists() and not os.access(target, os.W_OK)):
        cause = errno.EISDIR if target.is_dir() else errno.EACCES
        raise OSError(cause, os.strerror(cause))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".warpsim-{os.urandom(8).hex()}.tmp")
    try:
        draft.write_bytes(contents)
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def write_whole(file: Path, contents: bytes) -> None:
    """Makes the folders that lead to it. A link stays a link, and a file keeps its mode."""
    with _named(file):
        if _is_device_or_pipe(file):
            file.write_bytes(contents)
            return
        target = Path(os.path.realpath(file))
        with _draft(target, contents) as draft:
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)


def check_writable(file: Path) -> None:
    """Raises now what `write_whole` would raise after a long run."""
    if not _is_device_or_pipe(file):
        with _named(file), _draft(Path(os.path.realpath(file)), b"\0"):
            pass
