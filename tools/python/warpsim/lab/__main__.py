"""The `lab` command."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from .._errors import Error, InputError
from .._files import check_writable, write_whole
from .._program import BAD_INPUT, INTERRUPTED
from . import _reports
from ._assignment import Assignment, Ticket, student_id
from ._catalogue import LabFolder, all_labs, find_lab
from ._grading import Course
from ._marking import Sheet, mark_folder
from ._work import COMPILER_VARIABLE, Failed, clang


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="lab", description="Hands out, checks and grades labs.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, action: object, purpose: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=purpose)
        added.set_defaults(action=action, solved=name == "solve")
        return added

    command("list", _list, "list the labs")
    start = command("start", _start, "write a student's folder: handout, files and questions")
    check = command("check", _check, "run the public checks, with hints")
    solve = command("solve", _start, "write a student's folder with the reference solution in it")
    grade = command("grade", _grade, "grade folders, with hidden cases")
    for each in (start, solve):
        each.add_argument("lab", metavar="LAB", help="a lab's name or number")
        each.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")
        each.add_argument("--student", metavar="ID", default="student", help="whose numbers")
    check.add_argument("folder", metavar="DIR", type=Path, nargs="?", default=Path())
    grade.add_argument("folders", metavar="DIR", type=Path, nargs="+")
    grade.add_argument("--lab", help="the lab to grade, whatever the folders say")
    who = grade.add_mutually_exclusive_group()
    who.add_argument("--student", metavar="ID", help="whose the one folder is")
    who.add_argument("--ids-from-folders", action="store_true", help="a folder's name is its ID")
    grade.add_argument("--secret", default="", help="varies the hidden cases; not for students")
    grade.add_argument("--csv", metavar="FILE", default="-", help="default: standard output")
    grade.add_argument(
        "--gradescope",
        metavar="PATH",
        type=Path,
        help="write PATH if it ends in .json, else PATH/ID/results.json for each student",
    )
    grade.add_argument("-j", "--jobs", metavar="N", type=int, default=1, help="folders at a time")
    for each in (start, solve, grade):
        each.add_argument(
            "--seed",
            default=os.environ.get("WARPSIM_COURSE_SEED") or "warpsim",
            help="the course seed; default: $WARPSIM_COURSE_SEED, or else 'warpsim'",
        )
    return parser


def _list(_: argparse.Namespace) -> int:
    labs = all_labs()
    width = max((len(each.name) for each in labs), default=0)
    for each in labs:
        print(f"{each.name:{width}}  {each.lab.title}")
    return 0


def _mention_compiler(lab: LabFolder) -> None:
    """`sim` by itself prefers nvcc, whose code would give other figures than those marked."""
    nvcc = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
    chosen = os.environ.get(COMPILER_VARIABLE) or nvcc or "clang"
    if "clang" not in Path(chosen).name and any((lab.path / "starter").rglob("*.cu")):
        print(
            "Kernels are marked as clang compiles them. For `sim` to give the same figures, run:\n"
            f"  export {COMPILER_VARIABLE}={shlex.quote(clang() or 'clang')}"
        )


def _start(given: argparse.Namespace) -> int:
    assignment = Assignment(find_lab(given.lab), student_id(given.student), given.seed)
    names = assignment.hand_out(given.folder, solved=given.solved)
    print(f"{assignment.folder.name} for {assignment.student}: {assignment.folder.lab.title}")
    print(f"Wrote {', '.join(names)} in {given.folder}.")
    print(f"Read README.md. To see how you are doing: lab check {shlex.quote(str(given.folder))}")
    _mention_compiler(assignment.folder)
    return 0


def _check(given: argparse.Namespace) -> int:
    try:
        ticket = Ticket.read(given.folder)
    except Failed as failure:
        hint = "name a folder that `lab start` made"
        raise InputError(f"{given.folder}: error: {failure}\n  hint: {hint}") from None
    assignment = Assignment(find_lab(ticket.lab), ticket.student, ticket.seed)
    sheet = mark_folder(assignment, given.folder, grading=False)
    print(_reports.as_text(sheet), end="")
    _mention_compiler(assignment.folder)
    return 0 if sheet.full else 1


def _write_gradescope(path: Path, sheets: Sequence[Sheet]) -> None:
    taken = set()
    for sheet in sheets:
        name = re.sub(r"[^\w@.+-]|^\.", "_", sheet.student or sheet.folder.absolute().name)[:60]
        while name in taken:
            name += "+"
        taken.add(name)
        file = path if path.suffix == ".json" else path / name / "results.json"
        write_whole(file, _reports.as_gradescope(sheet).encode(errors="replace"))


def _refuse_to_replace_work(output: Path, folders: list[Path]) -> None:
    inside = any(output.resolve().is_relative_to(folder.resolve()) for folder in folders)
    if inside and output.is_file() and output.suffix != ".csv":
        raise InputError(f"{output}: error: this is part of the work that is being graded")


def _grade(given: argparse.Namespace) -> int:
    one_file = given.gradescope is not None and given.gradescope.suffix == ".json"
    if len(given.folders) > 1 and (given.student is not None or one_file):
        raise InputError("error: --student, and a --gradescope that ends in .json, take one folder")
    if given.jobs < 1:
        raise InputError("error: --jobs must be at least 1")
    if given.csv != "-" and (Path(given.csv).is_dir() or not Path(given.csv).parent.is_dir()):
        raise InputError(f"{given.csv}: error: a file cannot be written there")
    if given.csv != "-":
        check_writable(Path(given.csv))
        _refuse_to_replace_work(Path(given.csv), given.folders)
    if given.gradescope is not None:
        check_writable(given.gradescope if one_file else given.gradescope / "results.json")
    course = Course(
        given.seed,
        given.secret,
        None if given.lab is None else find_lab(given.lab),
        None if given.student is None else student_id(given.student),
        given.ids_from_folders,
    )

    def show(sheet: Sheet) -> None:
        if sheet.status == "grader_error":
            print(f"{sheet.folder}: error: {sheet.notes[0]}", file=sys.stderr)
        elif sys.stderr.isatty():
            print(f"{sheet.folder}: {sheet.score:g} of {sheet.most:g}", file=sys.stderr)

    sheets = course.grade_all(given.folders, given.jobs, show)
    try:
        if given.csv == "-":
            print(_reports.as_csv(sheets), end="")
        else:
            write_whole(Path(given.csv), _reports.as_csv(sheets).encode(errors="replace"))
    finally:
        if given.gradescope is not None:
            _write_gradescope(given.gradescope, sheets)
    return 1 if any(sheet.status == "grader_error" for sheet in sheets) else 0


def _flush_output() -> None:
    """Now, as a failure while Python exits would be a traceback and the status 120."""
    try:
        print(end="", flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise Error(f"standard output: error: cannot write: {error.strerror}") from None


def main(words: Sequence[str] | None = None) -> int:
    try:
        try:
            given = _parser().parse_args(words)
            return int(given.action(given))
        finally:
            _flush_output()
    except Error as error:
        print(error if "error: " in str(error) else f"error: {error}", file=sys.stderr)
    except OSError as error:
        print(f"{error.filename or 'lab'}: error: {error.strerror}", file=sys.stderr)
    except KeyboardInterrupt:
        return INTERRUPTED
    return BAD_INPUT


if __name__ == "__main__":
    sys.exit(main())
