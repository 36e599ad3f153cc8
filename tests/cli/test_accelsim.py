"""Accel-Sim traces through `sim`. What single lines mean is in tests/trace/accelsim_test.cpp."""

import json
import lzma
import os
import resource
from pathlib import Path

import pytest
from accelsim_files import EXIT, SAXPY, grouped, saxpy_warp, tracez, ungrouped, write
from harness import results, sim

GOOD = grouped(SAXPY)


def total(name, options="", machine="teaching"):
    return results(f"run {machine} {name} {options}")["total"]


def one_warp(lines, machine="teaching", options=""):
    return total(write("one.traceg", grouped([[[*lines, EXIT]]])), options, machine)


def program(lines="kernel-1.traceg\nkernel-2.traceg\n", **second):
    write("app/kernel-1.traceg", GOOD)
    write("app/kernel-2.traceg", grouped(SAXPY, **second))
    return write("app/kernelslist.g", lines)


def test_counts_are_those_of_the_file():
    kernel = results("run teaching " + write("k.traceg", GOOD))["kernels"][0]
    assert kernel["name"] == "saxpy"
    assert kernel["warp_instructions"] == 4 * 6
    assert kernel["thread_instructions"] == 4 * 5 * 32
    assert kernel["flops"] == 4 * 64
    assert kernel["counters"]["global.load_sectors"] == 4 * 4


def test_every_version_and_layout_gives_the_same_results():
    numbered = [[[f"7 {line}" for line in warp] for warp in block] for block in SAXPY]
    clustered = GOOD.replace("warp = 0", "cluster id = 0,0,0\ncluster rank = 0\n\nwarp = 0")
    first, second = GOOD.split("#BEGIN_TB")[1:]
    forms = {
        "oldest.traceg": grouped(SAXPY, None),
        "1.traceg": grouped(SAXPY, "1.2"),
        "3.traceg": grouped(SAXPY, "3"),
        "4.traceg": grouped(numbered, "4", "-1", enable_lineinfo=1),
        "5.traceg": clustered,
        "6.traceg": grouped(SAXPY, "6", "3 192 NoVal"),
        "reversed.traceg": GOOD.replace(first, "@").replace(second, first).replace("@", second),
        "windows.traceg": "\ufeff" + GOOD.replace("\n", "\r\n").rstrip(),
        "k.traceg.xz": lzma.compress(GOOD[:500].encode()) + lzma.compress(GOOD[500:].encode()),
        "k.trace": ungrouped(SAXPY),
        "k.trace.xz": lzma.compress(ungrouped(SAXPY).encode()),
        "k.tracez": tracez(SAXPY),
    }
    expected = total(write("k.traceg", GOOD))["counters"]
    for name, content in forms.items():
        assert total(write(name, content))["counters"] == expected, name


def test_an_ungrouped_trace_has_two_lines_for_a_copy():
    lines = [f"0000 ffffffff 0 LDGSTS.E 2 R0 R2 4 1 {base} 4" for base in ("0x0", "0x7f0000000010")]
    found = total(write("k.trace", ungrouped([[[*lines, EXIT]]])))
    assert found["warp_instructions"] == 2
    assert found["counters"]["global.load_sectors"] == 5


def test_a_list_or_its_folder_runs_each_kernel():
    program("MemcpyHtoD,0x00007f0000000000,512\n\nkernel-1.traceg\nkernel-2.traceg\n")
    write("app/kernel-2.traceg.xz", lzma.compress(GOOD.encode()))
    Path("app/kernel-2.traceg").unlink()
    for name in ("app/kernelslist.g", "app", "app/"):
        assert [each["warp_instructions"] for each in results(f"teaching {name}")["kernels"]] == [
            24,
            24,
        ]


def test_kernels_of_different_streams_overlap():
    in_turn = results("run teaching " + program())
    at_once = results("run teaching " + program(cuda_stream_id=-140737488355328))
    assert in_turn["total"]["cycles"] == sum(each["cycles"] for each in in_turn["kernels"])
    assert at_once["total"]["cycles"] == max(each["cycles"] for each in at_once["kernels"])


def test_a_copy_lies_between_the_launches_around_it():
    lines = "kernel-1.traceg\nMemcpyHtoD,0x00007f0000000000,512\nkernel-2.traceg\n"
    found = results("run teaching " + program(lines, cuda_stream_id=7))
    assert found["total"]["cycles"] == sum(each["cycles"] for each in found["kernels"])


def test_a_dependency_through_the_upper_half_of_a_pair_costs_the_latency():
    def cycles(source):
        lines = ["0000 ffffffff 1 R2 DADD 1 R8 0", f"0010 ffffffff 1 R4 DADD 1 {source} 0"]
        return one_warp(lines, options="--set sm.fp64.latency=301 --set sm.fp64.interval=1")[
            "cycles"
        ]

    assert cycles("R3") - cycles("R6") == 300


