"""`lab` itself, on a small lab of an instructor's own whose marks can be worked out by hand."""

import csv
import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from handouts import lab

from warpsim.lab._answers import as_number, parse
from warpsim.lab._work import Failed, write_files

ROOT = Path(__file__).resolve().parents[2]

# A chain of n adds takes 4n cycles on the teaching machine, and the dispatcher adds 20.
TRACE = """.trace 1
.param size 1
.kernel k grid=1 block=32
  .repeat {}
    add.f32 %a, %a, %a
  .end
.end
"""
TOY = {
    "handout.md": "# Toy\n  <!-- expect: a > b\n  and c -->\n"
    "<!--with: solution-->\n\nGo.<!-- status: 1 -->\n",
    "starter/machine.yaml": "base: teaching\n",
    "starter/given.trace": TRACE.format("{{adds}}"),
    "starter/mine.trace": TRACE.format(395),  # 1600 cycles
    "solution/mine.trace": TRACE.format(20),  # 100 cycles
    "hidden/other.yaml": "base: teaching\n",
    "lab.py": """
from warpsim.lab import Case, Lab
lab = Lab("A toy", submit=["mine.trace"], vary={"adds": range(1000, 2000)}, seconds=1)

@lab.number(10, "Cycles for {{adds}} adds?", hint="Count.", unit="cycles", within=0.01)
def cycles(work):
    return work.starter.run(Case("machine.yaml", "given.trace")).total.cycles

@lab.choice(10, "Which?", ["shared_memory", "warps"], hint="Think.")
def which(work):
    return "shared_memory"

lab.explanation("why", 20, "Why does a warp wait for its scoreboard in so many of the cycles?",
                ideas=["wait", "result"], model="It must wait " * 3 + "for a result.", hint="Look.")

@lab.program(correct=20, speed=40, within=0, hint="Add enough.")
def mine(work):
    def enough(result):
        return "too few adds" if result.total.warp_instructions <= 20 else None
    return [Case("machine.yaml", "mine.trace", verify=enough),
            Case("other.yaml", "mine.trace", params={"size": 2}, verify=enough, hidden=True)]
""",
}


@pytest.fixture(autouse=True)
def toy(folder, monkeypatch):
    write_files(folder / "labs/toy", {name: text.encode() for name, text in TOY.items()})
    monkeypatch.setenv("WARPSIM_LABS", str(folder / "labs"))


def solved(name, *options, **files):
    assert lab("solve", "toy", name, "--student", name, *options)[0] == 0
    for stem, text in files.items():
        Path(name, {"mine": "mine.trace", "answers": "answers.txt"}[stem]).write_text(text)
    return name


def rows(*words):
    status, text = lab("grade", *words)
    assert status == 0, text
    return list(csv.DictReader(io.StringIO(text)))


def right_cycles(name):
    return 4 * int(Path(name, "given.trace").read_text().split(".repeat ")[1].split()[0]) + 20


def test_the_script_lists_labs_by_name():
    done = subprocess.run([ROOT / "tools/lab", "list"], capture_output=True, text=True, check=True)
    names = [line.split()[0] for line in done.stdout.splitlines()]
    assert {"02-latency", "toy"} <= set(names) and done.stderr == ""
    index = (ROOT / "docs/labs/README.md").read_text()
    assert sorted(re.findall(r"\((\d\d-.*)\.md\)", index)) == names[:-1]


def test_numbers_follow_the_seed_and_the_student():
    for name, options in {
        "a": ["--student", "s1"],
        "same": ["--student", " S1"],
        "other": ["--student", "s2"],
        "later": ["--student", "s1", "--seed", "spring"],
    }.items():
        assert lab("start", "toy", name, *options)[0] == 0
    assert right_cycles("a") == right_cycles("same")
    assert len({right_cycles(name) for name in ("a", "other", "later")}) == 3
    assert sorted(path.name for path in Path("a").iterdir()) == [
        *("README.md", "answers.txt", "given.trace", "lab.json", "machine.yaml", "mine.trace")
    ]


def test_a_handouts_test_comments_are_not_handed_out():
    assert lab("start", "toy", "a")[0] == 0
    assert Path("a/README.md").read_text() == "# Toy\n\nGo.\n"


