"""One lab for one student: what is handed out, and what is taken back."""

from __future__ import annotations

import contextlib
import json
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from .._errors import Error, InputError
from . import _answers
from ._catalogue import LabFolder
from ._items import Question, Variant, drawn
from ._work import Failed, Files, Work, write_files

TICKET = "lab.json"
TICKET_FORMAT = 1
MOST_BYTES = 1 << 20  # in a file that is handed in
# What a handout tells its tests, which often is how to work out an answer.
TEST_COMMENT = re.compile(
    rb"(^[ \t]*)?<!--\s*(?:expect|with|status):.*?-->(?(1)[ \t]*\r?\n?)", re.DOTALL | re.MULTILINE
)
# Whoever has the folder has done this.
HOW_TO_START = re.compile(rb"```sh\r?\nlab start .*\ncd .*\n```\s*")


def student_id(text: str) -> str:
    """IDs ignore case, since a student and a class list often differ in it."""
    name = text.strip().lower()
    if not name or len(name) > 200 or not name.isprintable():
        raise InputError(f"error: {text[:40]!r} is not a student ID")
    return name


def handed_in(folder: Path, name: str) -> bytes:
    path = folder / name
    try:
        if not path.exists():
            raise Failed(f"{name} is missing")
        if not path.is_file() or not path.resolve().is_relative_to(folder.resolve()):
            raise Failed(f"{name} is not a plain file inside the folder")
        if path.stat().st_size > MOST_BYTES:
            raise Failed(f"{name} is larger than {MOST_BYTES >> 20} MiB")
        return path.read_bytes()
    except OSError as error:
        raise Failed(f"{name} cannot be read: {error.strerror}") from None


def source_file(folder: Path, name: str) -> bytes:
    """A file that is handed in to be run. It may not pull in the grader's files by their paths."""
    content = handed_in(folder, name)
    if b"\0" in content and not content.startswith((b"\xff\xfe", b"\xfe\xff")):
        return content
    text = _answers.decoded(content)
    if outside := re.search(r'^[^\S\n]*#\s*include\s*["<](/|[^">\n]*\.\./)', text, re.MULTILINE):
        line = text.count("\n", 0, outside.end()) + 1
        raise Failed(f"{name}:{line}: it includes a file from outside the folder")
    return text.encode()


@dataclass(frozen=True)
class Ticket:
    """lab.json. It holds none of the variant's numbers, so there are none to edit."""

    lab: str
    student: str
    seed: str

    @staticmethod
    def read(folder: Path) -> Ticket:
        try:
            fields = json.loads(_answers.decoded(handed_in(folder, TICKET)))
            if fields["format"] != TICKET_FORMAT:
                raise Failed(f"{TICKET} needs a newer warpsim")
            lab, student, seed = fields["lab"], fields["student"], fields["seed"]
            if not (lab + seed).isprintable():
                raise ValueError
            return Ticket(lab, student_id(student), seed)
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise Failed(f"{TICKET} is not as `lab start` wrote it") from None


@dataclass(frozen=True)
class Assignment:
    folder: LabFolder
    student: str
    seed: str
    secret: str = ""

    @property
    def variant(self) -> Variant:
        return self.folder.lab._variant(self.seed, self.folder.name, self.student)

    @contextlib.contextmanager
    def work(
        self, submitted: Mapping[str, bytes], *, grading: bool, separate_cache: bool = False
    ) -> Iterator[Work]:
        """Only the files that the lab asks for are the student's; the rest are the grader's."""
        lab, variant = self.folder.lab, self.variant
        starter = self.folder.files("starter", variant) | self.folder.files("hidden", variant)
        reference = starter | self.folder.files("solution", variant)
        given = {name: content for name, content in starter.items() if name not in lab.submit}
        with tempfile.TemporaryDirectory(prefix="warpsim-lab-", ignore_cleanup_errors=True) as name:
            place = lab._limits, Path(name)
            yield Work(
                variant,
                Files(
                    given | dict(submitted),
                    *place,
                    trusted=False,
                    own_cache=separate_cache,
                    patient=grading,
                ),
                Files(reference, *place, trusted=True),
                Files(starter, *place, trusted=True),
                grading,
                drawn(self.secret, self.seed, self.folder.name, self.student) % (1 << 31),
            )

    def contents(self, *, solved: bool) -> dict[str, bytes]:
        variant = self.variant
        contents = self.folder.files("starter", variant)
        if solved:
            contents |= self.folder.files("solution", variant)
        with self.work({}, grading=False) as work:
            try:
                questions = [
                    (
                        item.name,
                        variant.fill(item.judge.ask, item.name),
                        item.judge.model(work) if solved else "",
                    )
                    for item in self.folder.lab._items
                    if isinstance(item.judge, Question)
                ]
            except Failed as failure:
                raise Error(f"{self.folder.path}: error: the reference fails: {failure}") from None
        if questions:
            contents[_answers.FILE] = _answers.form(questions).encode()
        ticket = vars(Ticket(self.folder.name, self.student, self.seed))
        contents[TICKET] = json.dumps({"format": TICKET_FORMAT, **ticket}).encode() + b"\n"
        handout = TEST_COMMENT.sub(b"", self.folder.handout.read_bytes())
        contents["README.md"] = HOW_TO_START.sub(b"", handout)
        return contents

    def hand_out(self, target: Path, *, solved: bool = False) -> list[str]:
        """Writes the folder, whole or not at all, and never over anybody's work."""
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InputError(f"{target}: error: it exists and is not empty; name a new folder")
        contents, existed = self.contents(solved=solved), target.exists()
        try:
            write_files(target, contents)
        except BaseException:
            shutil.rmtree(target, ignore_errors=True)
            if existed:
                target.mkdir(exist_ok=True)
            raise
        return sorted(contents)
