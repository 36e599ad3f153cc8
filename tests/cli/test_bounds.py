"""`sim bound`, and the bounds in a run's results."""

import csv
import json
import re
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, SIM, results, sim
from pytest import approx

MACHINES = sorted(path.stem for path in (ROOT / "configs").glob("*.yaml"))


def write_trace(*kernels):
    """Each kernel is its shape, then its lines."""
    text = "".join(
        f".kernel k{index} {shape}\n" + "".join(f"{line}\n" for line in lines) + ".end\n"
        for index, (shape, *lines) in enumerate(kernels)
    )
    Path("t.trace").write_text(".trace 1\n" + text)
    return "t.trace"


def test_the_matrix_product_of_the_course_notes():
    words = "bound rtx4090 --matmul 7722 --peak-bandwidth 1000GB/s"
    found = results(words)
    product = found["matmul"]
    assert found["limiter"] == "fp32"
    assert found["bounds"]["fp32"] == approx(11152, abs=0.5)
    assert found["fmas"] == 7722**3 == found["flops"] / 2
    assert product["least_us"] == found["bounds"]["dram"] == approx(716, abs=0.5)
    assert product["most_us"] == approx(7367317, abs=0.5)
    assert product["reuse"] == approx(23.378, abs=0.001)
    text = sim(words).stdout
    for figure in ["11.152 ms", "0.716 ms", "7367.3 ms", "23.4", "41.3 T", "82.6 T"]:
        assert figure in text


def test_little_storage_raises_the_traffic_to_the_hong_kung_bound():
    # M = 1024 elements: 1024^3 / 4096^1.5 = 4096 phases of M, against 3 * 1024^2 elements.
    found = results("bound --matmul 1024 --storage 4KiB --peak-fmas 1e15 --peak-bandwidth 1e9")
    assert found["matmul"]["hong_kung_bytes"] == found["bytes"] == 4096 * 1024 * 4
    assert found["matmul"]["largest_side_that_fits"] == 22  # 2 * 22^2 + 1 <= 1024
    assert found["limiter"] == "dram"


def test_a_product_takes_its_shape_and_its_format():
    found = results("bound rtx4090 --matmul 100x200x300 --format f16_f32")
    assert found["matmul"]["least_bytes"] == 2 * (100 * 300 + 300 * 200 + 100 * 200)
    assert found["bounds"]["tensor"] == approx(100 * 200 * 300 / (128 * 256 * 2520))


@pytest.mark.parametrize(
    "figures, bounds",
    [
        ("--flops 1e9 --peak-flops 100G", {"fp32": 1e4}),
        ("--fmas 1e9 --peak-flops 1e11", {"fp32": 2e4}),
        ("--fmas 1e9 --peak-fmas 1e11", {"fp32": 1e4}),
        ("--bytes 32GB --peak-bandwidth 30e9", {"dram": 32e6 / 30}),
        ("teaching --flops 256e6 --bytes 64e6", {"fp32": 1000, "dram": 2000}),
    ],
)
def test_bare_figures(figures, bounds):
    found = results(f"bound {figures}")
    assert found["bounds"] == approx(bounds)
    assert found["limiter"] == max(bounds, key=bounds.get)


@pytest.mark.parametrize(
    "words, message",
    [
        ("", "give a machine, or figures"),
        ("--flops 1e9", "rate of arithmetic is not known"),
        ("--bytes 1e9 --peak-flops 1e9", "bandwidth is not known"),
        ("teaching --flops 1 --fmas 1", "only one of"),
        ("teaching --flops nan", "--flops: error"),
        ("teaching --flops 1 --peak-flops 0", "--peak-flops: error"),
        ("teaching --peak-flops 1e9", "no need"),
        ("teaching saxpy --bytes 1", "not both"),
        ("teaching --matmul 2x3", "one size or three"),
        ("teaching --matmul 8 --storage 1", "three elements"),
        ("v100 --matmul 8 --format fp8_f32", "no arithmetic in 'fp8_f32'"),
        ("teaching fma.trace --json fma.trace", "both an input and an output"),
    ],
)
def test_bad_figures_are_refused(words, message):
    assert message in sim(f"bound {words}", 2).stderr


def test_a_products_sizes_may_be_hexadecimal():
    assert (
        sim("bound teaching --matmul 0x10x0x20x8").stdout
        == sim("bound teaching --matmul 16x32x8").stdout
    )


