"""--sample: grids and runs of launches on the teaching machine, against hand counts or a full run.

A small --sample-size makes small inputs large enough to be sampled.
"""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest
from harness import results, sim, without_host
from sweeping import cells, sweep

SMALL = "--sample --sample-size 500"

# One block fits an SM, and its one warp does a chain of FMAs, 4 cycles each.
ALONE = "--set sm.max_blocks=1"
CHAINS = """\
.trace 1
.param blocks 1000
.param n 20
.kernel chains grid=blocks block=32
  .repeat {length} i
    fma.rn.f32 %f1, %f1, %f1, %f1
  .end
.end
"""

STREAM = """\
.trace 1
.kernel copy grid=2000 block=128
  ld.global.f32 %f1, [0x10000000 + 4*gtid]
  st.global.f32 [0x20000000 + 4*gtid], %f1
.end
"""

HEAD = """\
.version 7.0
.target sm_80
.address_size 64
"""

# A thread goes counts[x[i]] times round a loop, and adds 1 to its x[i].
BUMP = (
    HEAD
    + """\
.visible .entry bump(.param .u64 x, .param .u64 counts) {
  .reg .pred %p<2>;
  .reg .b32 %r<8>;
  .reg .b64 %rd<6>;
  ld.param.u64 %rd1, [x];
  ld.param.u64 %rd2, [counts];
  mov.u32 %r1, %ctaid.x;
  mov.u32 %r2, %tid.x;
  mad.lo.u32 %r1, %r1, 32, %r2;
  mul.wide.u32 %rd3, %r1, 4;
  add.s64 %rd3, %rd1, %rd3;
  ld.global.u32 %r3, [%rd3];
  mul.wide.u32 %rd4, %r3, 4;
  add.s64 %rd4, %rd2, %rd4;
  ld.global.u32 %r4, [%rd4];
LOOP:
  sub.s32 %r4, %r4, 1;
  setp.gt.s32 %p1, %r4, 0;
  @%p1 bra LOOP;
  add.u32 %r3, %r3, 1;
  add.u32 %r3, %r3, %r4;
  st.global.u32 [%rd3], %r3;
  ret;
}
"""
)

BUMP_WORKLOAD = """\
ptx: bump.ptx
params: {blocks: 1, launches: 1, usual: 5, odd_one: -1, elements: 32 * blocks, off: 0}
buffers:
  x: {type: u32, count: elements}
  counts: {type: u32, count: launches, init: {formula: "i == odd_one ? 100 * usual : usual"}}
launches:
  - {kernel: bump, grid: blocks, block: 32, args: [x, counts], repeat: launches}
expect:
  x: {formula: launches + off}
"""

# Each block waits until the one before it has set its flag.
RELAY = (
    HEAD
    + """\
.visible .entry relay(.param .u64 flags) {
  .reg .pred %p<2>;
  .reg .b32 %r<3>;
  .reg .b64 %rd<4>;
  ld.param.u64 %rd1, [flags];
  mov.u32 %r1, %ctaid.x;
  mul.wide.u32 %rd2, %r1, 4;
  add.s64 %rd3, %rd1, %rd2;
WAIT:
  ld.volatile.global.u32 %r2, [%rd3];
  setp.eq.u32 %p1, %r2, 0;
  @%p1 bra WAIT;
  st.volatile.global.u32 [%rd3+4], 1;
  ret;
}
"""
)


@pytest.fixture(autouse=True)
def inputs(folder):
    (folder / "chains.trace").write_text(CHAINS.format(length="n"))
    (folder / "copy.trace").write_text(STREAM)
    (folder / "bump.ptx").write_text(BUMP)
    (folder / "bump.yaml").write_text(BUMP_WORKLOAD)


def both(words, sampling=SMALL):
    return results(words), results(f"{words} {sampling}")


def check_books(entry):
    count = entry["counters"]
    assert sum(entry["stalls"].values()) == count["sm.warp_cycles"]
    assert entry["stalls"]["selected"] == entry["warp_instructions"]
    pipes = [value for name, value in count.items() if name.endswith(".instructions")]
    assert sum(pipes) == entry["warp_instructions"]
    reads = count["l1.sector_hits"] + count["l1.sector_misses"] + count["l1.sector_bypasses"]
    assert reads == count["global.load_sectors"]
    assert count["dram.bytes_read"] == 32 * count["l2.fill_sectors"]
    assert count["dram.bytes_written"] == 32 * count["l2.writeback_sectors"]
    assert count["dram.requests"] == count["dram.row_hits"] + count["dram.row_misses"]
    assert count["crossbar.requests"] == count["crossbar.replies"]
    assert max(entry["bounds"].values()) <= entry["time_us"]
    assert entry["achieved_occupancy"] <= 1


