"""Accel-Sim traces of the kinds that have stopped Accel-Sim itself."""

import json

import pytest
from accelsim_files import EXIT, grouped, write
from harness import results, sim

FFMA = "0000 ffffffff 1 R4 FFMA 3 R4 R5 R6 0"


def total(blocks, **keys):
    return results("teaching " + write("k.traceg", grouped(blocks, **keys)))["total"]


def with_mask(mask, lines):
    return [line.replace("ffffffff", f"{mask:08x}") for line in lines]


@pytest.mark.parametrize("length", [0, 500])
def test_a_warp_that_only_exits_ends_and_counts_once(length):
    # accel-sim/accel-sim-framework#503
    counts = total([[[EXIT], [*[FFMA] * length, EXIT], [EXIT]]] * 40)["counters"]
    assert counts["sm.control.instructions"] == counts["sm.warps"] == 3 * 40
    assert counts["sm.fp32.instructions"] == length * 40


def test_a_lane_may_go_on_after_its_exit():
    # accel-sim/accel-sim-framework#306
    warp = with_mask(0xFF, [FFMA, EXIT]) + with_mask(1, ["0100" + FFMA[4:], "0110" + EXIT[4:]])
    counts = total([[warp]], block_dim="(8,1,1)")
    assert (counts["warp_instructions"], counts["thread_instructions"]) == (4, 2 * 8 + 2)


@pytest.mark.parametrize(("threads", "masks"), [(1, [1]), (8, [0xFF]), (33, [2**32 - 1, 1])])
def test_a_block_counts_only_its_real_lanes(threads, masks):
    shape = {"block_dim": f"({threads},1,1)"}
    counts = total([[with_mask(mask, [FFMA, EXIT]) for mask in masks]], **shape)
    assert (counts["thread_instructions"], counts["flops"]) == (2 * threads, 2 * threads)
    assert counts["counters"]["sm.active_lanes"] == 2 * threads

    text = grouped([[[FFMA, EXIT]] * len(masks)], **shape)
    line = len(text[: text.rindex(FFMA)].splitlines()) + 1
    assert f"k.traceg:{line}:" in sim("teaching " + write("k.traceg", text), 2).stderr


@pytest.mark.parametrize(
    ("machine", "version", "warning"),
    [
        # accel-sim/accel-sim-framework#405
        ("rtx3090", 86, ""),
        ("rtx3090", 89, ""),
        ("rtx3090", 999, "binary version is 999, and only the opcodes of sm_70 to sm_90"),
        # accel-sim/accel-sim-framework#281
        ("v100", 80, "code for sm_80, which a real sm_70 could not run"),
        ("rtx3090", 70, ""),
    ],
)
def test_a_trace_of_another_generation_runs_and_warns_if_need_be(machine, version, warning):
    uniform = "0000 ffffffff 1 UR4 UIADD3 2 UR4 UR5 0"
    name = write("k.traceg", grouped([[[uniform, EXIT]]], binary_version=version))
    done = sim(f"{machine} {name} --json -", warns=bool(warning))
    assert warning in done.stderr
    assert json.loads(done.stdout)["total"]["warp_instructions"] == 2


def test_a_product_that_the_machine_has_no_unit_for_is_named():
    product = "0000 ffffffff 1 R4 HMMA.16816.F32.BF16 3 R8 R12 R4 0"
    error = sim("v100 " + write("k.traceg", grouped([[[product, EXIT]]])), 2).stderr
    assert "bf16" in error and "the tensor cores of v100 cannot" in error


def test_a_long_block_goes_to_a_temporary_file_and_not_to_memory(monkeypatch):
    # accel-sim/accel-sim-framework#27 and #54. 16 MiB of records stay in memory. A load whose lanes
    # are up to 2^35 apart needs 8 bytes for each, so these come to 39 MiB.
    steps = " ".join("4" if lane % 2 else str(2**31) for lane in range(31))
    load = f"0000 ffffffff 1 R4 LDG.E 1 R2 4 2 0x7f0000000000 {steps}"

    def peak(length):
        write("k.traceg", grouped([[[*[load] * length, EXIT]]]))
        return results("teaching k.traceg --functional")["host"]["peak_rss_bytes"]

    least = peak(1)
    assert peak(160_000) - least < 24 << 20

    monkeypatch.setenv("TMPDIR", "absent")
    assert "absent: error: cannot keep the trace's records" in sim("teaching k.traceg", 2).stderr