def test_the_advice_on_copying_a_lab_works(folder, monkeypatch):
    (commands,) = re.findall(
        r"```\n(mkdir .*?)```", (ROOT / "docs/instructors.md").read_text(), re.S
    )
    subprocess.run(["sh", "-ec", commands.replace("~", str(folder))], cwd=ROOT, check=True)
    monkeypatch.setenv("WARPSIM_LABS", "my-labs")
    assert lab("start", "my-lab", "a")[0] == 0


def test_bad_usage_is_explained_and_loses_nothing():
    solved("a", mine="my work")
    for words, cause in [
        (["start", "toy", "a"], "not empty"),
        (["start", "nonesuch", "b"], "choose from"),
        (["start", "toy", "b", "--student", " "], "not a student ID"),
        (["check", "labs"], "lab.json is missing"),
        (["grade", "a", "a", "--student", "x"], "one folder"),
        (["grade", "a", "--csv", "no/marks.csv"], "cannot be written"),
    ]:
        status, text = lab(*words)
        assert status == 2 and cause in text
    assert Path("a/mine.trace").read_text() == "my work" and not Path("b").exists()


def test_check_gives_hints_but_no_answers():
    assert lab("check", solved("a"))[0] == 0
    Path("a/answers.txt").write_text("cycles: 1\nwhich: warps\n")
    status, text = lab("check", "a")
    assert status == 1 and "hint: Count." in text and "marked when it is graded" in text
    assert str(right_cycles("a")) not in text and "shared_memory" not in text


@pytest.mark.parametrize(
    ("written", "points"),
    [
        ("cycles: {n}", "10"),
        ("\ufeffCycles = {n:,} cycles.  # by hand\r\n", "10"),
        ("cycles:\n  {n:e}", "10"),
        ("cycles: {near}", "5"),
        ("cycles: {n}0", "0"),
        ("cycles: {n} ms", "0"),
        ("cycles: nan", "0"),
        ("cycles: 0x_{n:x}", "10"),
        ("cycles: 1\ncycles: {n}", "0"),
    ],
)
def test_numbers_as_students_write_them(written, points):
    n = right_cycles(solved("a"))
    Path("a/answers.txt").write_text(written.format(n=n, near=n * 1.05))
    assert rows("a")[0]["points.cycles"] == points


def test_a_label_may_follow_a_number_but_not_a_scale():
    for text in ("2.5x", "2.5 times", "2.5 warp instructions"):
        assert as_number(text, "") == 2.5
    scaled = ("2.5k", "2.5 million", "2.5%", "2.5 KiB", "2.5 megabytes", "2 squared")
    for text in (*scaled, "2,5", "0,375", "5/2"):
        with pytest.raises(Failed, match="not a plain number"):
            as_number(text, "")


def test_a_raised_digit_is_a_power_and_answers_have_a_limit():
    assert parse("a: 10\u00b3\nb: 5 mm\u00b2", ["a", "b"]).given == {"a": "10^3", "b": "5 mm2"}
    with pytest.raises(Failed, match="more than 5000 lines"):
        parse("a: 1\n" * 5001, ["a"])


@pytest.mark.parametrize("line", ["Row hits: 5", "row-hits = 5", "- row_hits: 5", "row_hits 5"])
def test_a_line_that_was_meant_as_an_answer_gets_a_note(line):
    names = ["why", "row_hits"]
    assert parse(f"why: so\n{line}", names).notes == [
        "answers.txt:2: this line is not read as an answer; start it with 'row_hits: '"
    ]
    assert not parse(f"row_hits: 5\nwhy: so\n{line}", names).notes


def test_choices_and_explanations():
    solved("a", answers="which: Shared memory\nwhy: =the warp has to wait\nfor ever so long a time")
    solved("b", answers="whichh: warps\nwhy: wait result")
    solved("c", answers="why: Why does a warp wait for its scoreboard in so many of the cycles?")
    a, b, c = rows("a", "b", "c")
    assert (a["points.which"], a["points.why"]) == ("10", "10")
    assert a["answer.why"] == "'=the warp has to wait for ever so long a time"
    assert b["points.why"] == c["points.why"] == "0"
    assert "answers.txt:1: there is no question 'whichh'; did you mean 'which'?" in b["notes"]


