"""What exceeds a limit is refused before it takes the host's time or memory."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from accelsim_files import grouped, write
from harness import INPUTS, SIM, sim

# A child's peak memory starts from its parent's, so a small process stands between.
MEASURE = """\
import resource, subprocess, sys
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
status = subprocess.run(sys.argv[1:]).returncode
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(status, used.ru_maxrss // (1024 if sys.platform == "darwin" else 1))
"""


def many(pattern, count):
    return "".join(pattern.format(k, k + 1) for k in range(count))


def sparse(name, size):
    os.truncate(write(name, ""), size)
    return name


def config(text):
    return ["describe", write("m.yaml", text)]


def machine(settings, trace="fma.trace"):
    return ["teaching", trace, *(f"--set={each}" for each in settings.split())]


def workload(buffers="", launches=""):
    text = INPUTS["count.yaml"].replace("launches:\n", f"{buffers}\nlaunches:\n{launches}\n")
    return ["teaching", write("w.yaml", text)]


def sweep(text):
    return ["sweep", write("s.yaml", "config: teaching\ninputs: fma.trace\n" + text), "-o", "out"]


def compare(text):
    return ["compare", write("a.json", text), "a.json"]


HUGE_BLOCKS = ".trace 1\n.kernel k grid=100000 block=32 shared=32MiB\n  exit\n.end\n"
FILLED = "  x: {type: f32, count: 2e8, init: {uniform: [0, 1]}}\n"  # 800 MB
LAUNCH = "  - {{kernel: count, grid: 1, args: [out], {}}}"
CASES = {
    "repeat is 1000000000": lambda: workload(FILLED, LAUNCH.format("block: 4, repeat: 1e9")),
    "makes 100001 launches": lambda: workload(FILLED, LAUNCH.format("block: 4, repeat: 1e5")),
    "4096": lambda: workload(FILLED, LAUNCH.format("block: 4096")),
    "nest": lambda: workload(
        FILLED + "  y: {type: f32, count: 1, init: {formula: " + "(" * 300 + "1" + ")" * 300 + "}}"
    ),
    "leads back": lambda: config("base: m.yaml"),
    "expands to more": lambda: config("a0: &a0 x\n" + many("a{1}: &a{1} [*a{0}, *a{0}]\n", 60)),
    "nested more than 64": lambda: config("a: " + "[" * 3_000_000),
    "one value or comment": lambda: config("- [" + "1," * 1_000_000 + "]"),
    "at most 10000 keys": lambda: config(many("k{0}: 1\n", 10_001)),
    "larger than 32 MiB": lambda: ["describe", sparse("m.yaml", 8 << 30)],
    "not text": lambda: ["describe", "/dev/zero"],
    "Is a directory": lambda: ["describe", "."],
    "larger than 256 MiB": lambda: [*machine(""), "--plugin", sparse("p.cpp", 8 << 30)],
    "from 1 to 4096": lambda: machine("sm.count=1e9"),
    "1048576 warps": lambda: machine("sm.count=4096 sm.sub_cores=16 sm.max_warps=1024"),
    "of caches each": lambda: machine("sm.count=4096 sm.sub_cores=64 l0i.size=16MiB"),
    "need 1047552 links": lambda: machine("l2.slices=1024 l2.partitions=1024"),
    "1000 resident blocks would hold 31.25 GiB": lambda: machine(
        "sm.count=1000 l1.size=63MiB shared.size=63MiB", "huge.trace"
    ),
    "'y' needs 800 MiB, but only 224": lambda: workload(
        "  x: &x {type: u8, count: 800 MiB, init: iota}\n  y: *x"
    ),
    "of this computer's": lambda: workload(
        "  x: {type: f64, count: 1e13, init: iota, residence: managed}"
    ),
    "but /dev/zero has more": lambda: workload(
        "  x: {type: u8, count: 4, init: {file: /dev/zero}}"
    ),
    "x.bin has 8589934592": lambda: workload(
        f"  x: {{type: u8, count: 4, init: {{file: {sparse('x.bin', 8 << 30)}}}}}"
    ),
    "more than 10000 entries": lambda: workload(many("  x{0}: {{}}\n", 10_000)),
    "repeat is 1000000000000": lambda: workload(launches="  - {wait: all, repeat: 1e12}"),
    "200000 waits": lambda: workload(launches="  - {wait: all, repeat: 1e5}\n" * 2),
    "a million combinations": lambda: sweep("set:\n" + many("  k{0}: 1..1000\n", 4)),
    "more than 100000 points": lambda: sweep("set:\n" + many("  k{0}: [1, 2]\n", 19)),
    "more than 500000 values": lambda: sweep("set:\n" + many("  k{0}: 1..99999\n", 900)),
    "this sweep has more than": lambda: sweep("where: k0 > 5\nset: {k0: 1..1000, k1: 1..1000}"),
    "over 1000000 lines": lambda: machine(
        "", write("t.trace", ".trace 1\n" + "exit\n" * 1_000_001)
    ),
    "a list has at most": lambda: machine("", write("l.g", "MemcpyHtoD,0x0,4\n" * 1_000_001)),
    "a header has at most": lambda: machine("", write("k.traceg", many("-k{0} = 1\n", 1001))),
    "262144 different instructions": lambda: machine(
        "",
        write(
            "k.traceg", grouped([[[f"{16 * k:x} ffffffff 0 NOP 0 0" for k in range(2**18 + 1)]]])
        ),
    ),
    "at most 1000 names": lambda: sweep("set:\n" + many("  k{0}: 1\n", 1001)),
    "a.json: error: this is not a file": lambda: compare("[" * 100_000),
    "not a file of results": lambda: compare('["schema"' + ",{}" * 300_000 + "]"),
}


@pytest.mark.parametrize("cause", CASES)
def test_a_refusal_names_its_cause_and_takes_little_memory(cause):
    write("huge.trace", HUGE_BLOCKS)
    command = [sys.executable, "-SIc", MEASURE, SIM, *CASES[cause]()]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    status, kib = map(int, done.stdout.split()[-2:])
    assert status == 2 and cause in done.stderr
    assert kib * 1024 < 200e6


def test_a_launch_may_take_its_shape_from_a_buffer():
    words = workload("  b_1: {type: u32, init: {values: [2]}}", LAUNCH.format("block: 'b_1[0]'"))
    assert "2 launches" in sim(words).stdout


def test_a_large_workload_in_json_is_within_the_limits():
    values = ",".join(["7"] * 270_000)  # more commas than one YAML value may hold
    launch = '{"kernel": "count", "grid": 1, "block": 1, "args": ["x"]}'
    buffer = f'{{"type": "u8", "init": {{"values": [{values}]}}}}'
    write("w.yaml", f'{{"ptx": "count.ptx", "buffers": {{"x": {buffer}}}, "launches": [{launch}]}}')
    sim("teaching w.yaml --dump x=x.bin")
    assert Path("x.bin").read_bytes() == bytes(4) + b"\7" * 269_996


def test_a_sweep_computes_a_point_again_whose_file_nests_without_end():
    words = sweep("")
    sim(words)
    table = Path("out/results.csv").read_text()
    (point,) = Path("out/points").iterdir()
    deep = '{"a":' * 100_000 + "1" + ',"b":2}' * 100_000
    point.write_text(point.read_text().replace('"point": {', f'"point": {{"a": {deep}, ', 1))
    assert "1 computed now" in sim(words).stdout
    assert Path("out/results.csv").read_text() == table
