"""The three sets of files that marking compares, and running `sim` among them."""

from __future__ import annotations

import functools
import hashlib
import json
import os
import re
import shutil
import signal
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._errors import Error
from .._files import write_whole
from .._program import cache_folder, executable
from .._result import Result
from ._cases import Case
from ._limits import Ending, Limits, run_limited

if TYPE_CHECKING:
    from ._items import Variant

COMPILER_VARIABLE = "WARPSIM_CUDA_COMPILER"
PASSED_ON = ("PATH", "HOME", "LD_LIBRARY_PATH", "XDG_CACHE_HOME", "WARPSIM_PLUGIN_COMPILER")
CPP_FILES = (".cpp", ".cc", ".h", ".hpp")
OUTPUT = "lab-output"  # the file that a run is asked to write
LEAST_ROOM = 16 << 20  # bytes; a compiler that failed has already removed its files
MOST_LINES, MOST_CHARACTERS = 20, 2000  # of a message


class Failed(Exception):
    """The submission cannot earn this mark. The message is for the student."""


class Stopped(Failed):
    """It met a limit, so that more runs of it would only waste time."""


@functools.cache
def clang() -> str | None:
    """Marks must not depend on whether nvcc is installed, so labs always compile with clang."""
    names = ["clang++", "clang", *(f"clang++-{release}" for release in range(30, 13, -1))]
    return next(filter(None, map(shutil.which, names)), None)


def excerpt(text: str) -> str:
    """The start of a program's message, with nothing in it that would drive a terminal."""
    kept = "\n".join(text.strip().splitlines()[:MOST_LINES])[:MOST_CHARACTERS]
    shown = "".join(each if each.isprintable() or each in "\n\t" else "?" for each in kept)
    return shown + (" ..." if len(kept) < len(text.strip()) else "")


def write_files(folder: Path, contents: Mapping[str, bytes]) -> None:
    for name, content in contents.items():
        write_whole(folder / name, content)


def _digest(contents: Mapping[str, bytes]) -> str:
    return hashlib.sha256(repr(sorted(contents.items())).encode()).hexdigest()[:32]


def _settled(folder: Path, contents: Mapping[str, bytes]) -> Path:
    """Makes a folder hold these files, while other runs may be reading them."""
    for name, content in contents.items():
        path = folder / name
        if not path.is_file() or path.read_bytes() != content:
            write_whole(path, content)
    return folder


def _blame_a_full_disk(scratch: Path, ending: Ending) -> None:
    """That must not cost a student marks. There may have been no room for the message either."""
    if shutil.disk_usage(scratch).free < LEAST_ROOM or "Disk quota exceeded" in ending.errors:
        raise Error(f"{scratch.parent}: error: the disk is full; make room, or set TMPDIR")


# Runs repeat exactly, so those of a lab's own files serve every student whose variant has them.
_known: dict[tuple[str, ...], tuple[Ending, bytes | None]] = {}


