"""A full disk, a closed pipe and an unwritable path give a message, and spoil no earlier file."""

import json
import os
import resource
from pathlib import Path

import pytest
from harness import INPUTS, limited, new_files, sim
from sweeping import FMA, FOR_EVER, SLOW_TRACE, cells, computed, sweep

WRITERS = [
    "teaching {input} --json",
    "teaching {input} --csv",
    "teaching {input} --html",
    "teaching {input} --timeline",
    "teaching w.yaml --dump out=",
    "record teaching {input} -o",
    "point teaching {input} -o",
    "bound teaching {input} --json",
    "describe teaching --json",
    "numerics show e4m3 --json",
    "init count.ptx --force -o",
]
OUTPUT = "out.wtrace"  # which suits them all


def writing(words, endless):
    grid = "2000000000" if endless else "1"
    Path("w.yaml").write_text(INPUTS["count.yaml"].replace("grid: 1", f"grid: {grid}"))
    words = words.format(input="endless.trace" if endless else "fma.trace")
    return words + ("" if words.endswith("=") else " ") + OUTPUT


def room_for(size):
    return {"preexec_fn": limited(resource.RLIMIT_FSIZE, size)}


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize("words", WRITERS)
@pytest.mark.parametrize(("room", "endless"), [(0, True), (9, False)], ids=["full", "filling"])
def test_an_output_without_room_keeps_its_old_contents(words, room, endless):
    Path(OUTPUT).write_text("old")
    done = sim(writing(words, endless), 2, **room_for(room))
    assert f"{OUTPUT}: error: cannot write: File too large" in done.stderr
    assert Path(OUTPUT).read_text() == "old"
    assert new_files() == [OUTPUT, "w.yaml"]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("no/r.csv", "No such file"),
        ("fma.trace/r.csv", "Not a directory"),
        (".", "Is a directory"),
        ("r" * 300, "File name too long"),
        ("loop", "Too many levels of symbolic links"),
        ("astray", "No such file"),
        ("/dev/fd/99", "Bad file descriptor"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_path_is_found_before_the_run(path, cause):
    Path("loop").symlink_to("loop")
    Path("astray").symlink_to("no/r.csv")
    error = sim(f"teaching endless.trace --csv {path}", 2).stderr
    assert error.startswith(f"{path}: error: cannot write: {cause}")


@pytest.mark.parametrize("failing", ["json", "csv", "html", "timeline", "dump", "report"])
def test_one_output_that_fails_costs_no_other(failing):
    names = ["json", "csv", "html", "timeline", "dump", "report"]
    paths = {name: "/dev/full" if name == failing else name for name in names}
    flags = " ".join(f"--{name} {paths[name]}" for name in names[:4])
    with Path(paths["report"]).open("w") as report:
        done = sim(f"teaching count.yaml {flags} --dump out={paths['dump']}", 2, stdout=report)
    assert done.stderr.count("error: cannot write: No space left on device") == 1
    assert new_files() == sorted(set(names) - {failing})
    assert all(Path(name).stat().st_size > 0 for name in new_files())


@pytest.mark.parametrize(
    "words",
    [
        "--version",
        "describe teaching",
        "teaching fma.trace --json -",
        "teaching count.yaml --dump out=-",
        "print r.wtrace",
        "compare r.json r.json",
        "lower teaching count.ptx",
        "completion bash",
    ],
)
def test_a_closed_pipe_is_a_message(words, closed_pipe):
    sim("record teaching fma.trace -o r.wtrace --json r.json")
    assert "standard output: error: cannot write" in sim(words, 2, stdout=closed_pipe).stderr


def test_a_closed_standard_output_is_found_before_the_run_and_spills_into_no_file():
    done = sim("teaching endless.trace --json - --csv r.csv", 2, preexec_fn=lambda: os.close(1))
    assert "standard output" in done.stderr
    assert new_files() == []


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_log_that_a_standard_stream_goes_to_is_added_to(stream):
    Path("log").write_text("earlier\n")
    with Path("log").open("a") as log:
        sim(f"teaching fma.trace --csv /dev/{stream}", warns=True, **{stream: log})
    assert Path("log").read_text().startswith("earlier\nlaunch,status,")


def test_a_link_stays_a_link_though_its_file_is_new():
    Path("latest").symlink_to("r.json")
    sim("teaching fma.trace --json latest")
    assert Path("latest").is_symlink()
    assert json.loads(Path("r.json").read_text())["status"] == "ok"


def test_a_working_folder_that_has_gone_is_no_bug_of_ours():
    Path("gone").mkdir()
    done = sim("sweep --merge -o out", 2, cwd="gone", preexec_fn=Path("../gone").rmdir)
    assert "No such file or directory" in done.stderr


@pytest.mark.parametrize("blocked", ["results.csv", "index.html", "points", "plots"])
def test_a_sweep_finds_what_it_cannot_write_before_its_first_point(blocked):
    Path("slow.trace").write_text(SLOW_TRACE)
    text = f"config: teaching\ninputs: [slow.trace]\nparams: {{passes: [{FOR_EVER}]}}\n"
    sweep(text, "--pending list")
    Path("out/points").rmdir()
    path = Path("out", blocked)
    (path.mkdir if path.suffix else path.touch)()
    assert f"out/{blocked}: error: cannot" in sweep(text, status=2).stderr


def test_a_sweep_that_fills_the_disk_keeps_its_table_and_its_points():
    sweep(FMA + "params: {n: [1, 2]}")
    before = {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}
    del before[Path("out/sweep.json")]

    Path("sweep.yaml").write_text(FMA + "params: {n: [1, 2, 3]}")
    assert "cannot write" in sim("sweep sweep.yaml -o out", 2, **room_for(4096)).stderr
    assert {path: path.read_bytes() for path in before} == before
    assert not list(Path("out").rglob("*.tmp"))
    assert computed(sim("sweep sweep.yaml -o out")) == 1


def test_a_sweep_into_a_closed_pipe_still_writes_its_table(closed_pipe):
    Path("sweep.yaml").write_text(FMA)
    assert "standard output" in sim("sweep sweep.yaml -o out", 2, stdout=closed_pipe).stderr
    assert cells("status") == ["ok"]


def test_copies_that_do_not_fit_a_work_folder_are_taken_back():
    Path("large").write_bytes(bytes(9999))
    words = "exec teaching --work-folder there --file fma.trace --file large -- true"
    assert "large: error: cannot copy it" in sim(words, 2, **room_for(4096)).stderr
    assert list(Path("there").iterdir()) == []


def test_a_temporary_folder_that_cannot_be_made_names_tmpdir(monkeypatch):
    monkeypatch.setenv("TMPDIR", "/proc")
    error = sim("exec teaching --work-folder - -- true", 2).stderr
    assert error.startswith("/proc: error: cannot make a temporary folder") and "TMPDIR" in error


@pytest.mark.parametrize(
    ("words", "file"),
    [
        ("teaching count.yaml --json", "count.ptx"),
        ("m.yaml count.yaml --dump out=", "base.yaml"),
        ("teaching count.yaml --dump out=", "count.ptx"),
        ("init count.ptx --force -o", "count.ptx"),
        ("m.yaml fma.trace --csv", "base.yaml"),
        ("record teaching count.yaml -o", "link.wtrace"),
        ("bound teaching count.yaml --json", "count.ptx"),
        ("describe m.yaml --json", "base.yaml"),
        ("point teaching fma.trace -o", "fma.trace"),
        ("point teaching count.yaml -o", "count.ptx"),
        ("sweep s.yaml -o out --slurm", "s.yaml"),
        ("sweep s.yaml -o out --parallel", "base.yaml"),
    ],
)
def test_no_output_replaces_a_file_that_the_command_reads(words, file):
    Path("base.yaml").write_text("sm.count: 2")
    Path("m.yaml").write_text("base: base.yaml")
    Path("s.yaml").write_text("config: m.yaml\ninputs: fma.trace")
    Path("link.wtrace").symlink_to("count.ptx")
    before = Path(file).read_bytes()
    assert "both an input and an output" in sim(f"{words} {file}".replace("= ", "="), 2).stderr
    assert Path(file).read_bytes() == before


def test_a_dump_may_replace_the_file_that_its_buffer_came_from():
    Path("out.bin").write_bytes(bytes(16))
    text = INPUTS["count.yaml"].replace("count: 4", "init: {file: out.bin}")
    Path("w.yaml").write_text(text)
    sim("teaching w.yaml --dump out=out.bin")
    assert Path("out.bin").read_bytes()[::4] == bytes([0, 1, 2, 3])


def test_two_arrays_do_not_go_to_one_file():
    assert "two outputs" in sim("numerics quantize s8 1 -o q.npy --codes q.npy", 2).stderr
