"""`sim` as a process: terminals, signals, and a host that runs out of things."""

import contextlib
import json
import os
import pty
import resource
import select
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness import INPUTS, PATIENCE, SIM, limited, new_files, sim


@contextlib.contextmanager
def started(words, **options):
    """`sim` in a process group of its own, as a shell would start it."""
    process = subprocess.Popen([SIM, *words.split()], start_new_session=True, **options)
    try:
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


@pytest.fixture
def terminal(monkeypatch):
    """The ends of a terminal: the one that we read, and the one that `sim` writes."""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    ends = pty.openpty()
    yield ends
    for end in ends:
        os.close(end)


def read_until(screen, wanted):
    text = b""
    while wanted not in text:
        assert select.select([screen], [], [], PATIENCE)[0], text
        text += os.read(screen, 4096)
    return text


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_colour_unless_refused(terminal, monkeypatch, no_color):
    screen, device = terminal
    monkeypatch.setenv("NO_COLOR", no_color)
    with started("teaching fma.trace", stdout=device):
        assert (b"\033[" in read_until(screen, b"Verdict")) == (not no_color)


def test_a_terminal_shows_progress_and_ctrl_c_gives_partial_results(terminal):
    # accel-sim/accel-sim-framework#120
    screen, device = terminal
    words = "teaching endless.trace --json r.json"
    with started(words, stdout=subprocess.PIPE, stderr=device) as process:
        read_until(screen, b" left")
        process.send_signal(signal.SIGINT)
        assert b"PARTIAL    interrupted" in process.communicate(timeout=PATIENCE)[0]
        assert process.returncode == 130
        read_until(screen, b"\r\033[K")  # the bar is erased
    document = json.loads(Path("r.json").read_text())
    assert (document["status"], document["partial"]) == ("interrupted", True)
    assert document["total"]["cycles"] > 0
    assert new_files() == ["r.json"]


def test_a_run_of_hours_suggests_sampling():
    with started("teaching endless.trace", stderr=subprocess.PIPE) as process:
        assert b"will take minutes" in read_until(process.stderr.fileno(), b"--sample")


def test_one_wave_of_long_blocks_suggests_sampling_before_any_has_ended():
    # All 1,024 blocks are resident, and each counts to 2^32.
    loop = "again: add.u32 %r0, %r0, 1; setp.ne.u32 %p, %r0, 0; @%p bra again; ret;"
    Path("count.ptx").write_text(INPUTS["count.ptx"].replace("ret;", f".reg .pred %p; {loop}"))
    Path("count.yaml").write_text(INPUTS["count.yaml"].replace("grid: 1", "grid: 1024"))
    words = "teaching count.yaml --set sm.count=128 --json r.json"
    with started(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert b"will take minutes" in read_until(process.stderr.fileno(), b"--sample")
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130
    assert json.loads(Path("r.json").read_text())["status"] == "interrupted"


def test_ctrl_c_while_sampling_looks_ahead_is_no_run_by_value(terminal):
    screen, device = terminal
    Path("long.trace").write_text(INPUTS["endless.trace"].replace("20000", "2000000000"))
    words = "teaching long.trace --sample --sample-size 1e8"
    with started(words, stdout=subprocess.PIPE, stderr=device) as process:
        read_until(screen, b" so far")
        process.send_signal(signal.SIGINT)
        report = process.communicate(timeout=PATIENCE)[0]
    assert b"PARTIAL    interrupted" in report and b"not timed: stopped before it began" in report


def test_a_second_ctrl_c_stops_at_once():
    os.mkfifo("never.trace")  # reading it blocks, so the first Ctrl-C goes unheeded
    with started("teaching never.trace --json r.json") as process:
        wait_until(lambda: len(new_files()) == 2)

        def pressed_enough():
            process.send_signal(signal.SIGINT)
            return process.poll() is not None

        wait_until(pressed_enough)
        assert process.returncode == 130
    assert new_files() == ["never.trace"]


def test_ctrl_c_while_compiling_leaves_nothing(tmp_path, monkeypatch):
    compiler = tmp_path / "nvcc"
    compiler.write_text(f"#!/bin/sh\n: > '{tmp_path}/compiling'\nexec sleep {PATIENCE}\n")
    compiler.chmod(0o755)
    monkeypatch.setenv("WARPSIM_CUDA_COMPILER", str(compiler))
    monkeypatch.setenv("TMPDIR", str(Path.cwd()))
    Path("k.cu").write_text("__global__ void k() {}\n")
    Path("k.yaml").write_text("cuda: k.cu\nlaunches: [{kernel: k, grid: 1, block: 1}]\n")
    with started("teaching k.yaml --json r.json", stderr=subprocess.PIPE) as process:
        wait_until((tmp_path / "compiling").exists)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=PATIENCE)[1] == b""
        assert process.returncode == 130
    assert new_files() == ["k.cu", "k.yaml"]


def test_sigterm_leaves_no_files():
    with started("record teaching endless.trace -o r.wtrace --json r.json") as process:
        wait_until(lambda: len(new_files()) == 2)
        process.terminate()
        assert process.wait(PATIENCE) == -signal.SIGTERM
    assert new_files() == []


def test_running_out_of_memory_is_a_message():
    unchecked = Path("count.yaml").read_text().split("expect:")[0]
    Path("big.yaml").write_text(unchecked.replace("count: 4}", "count: 2e9}"))
    done = sim("rtx4090 big.yaml", 2, preexec_fn=limited(resource.RLIMIT_AS, 2**30))
    assert "more than this computer" in done.stderr

    Path("huge.trace").write_text("#" * 2**27)
    done = sim("teaching huge.trace", 2, preexec_fn=limited(resource.RLIMIT_AS, 2**27))
    assert "run out of memory" in done.stderr