def test_barriers_hold_warps_but_never_for_ever():
    barrier = "0010 ffffffff 0 BAR.SYNC.DEFER_BLOCKING 0 0"
    late = ["0000 ffffffff 0 NANOSLEEP 0 0 5000", barrier, barrier, barrier, EXIT]
    found = total(write("k.traceg", grouped([[late, [barrier, EXIT], []]])))
    assert found["stalls"]["barrier"] >= found["stalls"]["sleeping"] > 0


def test_voltas_steps_add_up_to_a_product():
    steps = [f"00{n}0 ffffffff 1 R{2 * n} HMMA.884.F32.F32.STEP{n} 2 R8 R10 0" for n in range(4)]
    name = write("one.traceg", grouped([[[*steps, EXIT]]], binary_version=70))
    assert total(name, machine="v100")["flops"] == 2 * 4 * 8 * 8 * 4


def test_what_a_trace_leaves_out_does_not_run():
    text = grouped(SAXPY, grid_dim="(2147483647,65535,1)", block_dim="(128,1,1)")
    done = sim(f"run teaching {write('k.traceg', text)} --json -", warns=True)
    assert f"only 2 of the grid's {2147483647 * 65535} blocks" in done.stderr
    assert "lacks some of its warps" in done.stderr
    assert json.loads(done.stdout)["total"]["warp_instructions"] == 24


def test_every_command_takes_a_trace():
    program("MemcpyHtoD,0x00007f0000000000,512\nkernel-1.traceg\nkernel-2.traceg\n")
    write("app/kernel-2.traceg", grouped([[[], saxpy_warp(0)]]))
    timed = results("record teaching app -o app.wtrace")["total"]
    assert timed["warp_instructions"] == 30
    assert total("app.wtrace") == timed
    assert total("app.wtrace", "--functional")["warp_instructions"] == 30
    assert total("app", "--functional")["flops"] == 5 * 64
    assert 0 < max(results("bound teaching app")["bounds"].values()) <= timed["time_us"]
    assert "0020  LDG.E R4, R2" in sim("run teaching app --lines --html page.html").stdout
    assert "FFMA R4, R4, R5, R6" in Path("page.html").read_text()


def test_lines_are_listed_by_source_line_then_address():
    lines = ["9 0020 ffffffff 0 NOP 0 0", "9 0010 ffffffff 0 YIELD 0 0", "4 " + EXIT]
    name = write("k.traceg", grouped([[lines]], enable_lineinfo=1))
    text = sim(f"run teaching {name} --lines").stdout
    places = [text.rindex(part) for part in ("(source):4", "EXIT", "(source):9", "YIELD", "NOP")]
    assert places == sorted(places)


def test_launches_after_the_chosen_ones_are_not_read():
    program("kernel-1.traceg\nkernel-2.traceg\nkernel-2.traceg\nkernel-missing.traceg\n")
    found = results("run teaching app --launches 1:2")
    assert [each["cycles"] is None for each in found["kernels"]] == [True, False]
    assert found["status"] == "truncated"


def test_a_sweep_sees_that_a_kernels_file_changed():
    program()
    sweep = "sweep teaching app --set sm.count=1,2 -o out"
    assert "2 computed now" in sim(sweep).stdout
    assert "0 computed now" in sim(sweep).stdout
    write("app/kernel-2.traceg", GOOD.replace("FFMA", "FADD"))
    assert "2 computed now" in sim(sweep).stdout