def test_the_datasheet_has_the_published_peaks():
    text = sim("bound rtx4090").stdout
    for figure in ["82.6 TFLOP/s", "41.3 T/s", "1.01 TB/s", "72 MiB", "165 TFLOP/s"]:
        assert figure in text
    assert max(map(len, text.splitlines())) <= 80
    assert results("bound teaching")["operations_per_dram_byte"]["fp32"] == 256 / 32


def test_each_need_is_divided_by_its_capability():
    # 8 warps on the teaching machine's 4 SMs at 1 GHz, with a DRAM of 32 GB/s and an L2 of 64 GB/s.
    trace = write_trace(
        (
            "grid=4 block=64 shared=8192",
            ".repeat 10 i",
            "ld.global.f32 %f1, [0x10000000 + 4*gtid]",
            "ld.shared.f32 %f2, [8*tid]",
            "sqrt.approx.f32 %f3, %f4",
            ".end",
            "red.global.add.u32 [0x20000000], %r1",
        )
    )
    in_ns = {
        "issue": 8 * 32 / 4,
        "sfu": 80 * 4 / 4,
        "shared": 80 * 2 / 4,
        "l1": 88 / 4,
        "l2": 33 * 32 / 64,
        "dram": 33 * 32 / 32,
        "atomics": 8 * 32 * 2 / 2,
        "dispatch": 3,
    }
    run = results(f"teaching {trace}")["total"]
    for found in run, results(f"bound teaching {trace}"):
        assert {name: 1000 * found["bounds"][name] for name in in_ns} == approx(in_ns)
    assert run["traffic"]["l1"] == {"needed": 34 * 32, "moved": (80 * 4 + 8) * 32}


def test_latency_is_the_chain_that_resident_warps_cannot_hide():
    # 100 dependent additions of 4 cycles, in 8 blocks of which each of the 4 SMs holds one.
    body = [".repeat 100 i", "add.f32 %f1, %f1, %f1", ".end"]
    trace = write_trace(("grid=8 block=32 shared=40000", *body))
    for found in results(f"teaching {trace}")["total"], results(f"bound teaching {trace}"):
        assert found["limiter"] == "latency"
        assert 1000 * found["bounds"]["latency"] == approx(2 * (99 * 4 + 2))


def test_the_dram_bound_leaves_out_what_l2_can_hold_or_keep():
    mib, l2 = 1 << 20, 256 << 10
    read = ("grid=256 block=256", "ld.global.v4.f32 {%f1,%f2,%f3,%f4}, [0x10000000 + 16*gtid]")
    write = ("grid=256 block=256", "st.global.v4.f32 [0x20000000 + 16*gtid], {%f1,%f2,%f3,%f4}")
    trace = write_trace(read, read, write)
    # A timed run knows that the second pass pushes out what the first left, before it gets there.
    for words, held in (f"teaching {trace}", 0), (f"bound teaching {trace}", l2):
        cold, warm, written = (k["needs"]["dram"]["amount"] for k in results(words)["kernels"])
        assert (cold, warm) == (mib, mib - held)
        assert mib - l2 - 16384 < written < mib - l2  # less what its queues hold


def check_bounds(machine, words):
    """Timed or not, no bound is above the time, and only latency's depends on timing."""
    command = [SIM, *f"{machine} {words} --json -".split()]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 2 and re.search("sm.tensor|cannot launch| lanes", done.stderr):
        return False  # this machine lacks the tensor cores, the shared memory or the lanes
    assert done.returncode == 0, done.stderr
    run = json.loads(done.stdout)
    for timed in [*run["kernels"], run["total"]]:
        assert (
            timed["bounds"][timed["limiter"]] == max(timed["bounds"].values()) <= timed["time_us"]
        )
    if machine not in ("teaching", "rtx4090"):
        return True
    untimed = results(f"bound {machine} {words}")
    for timed, counted in zip(run["kernels"], untimed["kernels"], strict=True):
        assert max(counted["bounds"].values()) <= timed["time_us"]
    assert untimed["kernels"][0]["bounds"] == approx(
        run["kernels"][0]["bounds"] | {"latency": untimed["kernels"][0]["bounds"]["latency"]}
    )
    return True


