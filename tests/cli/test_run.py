"""`sim run`, `record`, `print` and `init`, and what they write."""

import csv
import json
import re
import struct
from pathlib import Path

import pytest
from harness import ROOT, new_files, results, sim, without_host


def test_results_have_the_documented_shape():
    document = results("teaching fma.trace")
    assert (document["schema"], document["status"], document["partial"]) == (1, "ok", False)
    assert document["machine"]["name"] == "teaching"
    assert document["host"]["seconds"] > 0
    assert document["host"]["peak_rss_bytes"] > 0
    (kernel,) = document["kernels"]
    assert (kernel["name"], kernel["grid"], kernel["block"]) == ("fma", [1, 1, 1], [64, 1, 1])
    assert kernel["warp_instructions"] == 2 * 11
    assert kernel["thread_instructions"] == 64 * 11
    assert kernel["flops"] == 64 * 10 * 2
    assert kernel["lane_utilization"] == 1
    assert kernel["ipc"] == 22 / kernel["cycles"]
    assert sum(kernel["stalls"].values()) == kernel["counters"]["sm.warp_cycles"]

    manual = (ROOT / "docs/results.md").read_text()
    fields = [*document, *kernel, *kernel["stalls"], *document["total"]]
    assert [field for field in fields if f"`{field}`" not in manual] == []


def test_the_short_form_and_a_short_window_change_nothing():
    expected = without_host(results("run teaching count.yaml"))
    assert without_host(results("teaching count.yaml")) == expected
    assert without_host(results("--window 1 teaching count.yaml")) == expected


def test_settings_and_parameters_reach_the_run():
    document = results("teaching fma.trace --set sm.count=9 --param n=1e2 --set=sm.count=3")
    assert document["machine"]["config"]["sm.count"] == 3
    assert document["total"]["warp_instructions"] == 2 * 101


def test_the_first_example_fits_a_screen():
    report = sim("rtx4090 sgemm_tiled --param n=64").stdout
    assert "passed" in report
    assert "of 82.6 TFLOP/s" in report
    assert report.isascii()
    assert "\033" not in report
    assert len(report.splitlines()) <= 35
    assert max(map(len, report.splitlines())) <= 80


def test_files_come_with_the_report_and_agree():
    assert "Time" in sim("teaching three.trace --json r.json --csv r.csv").stdout
    assert new_files() == ["r.csv", "r.json"]
    kernels = json.loads(Path("r.json").read_text())["kernels"]
    rows = list(csv.DictReader(Path("r.csv").read_text().splitlines()))
    assert [row["name"] for row in rows] == ["a", "b", "c"]
    assert [int(row["cycles"]) for row in rows] == [kernel["cycles"] for kernel in kernels]
    assert [row["counters.l1.sector_hits"] for row in rows] == ["0"] * 3
    assert sim("teaching three.trace --csv -").stdout == Path("r.csv").read_text()


def test_dump_writes_a_buffer():
    sim("teaching count.yaml --dump out=out.bin --dump out=out.npy")
    assert Path("out.bin").read_bytes() == struct.pack("<4I", 0, 1, 2, 3)
    assert Path("out.npy").read_bytes().startswith(b"\x93NUMPY")
    assert sim("teaching count.yaml --dump out=-").stdout.encode() == Path("out.bin").read_bytes()


def test_functional_checks_values_and_times_nothing():
    document = results("teaching count.yaml --functional")
    assert document["checks"][0]["passed"]
    assert document["total"]["warp_instructions"] == 6
    assert [document["total"][field] for field in ("cycles", "ipc", "stalls")] == [None] * 3


@pytest.mark.parametrize(
    ("launches", "timed"),
    [("1:2", [False, True]), ("1", [False, True]), (":1", [True]), ("2:", [False, False, True])],
)
def test_launches_is_a_slice(launches, timed):
    kernels = results(f"teaching three.trace --launches {launches}")["kernels"]
    assert [kernel["cycles"] is not None for kernel in kernels] == timed


