"""Settings that broke other simulators, and figures of theirs that were dead or did not repeat."""

import re
from pathlib import Path

import pytest
from harness import ROOT, results, sim, without_host

MIB = 1 << 20
SECTOR = 32


def trace(body, shape="grid=1 block=32"):
    Path("t.trace").write_text(f".trace 1\n.kernel k {shape}\n{body}\n.end\n")
    return "t.trace"


def counters(words):
    return results(words)["total"]["counters"]


def test_without_l2_copies_arrive_and_dram_serves_every_miss_of_l1():
    # gpgpu-sim/gpgpu-sim_distribution#319
    run = results("teaching saxpy_transfers --param n=4096 --set l2.enabled=false")
    counts = run["total"]["counters"]
    assert [check["passed"] for check in run["checks"]] == [True]
    assert (counts["l2.sector_hits"], counts["l1.sector_misses"]) == (0, 2 * 4096 * 4 // SECTOR)
    assert counts["dram.bytes_read"] == 2 * 4096 * 4 + 128 * counts["l1i.fetches"]


def test_a_copy_from_the_host_leaves_l2_cold_and_a_launch_warms_it():
    # gpgpu-sim/gpgpu-sim_distribution#300
    Path("twice.yaml").write_text(
        f"ptx: {ROOT}/workloads/saxpy.ptx\n"
        "buffers: {x: {type: f32, count: 1024}, y: {type: f32, count: 1024}}\n"
        "launches:\n- {copy: [x, y], to: device}\n"
        "- {kernel: saxpy, grid: 4, block: 256, args: [1024, 2.0, x, y], repeat: 2}\n"
    )
    hits = [
        each["counters"]["l2.sector_hits"] for each in results("teaching twice.yaml")["kernels"]
    ]
    assert hits == [0, 2 * 1024 * 4 // SECTOR]


@pytest.mark.parametrize("setting", ["l1.line_size=64", "l2.line_size=256"])
def test_the_size_of_a_line_is_refused_rather_than_ignored(setting):
    # accel-sim/accel-sim-framework#137
    assert "unknown key" in sim(f"teaching fma.trace --set {setting}", 2).stderr


def test_shared_memory_beyond_l1_is_refused_and_a_launchs_share_is_shown():
    # accel-sim/accel-sim-framework#309
    error = sim("rtx4090 fma.trace --set shared.size=129KiB", 2).stderr
    assert "shared.size (129 KiB)" in error and "l1.size (128 KiB)" in error

    # Two blocks of 20 KiB fit 48 KiB, and the first size on offer that holds them is 44 KiB.
    reread = "ld.global.f32 %f1, [4*lane]\nld.global.f32 %f2, [%f1 + 4*lane]"
    words = "teaching " + trace(reread, "grid=1 block=32 shared=20480")
    launch = results(words + " --set shared.carve_outs=[32KiB,44KiB]")["kernels"][0]
    assert launch["occupancy"]["carve_out_bytes"] == 44 << 10
    assert launch["counters"]["l1.sector_hits"] == 4

    # They leave nothing of this L1.
    assert counters(words + " --set l1.size=40KiB --set shared.size=40KiB")["l1.sector_hits"] == 0


@pytest.mark.parametrize(("warps", "sub_cores"), [(1, 1), (64, 1), (65, 5), (128, 2)])
def test_an_sm_holds_as_many_warps_as_it_is_given(warps, sub_cores):
    # vortexgpgpu/vortex#182
    settings = f"--set sm.max_warps={warps} --set sm.max_blocks={warps} --set sm.count=1"
    words = f"teaching saxpy --param n=8192 --param block=32 {settings}"
    run = results(f"{words} --set sm.sub_cores={sub_cores}")
    assert run["kernels"][0]["occupancy"]["warps_per_sm"] == warps
    assert [check["passed"] for check in run["checks"]] == [True]
    if sub_cores > 1:
        assert "holds at most 64 warps" in sim(words, 2).stderr


@pytest.mark.parametrize(("channels", "words"), [(24, "mean error"), (12, "changed from")])
def test_the_rtx_4090_runs_with_its_channels_or_half_and_says_how_far_to_trust_it(channels, words):
    # accel-sim/accel-sim-framework#518
    machine = results(f"rtx4090 saxpy --param n=4096 --set dram.channels={channels}")["machine"]
    assert machine["config"]["l2.size"] == 72 * MIB
    assert words in machine["validation"]


def test_every_launch_on_the_default_stream_says_so():
    # gpgpu-sim/gpgpu-sim_distribution#330
    text = Path("count.yaml").read_text()
    Path("twenty.yaml").write_text(text.replace("args: [out]", "args: [out], repeat: 20"))
    assert [each["stream"] for each in results("teaching twenty.yaml")["kernels"]] == [0] * 20


def test_long_and_short_operations_share_a_pipe_and_each_takes_its_latency():
    # accel-sim/accel-sim-framework#134. A product takes 8 cycles, and 4 for each 8 halves of k.
    depths = [16, 8, 16, 8, 8, 16]
    body = [f"mma.m16n8k{k}.f32.f16.f16.f32 %d{n}, %a, %b, %c" for n, k in enumerate(depths)]
    words = "teaching " + trace("\n".join(body))
    view = sim(words + " --pipeline 0:200").stdout
    issued = re.findall(r"(\d+)  b0\.w0  f+  mma", view)
    ready = dict(re.findall(r"%d(\d)@(\d+)", view))
    taken = [int(ready[str(n)]) - int(cycle) for n, cycle in enumerate(issued)]
    assert taken == [8 + 4 * k // 8 for k in depths]
    assert counters(words)["sm.tensor.instructions"] == len(depths)


def test_the_caches_count_what_the_recording_of_the_same_run_holds():
    # sarchlab/mgpusim#85
    load = ".repeat 20 i\nld.global.f32 %f1, [4*(hash(gtid + 999*i) % 32768)]\n.end"
    counts = counters(f"record teaching {trace(load, 'grid=4 block=64')} -o t.wtrace")
    requests = re.findall(r"  global (0x.*)", sim("print t.wtrace").stdout)
    sectors = sum(len({int(word, 16) // SECTOR for word in each.split()}) for each in requests)
    assert counts["global.load_requests"] == len(requests) == 20 * 8
    assert counts["l1.sector_hits"] + counts["l1.sector_misses"] == sectors
    sent_on = counts["l1.sector_misses"] - counts["l1.sector_merges"]
    assert counts["l2.sector_hits"] + counts["l2.sector_misses"] == sent_on
    assert min(counts["l1.sector_hits"], counts["l2.sector_hits"]) > 0


def test_ten_runs_from_ten_folders_give_the_same_bytes(monkeypatch):
    # accel-sim/accel-sim-framework#60
    texts = set()
    for depth in range(10):
        Path("in" * depth + "side").mkdir()
        monkeypatch.chdir("in" * depth + "side")
        text = sim("rtx4090 histogram --param n=4096 --set sm.count=4 --json -").stdout
        texts.add(text[: text.index('\n  "host": {')])
    assert len(texts) == 1


def test_atomics_of_many_blocks_give_the_same_on_1_2_and_8_threads():
    # sarchlab/mgpusim#32
    runs = []
    for threads in (1, 2, 8):
        words = f"rtx4090 histogram --param n=32768 --dump counts=bins --host-threads {threads}"
        runs.append((without_host(results(words)), Path("bins").read_bytes()))
    assert runs[0] == runs[1] == runs[2]