@pytest.mark.parametrize("blocks", [1000, 1001])
def test_like_waves_are_projected_exactly_with_a_partial_one_at_the_end(blocks):
    def cycles(count, sampling=""):
        run = results(f"teaching chains.trace {ALONE} --param blocks={count} {sampling}")
        return run["total"]

    # Three or four waves are simulated whole, and each further wave takes the same time.
    few = 12 + blocks % 4
    wave = cycles(few + 4)["cycles"] - cycles(few)["cycles"]
    assert 20 * 4 + 2 * 10 <= wave <= 20 * 4 + 2 * 10 + 4  # the chain, and to the SM and back
    total = cycles(blocks, SMALL)
    assert total["cycles"] == cycles(few)["cycles"] + wave * (blocks - few) // 4
    assert total["warp_instructions"] == 21 * blocks
    assert total["flops"] == 2 * 20 * 32 * blocks
    assert total["counters"]["sm.blocks"] == blocks
    assert total["sampled"]["blocks"] < blocks / 3
    assert total["sampled"]["warp_instructions"] == 21 * total["sampled"]["blocks"]
    check_books(total)


def test_long_waves_run_on_a_share_of_the_sms():
    machine = f"{ALONE} --set sm.count=32 --set l2.slices=8 --set dram.channels=8"
    run = results(f"teaching chains.trace {machine} --param blocks=330 --param n=2000 {SMALL}")
    total = run["total"]
    assert total["sampled"]["sms"] == 4
    assert total["sampled"]["blocks"] < 20
    assert total["cycles"] == pytest.approx(11 * (2000 * 4 + 20), rel=0.01)  # 10.3 waves
    assert total["warp_instructions"] == 330 * 2001
    check_books(total)


@pytest.mark.parametrize(
    "length",
    [
        "10 + bid / 50",  # triangular
        "1 + bid % 16 * 2",  # causal
        "(bid >= nblocks / 2) * n",  # half exit at once
        "bid == 1500 ? 1000 * n : n",  # one giant
    ],
)
def test_blocks_that_differ(length):
    Path("chains.trace").write_text(CHAINS.format(length=length))
    full, sampled = (run["total"] for run in both("teaching chains.trace --param blocks=4000"))
    assert sampled["sampled"]["blocks"] < 4000
    assert sampled["cycles"] == pytest.approx(full["cycles"], rel=0.03)
    assert sampled["warp_instructions"] == pytest.approx(full["warp_instructions"], rel=0.002)
    check_books(sampled)


def test_skipped_blocks_fill_l2_with_dirty_lines():
    full, sampled = (run["total"] for run in both("teaching copy.trace"))
    assert sampled["sampled"]["blocks"] < 1400
    assert sampled["cycles"] == pytest.approx(full["cycles"], rel=sampled["sampled"]["error"])
    # 1,024,000 bytes are written, and they have half of an L2 of 256 KiB to stay in.
    written = sampled["counters"]["dram.bytes_written"]
    assert written == pytest.approx(1_024_000 - 131_072, rel=0.08)
    assert sampled["counters"]["footprint.written_sectors"] == 32_000
    check_books(sampled)


def test_like_launches_are_skipped_but_not_one_whose_data_make_it_longer():
    words = "teaching bump.yaml --param launches=200 --param odd_one=150"
    full, sampled = both(words, "--sample")
    assert sampled["checks"][0]["passed"]
    assert sampled["total"]["sampled"]["launches"] < 60
    assert sampled["kernels"][149]["sampled"]["blocks"] == 0
    assert sampled["kernels"][150]["sampled"] is None
    assert sampled["kernels"][150]["cycles"] == full["kernels"][150]["cycles"]
    error = sampled["total"]["sampled"]["error"]
    assert sampled["total"]["cycles"] == pytest.approx(full["total"]["cycles"], rel=error)
    # 15 instructions lie outside the loop and 3 in it, and one launch goes round 495 times more.
    assert sampled["total"]["warp_instructions"] == 200 * (15 + 3 * 5) + 3 * 495
    check_books(sampled["kernels"][149])


@pytest.mark.parametrize("name", ["saxpy --param n=20000", "histogram --param n=65536"])
def test_a_small_launch_is_simulated_whole(name):
    full, sampled = both(f"teaching {name}", "--sample")
    assert full["total"]["sampled"] is None
    assert without_host(sampled) == without_host(full)


def test_a_grid_whose_blocks_wait_for_each_other_is_simulated_whole():
    Path("relay.ptx").write_text(RELAY)
    Path("relay.yaml").write_text(
        "ptx: relay.ptx\n"
        "buffers: {flags: {type: u32, count: 801, init: {formula: i == 0}}}\n"
        "launches: [{kernel: relay, grid: 800, block: 1, args: [flags]}]\n"
        "expect: {flags: {formula: 1}}\n"
    )
    full, sampled = both(f"teaching relay.yaml {ALONE}", "--sample --sample-size 100")
    assert without_host(sampled) == without_host(full)


LARGE = "teaching bump.yaml --param blocks=4000"


def test_outputs_that_nothing_reads_are_not_checked():
    run = results(f"{LARGE} --param off=1 {SMALL}")
    assert run["checks"] == []
    assert not run["total"]["sampled"]["outputs_computed"]
    assert "outputs were not checked" in sim(f"{LARGE} {SMALL}").stdout