@pytest.mark.parametrize(
    ("flag", "field"), [("--max-cycles", "cycles"), ("--max-instructions", "warp_instructions")]
)
def test_a_limit_gives_partial_results(flag, field):
    document = results(f"teaching endless.trace {flag} 1e4")
    assert (document["status"], document["partial"]) == ("truncated", True)
    assert not document["kernels"][0]["complete"]
    assert document["total"][field] == pytest.approx(1e4, rel=0.05)
    assert "PARTIAL" in sim(f"teaching endless.trace {flag} 1e4").stdout


@pytest.mark.parametrize(
    ("words", "status", "mark"),
    [
        ("count.yaml --param threads=3", "wrong_result", "FAILED: 1 wrong of 4"),
        ("count.yaml --param threads=128", "fault", "PARTIAL"),
        ("stuck.trace", "deadlock", "PARTIAL"),
    ],
)
def test_a_failed_program_exits_1_and_still_has_results(words, status, mark):
    done = sim(f"teaching {words} --json r.json", 1)
    document = json.loads(Path("r.json").read_text())
    assert document["status"] == status
    assert document["message"] != ""
    assert document["message"] in done.stderr
    assert mark in done.stdout


def test_verbose_logs_on_standard_error():
    done = sim("teaching fma.trace --verbose")
    assert "warp instructions a second" in done.stderr
    assert done.stdout == sim("teaching fma.trace").stdout


def test_a_recording_replays_alike_and_prints():
    recorded = results("record teaching count.yaml -o count.wtrace")
    assert results("teaching count.wtrace")["kernels"] == recorded["kernels"]
    assert "st.global.u32" in sim("print count.wtrace").stdout


def test_a_run_that_fails_leaves_no_recording():
    assert "no recording" in sim("record teaching stuck.trace -o stuck.wtrace", 1).stderr
    assert new_files() == []


def test_init_writes_a_workload_that_runs_and_replaces_none_unasked():
    mine = Path("count.yaml").read_text()
    assert "--force" in sim("init count.ptx", 2).stderr
    assert Path("count.yaml").read_text() == mine
    assert "sim rtx4090 count.yaml" in sim("init count.ptx --force").stdout
    assert Path("count.yaml").read_text() == sim("init count.ptx -o -").stdout
    assert results("teaching count.yaml")["kernels"][0]["name"] == "count"


def test_every_report_says_how_far_its_machine_is_validated():
    def line(machine):
        said = results(f"{machine} fma.trace")["machine"]["validation"]
        assert f"Accuracy   {said}\n" in sim(f"{machine} fma.trace").stdout
        return said

    with (ROOT / "configs/validation.csv").open() as file:
        errors = {row[0]: row[1:] for row in csv.reader(file)}
    assert re.findall(r"(\d+)%", line("rtx4090")) == errors["rtx4090"]
    Path("mine.yaml").write_text("base: rtx4090\nsm.count: 128\n")
    assert line("mine.yaml") == line("rtx4090 --set energy.chip_scale=2") == line("rtx4090")
    assert line("mine.yaml --set sm.count=64") == "changed from a validated machine, rtx4090"
    Path("copy.yaml").write_text((ROOT / "configs/rtx4090.yaml").read_text())
    assert line("copy.yaml") == "changed from a validated machine, rtx4090"
    assert line("teaching").startswith("unknown")


def test_a_run_that_is_stopped_blames_the_queue_that_its_warps_wait_for():
    stores = ".repeat 64 i\nst.global.f32 [128 * (gtid + 1024 * i)], %f1\n.end"
    Path("t.trace").write_text(f".trace 1\n.kernel k grid=1 block=1024\n{stores}\n.end\n")
    stalls = results("teaching t.trace --max-cycles 500")["total"]["stalls"]
    assert stalls["mio_throttle"] == 0 < stalls["lg_throttle"]
