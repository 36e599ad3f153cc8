"""Code that other simulators refused or computed wrongly. Values are from the PTX manual."""

import struct
from pathlib import Path

import pytest
from harness import sim

MODULE = """\
.version 8.0
.target sm_90
.address_size 64
{before}
.visible .entry k(.param .u64 out) {bounds} {{
  .reg .pred %p<2>;
  .reg .b32 %t, %r<8>;
  .reg .b64 %mine, %d<2>;
  .shared .b64 gate;
  ld.param.u64 %mine, [out];
  mov.u32 %t, %tid.x;
  mad.wide.u32 %mine, %t, 16, %mine;
  {body}
  st.global.v4.b32 [%mine], {{%r0, %r1, %r2, %r3}};
  ret;
}}
{after}
"""
WAYS = ["teaching", "rtx4090", "rtx4090 --functional"]  # as written, lowered, and by value


def launch(body, threads=1, before="", bounds="", after=""):
    Path("k.ptx").write_text(MODULE.format(body=body, before=before, bounds=bounds, after=after))
    Path("k.yaml").write_text(
        f"ptx: k.ptx\nbuffers: {{out: {{type: u32, count: {4 * threads}}}}}\n"
        f"launches: [{{kernel: k, grid: 1, block: {threads}, args: [out]}}]\n"
    )


def registers(way, form="4I"):
    """%r0 to %r3 of each thread."""
    sim(f"{way} k.yaml --dump out=out.bin")
    return list(struct.iter_unpack("<" + form, Path("out.bin").read_bytes()))


@pytest.mark.parametrize("way", WAYS)
def test_a_funnel_shift_wraps_or_clamps_its_count(way):
    # accel-sim/accel-sim-framework#298, gpuocelot/gpuocelot#26
    shifts = [("l.wrap", 8), ("l.wrap", 40), ("r.wrap", 8), ("l.clamp", 40)]
    launch(
        "".join(
            f"shf.{mode}.b32 %r{k}, 0x80000001, 0x12345678, {count};"
            for k, (mode, count) in enumerate(shifts)
        )
    )
    assert registers(way) == [(0x34567880, 0x34567880, 0x78800000, 0x80000001)]


@pytest.mark.parametrize("way", WAYS)
def test_five_results_that_differed_from_a_real_card(way):
    # gpgpu-sim/gpgpu-sim_distribution#343. 16777218 is 2^24 + 2, the float after 2^24.
    launch(
        "setp.ne.u32 %p0, %t, 0; selp.u32 %r0, 7, 9, !%p0; bfe.u32 %r1, 0xffffffff, 32, 4;"
        "add.rp.f32 %r2, 0f3f800000, 0f30800000; cvt.rz.f32.s32 %r3, 16777219;"
    )
    assert registers(way, "3If") == [(7, 0, 0x3F800001, 16777218)]
    launch("add.u64 %d0, 0x8000000000000000, 0x8000000000000001; mov.b64 {%r0, %r1}, %d0;")
    assert registers(way)[0][:2] == (1, 0)


@pytest.mark.parametrize("way", WAYS)
def test_a_shuffle_may_overwrite_its_own_input(way):
    # gpgpu-sim/gpgpu-sim_distribution#230
    launch("mov.b32 %r0, %t; shfl.sync.bfly.b32 %r0, %r0, 1, 31, -1;", threads=32)
    assert [each[0] for each in registers(way)] == [lane ^ 1 for lane in range(32)]


@pytest.mark.parametrize("version", ["7.8", "8.2", "8.5", "9.0"])
def test_the_ptx_of_cuda_11_to_13_runs_with_no_toolkit(version, monkeypatch):
    # gpgpu-sim/gpgpu-sim_distribution#315
    launch("mov.b32 %r0, 7;")
    Path("k.ptx").write_text(Path("k.ptx").read_text().replace("8.0", version))
    monkeypatch.setenv("PATH", "")
    assert registers("rtx4090")[0][0] == 7


@pytest.mark.parametrize("way", WAYS)
def test_the_directives_of_a_library_load(way):
    # gpgpu-sim/gpgpu-sim_distribution#115
    launch(
        "mov.u64 %d0, seven; shape: .callprototype (.reg .b32 _) _ (); call (%r0), %d0, (), shape;"
        "mov.b32 %r1, 1; mov.b32 %r2, 2; mov.b32 %r3, 3;",
        before=".func (.reg .b32 %v) seven() { mov.b32 %v, 7; ret; }",
        bounds=".maxnreg 32 .reqntid 1, 1, 1",
        after=".section .debug_str { $L0: .b8 107, 0 }",
    )
    assert registers(way) == [(7, 1, 2, 3)]


def test_a_directive_that_is_not_supported_is_named_with_its_line():
    launch("", bounds=".reqnctapercluster 2")
    warning = sim("teaching k.yaml", warns=True).stderr
    assert "k.ptx:5:" in warning and ".reqnctapercluster is ignored" in warning
    launch("", bounds=".maxnwarps 2")
    error = sim("teaching k.yaml", 2).stderr
    assert "k.ptx:5:" in error and ".maxnwarps" in error


@pytest.mark.parametrize("way", WAYS)
def test_braces_around_one_register_make_a_fragment(way):
    # FlashGPU-Sim/FlashGPU-Sim#8. Each output is the sum of k = 4 products of ones.
    launch(
        "mov.b32 %r4, 0f3f800000; mov.b32 %r5, 0;"
        "mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32"
        " {%r0, %r1, %r2, %r3}, {%r4, %r4}, {%r4}, {%r5, %r5, %r5, %r5};",
        threads=32,
    )
    assert registers(way, "4f") == [(4, 4, 4, 4)] * 32


@pytest.mark.parametrize("way", WAYS)
def test_trying_an_unfinished_mbarrier_gives_false_and_goes_on(way):
    # FlashGPU-Sim/FlashGPU-Sim#16
    launch(
        "mbarrier.init.shared.b64 [gate], 1;"
        "mbarrier.try_wait.parity.shared.b64 %p0, [gate], 0; selp.u32 %r0, 1, 0, %p0;"
        "mbarrier.arrive.shared.b64 %d0, [gate];"
        "mbarrier.try_wait.parity.shared.b64 %p0, [gate], 0; selp.u32 %r1, 1, 0, %p0;"
        "mbarrier.try_wait.shared.b64 %p0, [gate], %d0; selp.u32 %r2, 1, 0, %p0;"
        "mbarrier.try_wait.parity.shared.b64 %p0, [gate], 1; selp.u32 %r3, 1, 0, %p0;"
    )
    assert registers(way) == [(0, 1, 1, 0)]


@pytest.mark.parametrize("way", WAYS)
def test_a_deadlock_names_the_block_and_each_warps_barrier_and_line(way):
    # gtcasl/gpuocelot#36
    launch(
        "setp.lt.u32 %p0, %t, 32; @%p0 bra first;\nbar.sync 2; bra end;\nfirst: bar.sync 1; end:",
        threads=64,
    )
    error = sim(f"{way} k.yaml", 1).stderr
    assert "deadlock" in error and "block 0" in error
    for warp, barrier, line in [(0, 1, 15), (1, 2, 14)]:
        (told,) = [each for each in error.splitlines() if f"warp {warp}" in each]
        assert f"barrier {barrier}" in told and f"k.ptx:{line}" in told