def test_half_of_the_speedups_logarithm_earns_half():
    assert rows(solved("a", mine=TRACE.format(95)))[0]["points.mine_speed"] == "20"  # 400 cycles


def test_a_hidden_case_catches_what_check_cannot():
    assert lab("check", solved("a", mine=TRACE.format("20 / size")))[0] == 0
    (row,) = rows("a")
    assert (row["points.mine"], row["points.mine_speed"]) == ("10", "0")
    assert "a hidden case: too few adds" in row["notes"]


def test_the_graders_own_config_is_used():
    solved("a", mine=TRACE.format(395))
    Path("a/machine.yaml").write_text("base: teaching\nsm.fp32.latency: 1\n")
    assert rows("a")[0]["points.mine_speed"] == "0"
    assert "machine.yaml was changed" in lab("check", "a")[1]


def test_another_variant_cannot_be_swapped_in():
    assert lab("solve", "toy", "s1", "--student", "s2")[0] == 0
    solved("s2", "--seed", "easy")
    for row in rows("s1", "s2", "--ids-from-folders"):
        assert row["points.cycles"] != "10" and "other numbers" in row["notes"]
    assert [row["status"] for row in rows("s1", "s2")] == ["duplicate"] * 2


def test_bad_submissions_get_reasons_and_disturb_nobody():
    solved("broken", mine=".trace 1\nnonsense\n")
    solved("endless", mine=TRACE.format("1 << 60"))
    Path(solved("linked"), "mine.trace").unlink()
    Path("linked/mine.trace").symlink_to(Path("labs/toy/solution/mine.trace").absolute())
    Path(solved("piped"), "answers.txt").unlink()
    os.mkfifo("piped/answers.txt")
    solved("includes", mine='#include "../solution/mine.trace"\n')
    Path(solved("nameless"), "lab.json").write_text("[1]")
    assert lab("solve", "toy", "wrapped/lab", "--student", "wrapped")[0] == 0
    expected = {
        "broken": ("40", "mine.trace:2"),
        "endless": ("40", "time limit of 1 s"),
        "linked": ("40", "not a plain file inside"),
        "piped": ("60", "not a plain file inside"),
        "includes": ("40", "mine.trace:1: it includes a file from outside"),
        "nameless": ("0", "lab.json is not as"),
        "absent": ("0", "no such folder"),
        "wrapped": ("100", ""),
    }
    for row, (score, reason) in zip(rows("-j", 2, *expected), expected.values(), strict=True):
        assert row["score"] == score and reason in row["notes"], row
    assert rows("nameless", "--lab", "toy", "--ids-from-folders")[0]["score"] == "100"


@pytest.mark.parametrize("place", ["zed/lab2", "zed/Archive/labs/two"])
def test_work_is_found_further_down_without_its_ticket(place):
    assert lab("solve", "toy", place, "--student", "zed")[0] == 0
    Path(place, "lab.json").unlink()
    assert lab("start", "2", "zed/another")[0] == 0
    write_files(Path("zed/__MACOSX"), {"answers.txt": b""})
    (row,) = rows("zed", "--lab", "toy", "--ids-from-folders")
    assert (row["score"], row["notes"]) == ("100", "")


def test_two_folders_of_work_are_not_guessed_between():
    solved("zed/new"), solved("zed/old")
    (row,) = rows("zed", "--lab", "toy", "--ids-from-folders")
    assert row["status"] == "unreadable" and "new, old" in row["notes"]


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        *(("answers.txt", x) for x in ("Answers.txt", "answers.txt.txt", "answers (1).TXT")),
        *(("mine.trace", x) for x in ("mine.trace.txt", "MINE.trace.trace")),
    ],
)
def test_a_near_name_is_accepted_with_a_note(name, saved):
    Path(solved("a"), name).rename(Path("a", saved))
    (row,) = rows("a")
    assert (row["score"], row["notes"]) == ("100", f"{saved} is taken as {name}")


def test_near_names_are_not_guessed_between():
    Path(solved("a"), "answers.txt.txt").write_text("cycles: 1")
    (row,) = rows("a")
    assert (row["score"], row["notes"]) == ("100", "answers.txt is marked, and not answers.txt.txt")
    Path("a/answers.txt").rename("a/Answers.txt")
    (row,) = rows("a")
    assert row["score"] == "60" and "Answers.txt, answers.txt.txt" in row["notes"]