def test_a_sweep_says_which_points_went_unchecked():
    done = sweep(
        "config: teaching\ninputs: [bump.yaml]\nparams: {blocks: [4, 4000]}\n"
        "run: {sample: true, sample_size: 500}\n"
    )
    assert "2 points: 1 ok, 1 ok but unchecked" in done.stdout
    assert "ok but unchecked" in Path("out/index.html").read_text()
    assert cells("status", "sampled.outputs_computed") == [("ok", ""), ("ok", "false")]


def test_outputs_are_checked_where_that_is_cheap():
    run = results(f"{LARGE} --param off=1 --sample --sample-size 2000", status=1)
    assert run["total"]["sampled"]["outputs_computed"]
    assert run["checks"][0]["wrong"] == 32 * 4000


@pytest.mark.parametrize("shape", ["", "--param blocks=200 --param usual=300 --set sm.count=16"])
def test_every_block_is_computed_once_for_a_dump_or_a_later_launch(shape):
    run = results(f"{LARGE} {shape} --param launches=2 --dump x=x.npy {SMALL}")
    assert all(each["sampled"]["outputs_computed"] for each in run["kernels"])
    assert set(np.load("x.npy")) == {2}
    run = results(f"{LARGE} {shape} --param launches=2 {SMALL}")
    assert [each["sampled"]["outputs_computed"] for each in run["kernels"]] == [True, False]


def test_a_fault_in_a_block_that_would_be_skipped_is_found():
    run = results(f"{LARGE} --param elements=96000 --dump x=x.bin {SMALL}", status=1)
    assert run["status"] == "fault"
    assert "past the end of buffer 'x'" in run["message"]


def test_a_launch_that_faults_after_blocks_were_skipped_is_marked():
    Path("t.trace").write_text(CHAINS.format(length="n + 0 * (1 / (bid - 2001))"))
    words = "teaching t.trace --param blocks=3000 --html page.html"
    full, run = (results(f"{words} {more}", status=1)["total"] for more in ("", SMALL))
    assert full["sampled"] is None and run["sampled"]["blocks"] < 2001
    assert run["cycles"] * (1 + run["sampled"]["error"]) == pytest.approx(full["cycles"], rel=0.1)


def test_transfers_wait_for_the_projected_end_and_copy_every_value():
    full, sampled = both("teaching saxpy_transfers --param n=262144 --param block=128")
    assert sampled["total"]["sampled"]["outputs_computed"]
    assert sampled["checks"][0]["passed"]
    kernel = sampled["kernels"][0]
    assert sampled["transfers"][-1]["start_cycle"] == kernel["start_cycle"] + kernel["cycles"]
    assert sampled["program"]["time_us"] == pytest.approx(full["program"]["time_us"], rel=0.03)


def test_results_depend_on_neither_threads_nor_windows_and_a_recording_gives_the_same():
    first = results(f"teaching copy.trace {SMALL}")["total"]
    for more in ("--host-threads 2", "--window 3"):
        assert results(f"teaching copy.trace {SMALL} {more}")["total"] == first
    sim("record teaching copy.trace -o copy.wtrace")
    assert results(f"teaching copy.wtrace {SMALL}")["total"] == first


def test_every_output_is_marked():
    words = f"teaching copy.trace {SMALL}"
    text = sim(f"{words} --lines --json a.json --csv a.csv --html a.html").stdout
    run = json.loads(Path("a.json").read_text())
    mark = run["total"]["sampled"]
    assert run["kernels"][0]["sampled"] == mark
    assert f"SAMPLED    within about {mark['error']:.1%}, from {mark['blocks']:,} of 2,000" in text
    (row,) = csv.DictReader(io.StringIO(Path("a.csv").read_text()))
    assert float(row["sampled.error"]) == mark["error"]
    assert "Sampled: within about" in Path("a.html").read_text()
    assert "A is sampled" in " ".join(sim("compare a.json a.json").stdout.split())
    lines = run["profiles"][0]["instructions"]
    assert sum(line["executions"] for line in lines) == run["total"]["warp_instructions"]
    waits = sum(line["stalls"].get("long_scoreboard", 0) for line in lines)
    assert waits == run["total"]["stalls"]["long_scoreboard"]


def test_a_sweep_marks_its_sampled_points():
    Path("sweep.yaml").write_text(
        "config: teaching\ninputs: [chains.trace]\nparams: {blocks: [4, 2000]}\n"
        "run: {sample: true, sample_size: 500}\n"
    )
    assert "sampled" in sim("sweep sweep.yaml -o out").stdout
    rows = list(csv.DictReader(io.StringIO(Path("out/results.csv").read_text())))
    assert [row["sampled.error"] != "" for row in rows] == [False, True]
    assert any(
        "Sampled: the figures of 1 point" in page.read_text() for page in Path("out").glob("*.html")
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--sample --functional", "nothing to skip"),
        ("--sample --max-cycles 5", "a limit cannot stop it"),
        ("--sample --timeline t.json", "--timeline would show"),
        ("--sample --pipeline 0:9", "--pipeline would show"),
        ("--sample-size 1000", "needs --sample"),
        ("--sample --sample-size 1", "--sample-size"),
    ],
)
def test_refusals(words, message):
    assert message in sim(f"teaching chains.trace {words}", status=2).stderr