def test_many_kernels_need_few_open_files():
    for number in range(60):
        write(f"kernel-{number}.traceg", GOOD)
    write("kernelslist.g", "".join(f"kernel-{number}.traceg\n" for number in range(60)))

    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (20, 20))

    assert "60 launches" in sim("run teaching kernelslist.g", preexec_fn=limit).stdout


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("FFMA", "FFNA", 19, "unknown opcode 'FFNA'\n  hint: did you mean 'FFMA'?"),
        ("FFMA", "HGMMA.64x8x16.F32", 19, "'HGMMA' is not supported"),
        ("FFMA", "UTMALDG.2D", 19, "no tensor memory accelerator"),
        ("R5", "R256", 19, "'R256' is not a register"),
        ("3 R4 R5 R6 0", "3 R4 R5", 19, "expected a register, but the line ends"),
        ("0030 ffffffff", "0030 1ffffffff", 19, "a mask of 32 lanes, but found '1ffffffff'"),
        ("0030", "f" * 17, 19, "an instruction's address"),
        ("R2 4 1", "R2 4 3", 18, "an address mode of 0, 1 or 2"),
        ("R2 4 1", "R2 4 2", 18, "a delta for each lane"),
        ("R2 4 1 0x7f0000000000 4", "R2 0", 18, "'LDG' needs addresses"),
        ("R6 0", "R6 0 1 2 3", 19, "expected the end of the line, but found '3'"),
        ("insts = 6", "insts = 9000000000", 22, "warp 0 ends after 6 of its 9000000000"),
        ("insts = 6", "insts = 5", 21, "more lines than its 'insts' says"),
        ("warp = 1", "warp = 0", 22, "warp 0 comes twice"),
        ("warp = 1", "warp = 2", 22, "a block of 64 threads has no warp 2"),
        ("(64,1,1)", "(40,1,1)", 24, "warp 1 has only 8 threads"),
        ("block = 1,0,0", "block = 0,1,0", 32, "lies outside the grid"),
        ("block = 1,0,0", "block = 0,0,0", None, "block 0 is in this trace twice"),
        ("(2,1,1)", "(2,0,1)", 3, "a dimension of the grid is 0"),
        ("(64,1,1)", "(4294967295,4294967295,2)", 4, "the block is too large"),
        ("version = 5", "version = 9", 9, "unknown tracer version '9'"),
        ("-nregs = 16\n", "", 9, "the header lacks '-nregs = '"),
        ("nregs = 16", "nregs = 999", None, "a thread needs 999 registers"),
        ("FFMA", "FF\x1bMA", 19, r"unknown opcode 'FF\x1bMA'"),
    ],
)
def test_a_bad_line_is_named(old, new, line, message):
    error = sim("run teaching " + write("k.traceg", GOOD.replace(old, new, 1)), 2).stderr
    assert error.startswith(f"k.traceg:{line}: error: " if line else "k.traceg: error: ")
    assert message in error


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("k.traceg", "", "this is not a kernel's trace"),
        ("k.traceg", GOOD[: GOOD.index("#BEGIN_TB")], "this trace has no instructions"),
        ("k.traceg", GOOD[: GOOD.rindex("#END_TB")], "k.traceg:48: error: the file ends inside"),
        ("k.traceg", GOOD + "\0\0", "NUL"),
        ("k.traceg", GOOD + "x" * 2**21, "k.traceg:50: error: this line is longer than 1 MiB"),
        ("k.traceg.xz", lzma.compress(GOOD.encode())[:-30], "this xz file is cut short"),
        ("k.traceg.xz", lzma.compress(GOOD.encode())[:30] + bytes(500), "this xz file is damaged"),
        ("k.tracez", tracez(SAXPY)[:-3], "this .tracez is damaged or cut short"),
        ("k.tracez", tracez(SAXPY).replace(b"FFMA", b"FFNA"), "block 0,0,0, warp 0: unknown op"),
        ("list.g", "", "this list names no kernel"),
        ("list.g", "\nkernel-9.traceg\n", "list.g:2: error: cannot read 'kernel-9.traceg'"),
        ("list.g", "MemcpyHtoD,0x10,-1\n", "list.g:1: error: expected a number of bytes"),
    ],
    ids=lambda value: value if len(value) < 40 and isinstance(value, str) else "",
)
def test_a_bad_file_is_refused(name, content, message):
    assert message in sim("run teaching " + write(name, content), 2).stderr


def test_wrong_uses_are_refused():
    program()
    assert "sm.warp_size=32" in sim("run teaching app --set sm.warp_size=16", 2).stderr
    assert "has no parameters" in sim("run teaching app --param n=1", 2).stderr
    assert "both an input and an output" in sim("teaching app --csv app/kernel-2.traceg", 2).stderr
    os.mkfifo("pipe.traceg")
    assert "not a plain file" in sim("run teaching pipe.traceg", 2).stderr


@pytest.mark.parametrize(
    ("name", "instructions"),
    [
        ("v3-sm80-bfs", 159509),
        ("v5-sm80-vectoradd", 26601),
        ("v5-sm90-ffma", 1328),
        ("v5late-sm90-atax-excerpt/kernel-1.traceg", 60),
        ("v6-sm90-atax-excerpt/kernel-1.traceg", 60),
    ],
)
def test_traces_from_real_gpus_keep_their_counts(name, instructions):
    folder = os.environ.get("WARPSIM_ACCELSIM_TRACES")
    if folder is None:
        pytest.skip("WARPSIM_ACCELSIM_TRACES does not name a folder of real traces")
    done = sim(["rtx3090", f"{folder}/{name}", "--json", "-"], warns="sm90" in name)
    assert json.loads(done.stdout)["total"]["warp_instructions"] == instructions