def test_check_waits_out_a_limit_once_but_grade_tries_every_item():
    more = """
@lab.program(correct=10, speed=0, hint="")
def other(work):
    return [Case("machine.yaml", "mine.trace", params={"size": 0})]
"""
    Path("labs/toy/lab.py").write_text(TOY["lab.py"] + more)
    solved("a", mine=TRACE.format("1 + (size << 60)"))
    text = lab("check", "a")[1]
    assert text.count("time limit") == text.count("not run, as an earlier run") == 1
    assert rows("a")[0]["points.other"] == "10"


def test_a_fault_in_the_lab_is_not_held_against_the_student():
    solved("a")
    Path("labs/toy/solution/mine.trace").write_text("nonsense")
    status, text = lab("grade", "a", "--csv", "marks.csv")
    (row,) = csv.DictReader(io.StringIO(Path("marks.csv").read_text()))
    assert status == 1 and "the lab's own files fail" in text
    assert (row["status"], row["score"]) == ("grader_error", "")


def test_nor_is_a_full_disk(monkeypatch):
    solved("a", mine="nonsense")
    assert rows("a")[0]["status"] == "graded"
    monkeypatch.setattr("warpsim.lab._work.LEAST_ROOM", 1 << 62)
    status, text = lab("grade", "a")
    assert status == 1 and "grader_error" in text and "the disk is full" in text


def test_outputs_are_tried_before_grading_and_one_that_fails_spares_the_other():
    solved("a")
    status, text = lab("grade", "a", "--gradescope", "a/mine.trace/out")
    assert status == 2 and text == "a/mine.trace/out/results.json: error: Not a directory\n"
    status, text = lab("grade", "a", "--csv", "a/answers.txt")
    assert status == 2 and "part of the work" in text
    status, text = lab("grade", "a", "--csv", "/dev/full", "--gradescope", "out.json")
    assert status == 2 and text == "/dev/full: error: No space left on device\n"
    assert json.loads(Path("out.json").read_text())["score"] > 0


@pytest.mark.parametrize("word", ["list", "--help"])
def test_a_full_standard_output_is_a_message(word, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "warpsim.lab", word]
        done = subprocess.run(
            command,
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
            check=False,
            cwd=ROOT / "tools/python",
        )
    assert done.returncode == 2
    assert done.stderr == "standard output: error: cannot write: No space left on device\n"


def test_gradescope_results():
    solved("a", mine=TRACE.format(95))
    assert lab("solve", "toy", "b", "--student", "../b")[0] == 0
    rows("a", "b", "--gradescope", "out")
    rows("a", "--gradescope", "one/results.json")
    assert sorted(path.name for path in Path("out").iterdir()) == ["_._b", "a"]
    results = json.loads(Path("one/results.json").read_text())
    assert results == json.loads(Path("out/a/results.json").read_text())
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 80
    assert [test["max_score"] for test in results["tests"]] == [10, 10, 20, 20, 40]
    shown = [test["name"] for test in results["tests"] if test["visibility"] == "visible"]
    assert shown == ["cycles", "why"]


def test_a_plugin_that_crashes_or_does_not_compile():
    script = """
from warpsim.lab import Case, Lab
lab = Lab("Plug-in", submit=["mine.cpp"])
@lab.program(correct=100, speed=0, hint="")
def mine(work):
    return [Case("teaching", "by_hand", plugins=["mine.cpp"])]
"""
    files = {"lab.py": script.encode(), "handout.md": b"", "starter/mine.cpp": b""}
    write_files(Path("labs/native"), files)
    sources = {
        "crashes": "#include <warpsim/plugin.h>\nconst int kCrash = (__builtin_trap(), 0);",
        "broken": "int x = ;",
    }
    for name, source in sources.items():
        assert lab("start", "native", name, "--student", name)[0] == 0
        Path(name, "mine.cpp").write_text(source)
    crashes, broken = rows(*sources)
    assert crashes["score"] == broken["score"] == "0"
    assert "crash" in crashes["notes"]
    assert " mine.cpp:1:9: error" in broken["notes"]