@pytest.mark.parametrize(
    "settings, line",
    [
        ("", "st.shared.f32 [128*tid], %f1"),
        ("--set sm.fp64.interval=500", "add.f64 %fd1, %fd2, %fd2"),
        ("--set sm.load_store.unit_interval=500", "st.shared.f32 [4*tid], %f1"),
        ("--set l2.enabled=false --set dram.t_ccd_s=900", "st.global.f32 [4*gtid], %f1"),
        (
            "--set l2.enabled=false --set l3.enabled=true --set dram.t_ccd_s=900",
            "st.global.f32 [4*gtid], %f1",
        ),
        ("--set dispatch.rate=0.001", "exit"),
    ],
)
def test_work_that_nothing_waits_for_is_no_part_of_a_bound(settings, line):
    trace = write_trace(("grid=4 block=32 shared=4096", line))
    assert check_bounds("teaching", f"{trace} {settings}")


def test_a_run_cut_short_keeps_below_its_time_and_an_untimed_one_has_no_bounds():
    total = results("teaching saxpy --param n=20000 --max-cycles 100")["total"]
    assert max(total["bounds"].values()) <= total["time_us"]
    total = results("teaching fma.trace --functional")["total"]
    assert total["bounds"] is total["limiter"] is total["verdict"] is total["energy"] is None


def test_the_csv_has_the_bounds_and_the_findings():
    (row,) = csv.DictReader(sim("teaching fma.trace --json r.json --csv -").stdout.splitlines())
    (launch,) = json.loads(Path("r.json").read_text())["kernels"]
    assert float(row["bounds.fp32"]) == launch["bounds"]["fp32"] == approx(20 / 4000)
    assert row["limiter"] == "latency"
    assert float(row["area_mm2"]) > 0 and float(row["energy.joules"]) > 0
    assert "small_grid" in row["verdict.findings"].split()


# Small enough to be quick. An input that is not named here runs as it ships.
SMALL = {
    "attention": "n=64 heads=1 sample=1",
    "gemm": "m=256 n=128 k=128 sample=1",
    "wmma_gemm": "n=64 sample=1",
    "sgemm": "n=64",
    "transpose": "n=128",
    "spmv": "n=512",
    **dict.fromkeys(["divergence", "gather"], "n=512"),
    "bfs": "n=85 most=8",
    "tiny_launches": "launches=3",
    "pointer_chase": "n=64",
    "device_malloc": "n=32 block=32",  # one warp, or its addresses would depend on timing
    **dict.fromkeys(["daxpy", "saxpy", "triad", "stencil", "reduce", "histogram"], "n=32768"),
    "crossbar": "blocks=16",
    "fma_peak": "passes=8",
    "kmeans": "n=256",
    "instruction_cache": "passes=2",
    "l2_writeback": "kib=512",
    "occupancy": "blocks=64",
    "peak_ipu": "tiles=8 turns=16",
    "peak_mi300x": "cus=4 cycles=256 mib=1",
    "peak_xeon": "cycles=64 mib=1",
    "stream": "mib=1 blocks=32",
}
FEWER_SMS = {  # which start sooner
    "ipu-mk2": "ipu-mk2 --set sm.count=32 --set l2.slices=8 --set dram.channels=4",
    "mi300x": "mi300x --set sm.count=16 --set l2.slices=8 --set dram.channels=8",
}
SHIPPED = sorted(path.stem for path in [*ROOT.glob("workloads/*.yaml"), *ROOT.glob("traces/*")])


@pytest.mark.parametrize("name", SHIPPED)
def test_no_bound_exceeds_the_time_of_a_shipped_input(name):
    params = SMALL.get(name, SMALL.get(name.split("_")[0], ""))
    words = " --param ".join([name, *params.split()])
    machines = [FEWER_SMS.get(machine, machine) for machine in MACHINES if machine != "ipu-bow"]
    able = [machine for machine in machines if check_bounds(machine, words)]
    assert able


@pytest.mark.parametrize("cache", ["l1", "l2"])
def test_the_bound_allows_for_what_a_prefetcher_may_have_fetched(cache):
    load = "ld.global.f32 %f{0}, [%f{1} + {2} + 4*lane]"
    chain = [load.format(k + 1, k, 128 * k) for k in range(32)]
    later = [load.format(1, 0, 128 * 32)]
    words = "teaching " + write_trace(("grid=1 block=32", *chain), ("grid=1 block=32", *later))
    words += f" --set {cache}.prefetch=next_line --set {cache}.next_line.degree=8"
    least = results("bound " + words)["kernels"]
    timed = results(words)["kernels"]
    assert timed[0]["counters"][f"{cache}.prefetch_useful"] > 0
    assert least[0]["bounds"]["latency"] <= timed[0]["time_us"]
    assert least[1]["bounds"]["dram"] == 0