class Files:
    """A lab's folder, with the starter's, the reference's or a student's files in it."""

    def __init__(
        self,
        contents: Mapping[str, bytes],
        limits: Limits,
        scratch: Path,
        *,
        trusted: bool,
        own_cache: bool = False,
        patient: bool = True,
    ) -> None:
        self._contents = contents
        self._limits = limits
        self._scratch = scratch.resolve()
        self._trusted = trusted
        self._own_cache = own_cache
        self._patient = patient  # goes on running after a run has met a limit
        self._given_up = False
        self._known = _known if trusted else {}
        self._digest = _digest(contents)

    def text(self, name: str) -> str:
        """A file's contents."""
        if name not in self._contents:
            raise Failed(f"{name} is missing")
        return self._contents[name].decode(errors="replace")

    def run(self, case: Case) -> Result:
        """Simulates. Raises Failed unless the run ends as it should, with its checks passed."""
        document = self.json(*case.words())
        limited = any(word.startswith(("--max-", "--launches")) for word in case.options)
        if document.get("status") != "ok" and not limited:
            raise Failed(f"the run ended early: {excerpt(str(document.get('message')))}")
        return Result(document)

    def dump(self, case: Case, buffer: str) -> bytes:
        """A buffer's raw bytes after a run."""
        return self._written([*case.words(), "--dump", f"{buffer}={OUTPUT}"])

    def json(self, *words: str) -> dict[str, Any]:
        """What `sim WORDS --json FILE` writes."""
        try:
            return dict(json.loads(self._written([*words, "--json", OUTPUT])))
        except (ValueError, TypeError):
            raise Failed("the run left results that cannot be read") from None

    def sim(self, *words: str) -> str:
        """What `sim WORDS` prints."""
        return self._succeed(words)[0].output

    def _written(self, words: Sequence[str]) -> bytes:
        written = self._succeed(words)[1]
        if written is None:
            raise Failed("the simulator was ended before it wrote its results")
        return written

    def _succeed(self, words: Sequence[str]) -> tuple[Ending, bytes | None]:
        key = (self._digest, *words)
        known = self._known.get(key) or _known.get(key)
        if self._given_up and not known:
            raise Stopped("not run, as an earlier run was stopped; mend that one first")
        ending, written = known or self._call(words)
        if not ending.stopped or not self._trusted:
            self._known[key] = ending, written
        if not ending.stopped and ending.status == 0:
            return ending, written
        if ending.stopped:
            self._given_up = not self._patient
            failure: Failed = Stopped(f"stopped: {ending.stopped}")
        elif ending.status < 0:
            failure = Failed(f"it crashed: {signal.strsignal(-ending.status)}")
        else:
            failure = Failed(excerpt(ending.errors) or f"it ended with status {ending.status}")
        if self._trusted:  # which must never cost a student marks
            raise Error(f"the lab's own files fail in `sim {' '.join(words)}`: {failure}")
        raise failure

    def _call(self, words: Sequence[str]) -> tuple[Ending, bytes | None]:
        """Each run has a fresh copy of the files, so that none can spoil them for the next."""
        if clang() is None and any(name.endswith(".cu") for name in self._contents):
            raise Error("this lab compiles kernels with clang, which is not on the PATH")
        environment = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        environment |= {COMPILER_VARIABLE: clang() or "clang", "LC_ALL": "C"}
        environment["TMPDIR"] = str(self._scratch)
        words, plugins = list(words), None
        if self._own_cache or "--plugin" not in words:
            environment["XDG_CACHE_HOME"] = str(self._scratch / "cache")
        for k, word in enumerate(words):
            if k and words[k - 1] == "--plugin" and word in self._contents:
                plugins = plugins or self._plugin_folder()
                words[k] = str(plugins / word)
        folder = Path(tempfile.mkdtemp(dir=self._scratch)).resolve()
        try:
            write_files(folder, self._contents)
            ending = run_limited([str(executable()), *words], folder, environment, self._limits)
            if ending.status != 0 and not ending.stopped:
                _blame_a_full_disk(self._scratch, ending)
            written = (folder / OUTPUT).read_bytes() if (folder / OUTPUT).is_file() else None
        finally:
            shutil.rmtree(folder, ignore_errors=True)
        output, errors = (self._steady(x, folder, plugins) for x in (ending.output, ending.errors))
        if written is not None and "--json" in words:
            written = self._steady(written.decode(errors="replace"), folder, plugins).encode()
        return Ending(ending.status, output, errors, ending.stopped), written

    def _steady(self, text: str, folder: Path, plugins: Path | None) -> str:
        """Without temporary names, which differ from one grading to the next."""
        for place in (folder, plugins or folder):
            text = text.replace(f"{place}/", "").replace(str(place), ".")
        scratch = re.escape(str(self._scratch))
        text = re.sub(f"In file included from {scratch}/.*\n", "", text)
        return re.sub(
            rf"{scratch}[\w./+-]*", lambda path: f"<compiled>{Path(path[0]).suffix}", text
        )

    def _plugin_folder(self) -> Path:
        """The simulator caches a plug-in under its path, so the same sources get the same one."""
        sources = {name: text for name, text in self._contents.items() if name.endswith(CPP_FILES)}
        base = self._scratch if self._own_cache else cache_folder("labs")
        try:
            return _settled(base / _digest(sources), sources)
        except OSError:  # a home that cannot be written
            return _settled(self._scratch / _digest(sources), sources)


@dataclass(frozen=True)
class Work:
    """What a lab's functions are given."""

    variant: Variant
    submission: Files
    reference: Files
    starter: Files
    grading: bool  # False under `check`, which leaves hidden cases out
    hidden_seed: int  # for the data and sizes of hidden cases; below 2^31
