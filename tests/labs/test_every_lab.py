"""What every lab must show. `-k NAME` picks a lab, and WARPSIM_TEST_ALL=1 tries more variants."""

import os
import re
from pathlib import Path

import pytest
from handouts import follow, lab

from warpsim.lab._assignment import Assignment
from warpsim.lab._catalogue import all_labs
from warpsim.lab._marking import mark_folder
from warpsim.lab._reports import as_text
from warpsim.lab._work import write_files

STUDENTS = ["s1", "s2", "s3", "s4", "s5"] if os.environ.get("WARPSIM_TEST_ALL") else ["s1"]
SECTIONS = ["Goal", "Background", "Predict", "Measure", "Explain", "Improve", "Rubric"]


@pytest.fixture(params=all_labs(), ids=lambda each: each.name)
def source(request):
    return request.param


@pytest.fixture(params=STUDENTS)
def assignment(source, request):
    return Assignment(source, request.param, "warpsim")


def graded(assignment, *, solved, part=None):
    """Grades the starter or the solution, with the files of `part` over it."""
    assignment.hand_out(Path("work"), solved=solved)
    if part:
        write_files(Path("work"), assignment.folder.files(part, assignment.variant))
    return mark_folder(assignment, Path("work"), grading=True)


def test_the_reference_earns_full_marks(assignment):
    sheet = graded(assignment, solved=True)
    assert sheet.full and sheet.score == 100 and not sheet.notes, as_text(sheet)


def test_the_starter_earns_little_and_nothing_for_speed(assignment):
    sheet = graded(assignment, solved=False)
    assert sheet.score <= 25, as_text(sheet)
    assert not any(mark.points for mark in sheet.marks if mark.item.speed), as_text(sheet)
    assert lab("check", "work")[0] == 1


def test_fast_but_wrong_earns_nothing_for_speed(assignment):
    assert assignment.folder.files("wrong", assignment.variant)
    sheet = graded(assignment, solved=True, part="wrong")
    speed = [mark for mark in sheet.marks if mark.item.speed]
    assert speed and not any(mark.points for mark in speed), as_text(sheet)
    assert "could not compile" not in as_text(sheet), "the sample must be wrong, not broken"


def test_the_handout_shows_what_it_claims(assignment):
    follow(assignment)


def test_the_handout_has_its_sections_and_the_true_rubric(source):
    text = source.handout.read_text()
    assert [name for name in re.findall(r"^## (\w+)", text, re.M) if name in SECTIONS] == SECTIONS
    points = {item.name: item.points for item in source.lab._items}
    listed = []
    for names, figure in re.findall(r"^\| (`.*?) \| ([\d.]+) \|", text.split("## Rubric")[1], re.M):
        names = re.findall(r"`(\w+)`", names)
        assert sum(points[name] for name in names) == float(figure), names
        listed += names
    assert sorted(listed) == sorted(points)


def test_students_get_different_numbers(source):
    variants = {repr(Assignment(source, f"s{k}", "warpsim").variant) for k in range(30)}
    assert len(variants) >= 12


def test_start_hands_out_no_solution_and_no_hidden_file(source):
    assignment = Assignment(source, "s1", "warpsim")
    given = assignment.contents(solved=False)
    assert set(source.lab.submit) <= set(given)
    assert not re.search(rb"<!--|-->|lab start", given["README.md"])
    for part in ("solution", "wrong", "hidden"):
        files = source.files(part, assignment.variant)
        assert not set(files.values()) & set(given.values())
        assert part == "hidden" or set(files) <= set(source.lab.submit)
