"""Which points a sweep has, what its table says of them, and what stops it before it starts."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import results, sim, without_host
from sweeping import FMA, cells, point_files, sweep, table


def test_every_combination_in_order_with_the_results_of_single_runs():
    sweep(FMA + "params: {n: [3, 5]}\nset: {sm: {clock_mhz: [500, 2000]}, sm.count: 2}")
    assert list(table()[0])[:6] == ["config", "input", "sm.clock_mhz", "n", "status", "error"]
    # 2 warps, each with n FMAs and an exit.
    assert cells("sm.clock_mhz", "n", "warp_instructions", "status", "error") == [
        ("500", "3", "8", "ok", ""),
        ("500", "5", "12", "ok", ""),
        ("2000", "3", "8", "ok", ""),
        ("2000", "5", "12", "ok", ""),
    ]
    alone = results("teaching fma.trace --set sm.clock_mhz=2000 --set sm.count=2 --param n=5")
    kept = json.loads(point_files()[3].read_text())
    assert without_host(alone).items() <= kept.items()
    row = table()[3]
    assert float(row["time_us"]) == alone["total"]["time_us"]
    for name, count in alone["total"]["counters"].items():
        assert row[f"counters.{name}"] == str(count)


@pytest.mark.parametrize(
    ("name", "in_file", "in_words", "values"),
    [
        ("n", "{from: 2, to: 4}", "2..4", ["2", "3", "4"]),
        ("n", "{from: 2, to: 9, step: 3}", "2..9:3", ["2", "5", "8"]),
        ("n", "[1, {from: 3, to: 12, times: 2}]", "1,3..12:x2", ["1", "3", "6", "12"]),
        ("n", "[-1, 'min(1,2)']", "-1,min(1,2)", ["-1", "min(1,2)"]),
        (
            "l2.size",
            "{from: 512 KiB, to: 2 MiB, times: 2}",
            "512KiB..2MiB:x2",
            ["512 KiB", "1 MiB", "2 MiB"],
        ),
        (
            "sm.clock_mhz",
            "{from: 0.1 GHz, to: 0.3 GHz, step: 0.1 GHz}",
            "0.1GHz..0.3GHz:0.1GHz",
            ["0.1 GHz", "0.2 GHz", "0.3 GHz"],
        ),
    ],
)
def test_ranges_in_a_file_and_on_the_command_line(name, in_file, in_words, values):
    section, flag = ("set", "--set") if "." in name else ("params", "--param")
    sweep(f"{FMA}{section}: {{{name}: {in_file}}}")
    assert cells(name) == values
    sim(f"sweep teaching fma.trace {flag} {name}={in_words} -o words")
    assert table("words") == table()
    as_words = f"[{in_words}]" if "," in in_words else in_words
    if "(" not in in_words:  # YAML would split a call at its comma
        sweep(f"{FMA}{section}:\n  {name}: {as_words}")
        assert cells(name) == values


def test_paired_values_go_together_and_the_baseline_brings_its_partner():
    sweep(
        FMA + "set: {sm.clock_mhz: [500, 2000], sm.count: [1, 2]}\nparams: {n: [3, 5]}\n"
        "paired: [sm.clock_mhz, sm.count]\nbaseline: {sm.count: 1}"
    )
    assert cells("sm.clock_mhz", "sm.count", "n") == [
        ("500", "1", "3"),
        ("500", "1", "5"),
        ("2000", "2", "3"),
        ("2000", "2", "5"),
    ]
    times = [float(time) for time in cells("time_us")]
    speedups = [float(speedup) for speedup in cells("speedup")]
    assert speedups == [1, 1, times[0] / times[2], times[1] / times[3]]
    assert min(speedups[2:]) > 2


def test_explicit_points_win_over_the_rest_and_may_be_for_one_input():
    sweep(
        "config: teaching\ninputs: [fma.trace, three.trace]\nset: {sm.count: 3}\npoints:\n"
        "  - {input: fma.trace, params: {n: [1, 2]}}\n  - {set: {sm.count: 4}}"
    )
    assert cells("input", "sm.count", "n", "warp_instructions") == [
        ("fma.trace", "3", "1", "4"),
        ("fma.trace", "3", "2", "6"),
        ("fma.trace", "4", "", "22"),
        ("three.trace", "4", "", "3"),
    ]


def test_a_parameter_goes_only_to_inputs_that_declare_it():
    Path("two.yaml").write_text("base: teaching\nsm.count: 2\n")
    sweep(
        "config: [teaching, two.yaml]\nparams: {n: [1, 2]}\n"
        "inputs: [fma.trace, {input: count.yaml, name: four, params: {threads: 4}}]"
    )
    each = [("fma.trace", "1"), ("fma.trace", "2"), ("four", "")]
    assert cells("config", "input", "n") == [
        (config, *rest) for config in ("teaching", "two.yaml") for rest in each
    ]


def test_where_knows_keys_sizes_and_words():
    sweep(
        FMA + "set: {l2.size: [64 KiB, 1 MiB], sm.scheduler: [lrr, gto]}\nparams: {n: [1, 2]}\n"
        "where: l2.size >= n * 65536 && input == fma.trace",
        "--where sm.scheduler!=lrr||n==2",
    )
    assert cells("l2.size", "sm.scheduler", "n") == [
        ("64 KiB", "gto", "1"),
        ("1 MiB", "lrr", "2"),
        ("1 MiB", "gto", "1"),
        ("1 MiB", "gto", "2"),
    ]


@pytest.mark.parametrize(
    ("name", "values", "where", "kept"),
    [
        ("l2.size", "[64 KiB, 131072, 1 MiB]", "l2.size >= 128 KiB", ["131072", "1 MiB"]),
        ("l2.size", "[64 KiB, 1 MiB]", "l2.size/2<0.5MiB", ["64 KiB"]),
        ("l2.latency", "[100 ns, 1 us]", "l2.latency > 500 ns", ["1 us"]),
        ("l2.latency", "[100 ns, 1 us]", "2 * l2.latency == 0.2 µs && l2.latency > 0", ["100 ns"]),
        ("l2.latency", "[100 ns, 1 us]", "l2.latency / 1 ns > 500", ["1 us"]),
        ("l2.latency", "[100 ns, 200 ns]", "l2.latency > 150", ["200 ns"]),
        ("sm.clock_mhz", "[900, 1.1 GHz]", "sm.clock_mhz == 1100 MHz", ["1.1 GHz"]),
        ("sm.clock_mhz", "[900, 1100]", "sm.clock_mhz < 1 GHz", ["900"]),
        ("sm.count", "[1, 2]", "sm.count * 0x10 > 1e1 + 6", ["2"]),
    ],
)
def test_where_converts_units(name, values, where, kept):
    sweep(f"{FMA}set: {{{name}: {values}}}\nwhere: {where}")
    assert cells(name) == kept


def pictures():
    return {path.name.split("-")[0]: path.read_text() for path in Path("out/plots").glob("*.svg")}


def test_truncated_points_are_left_out_of_plots_which_say_so():
    plots = "plots: [{kind: line, x: n}, {kind: pareto, x: n, y: flops}]\n"
    sweep(FMA + plots + "params: {n: [1, 2, 7777]}\nrun: {max_cycles: 500}")
    assert cells("status") == ["ok", "ok", "truncated"]
    assert sorted(pictures()) == ["line", "pareto"]
    for svg in pictures().values():
        assert "1 truncated point<" in svg
        assert "7777" not in svg
    assert "Not every point" not in Path("out/index.html").read_text()


def test_where_every_point_is_truncated_plots_say_so_and_there_is_no_front():
    plots = "plots: [{kind: line, x: n, y: ipc}, pareto]\n"
    done = sweep(FMA + plots + "params: {n: [7777, 8888]}\nrun: {max_cycles: 500}", warns=True)
    assert done.stderr == "warning: plot 2 (pareto) cannot be drawn: no point ran to the end\n"
    assert list(pictures()) == ["line"]
    assert "Shows 2 truncated points" in pictures()["line"]


def test_a_plot_without_its_figure_is_a_warning():
    plots = "plots: [{kind: line, y: relative_rms_error}, {kind: line, title: Mine}]\n"
    done = sweep(FMA + plots + "params: {n: [1, 2]}\nrun: {functional: true}", warns=True)
    assert done.stderr.startswith("warning: plot 1 (line) cannot be drawn: ")
    assert "'relative_rms_error'" in done.stderr
    assert "Mine" in pictures()["line"]


@pytest.mark.parametrize("title", ["", "[a, b]"])
def test_a_bad_title_under_a_long_path(title):
    """The name is too long for a string to hold in place, so freeing it twice would abort."""
    path = Path("a_study_whose_name_is_far_longer_than_fifteen_bytes.yaml")
    path.write_text(f"{FMA}title: {title}")
    assert sim(f"sweep {path} -o out", 2).stderr.startswith(f"{path}:3:")


def test_variants_are_compared_with_the_baseline_and_plotted():
    done = sweep(
        FMA + "params: {n: [100, 200]}\nbaseline: stock\n"
        "variants: {stock: {}, fast: {set: {sm.clock_mhz: 4000}}, same: }"
    )
    assert list(table()[0])[:7] == ["config", "input", "variant", "n", "status", "error", "speedup"]
    assert cells("variant") == ["stock", "stock", "fast", "fast", "same", "same"]
    # Four times the clock, on work that never leaves the SM.
    assert [float(cell) for cell in cells("speedup")] == pytest.approx([1, 1, 4, 4, 1, 1], rel=0.05)
    assert "6 points: 6 ok; 4 computed now" in done.stdout
    linked = re.findall(r'href="(plots/[^"]+)"', Path("out/index.html").read_text())
    assert any("bars" in name for name in linked)
    for name in linked:
        assert ElementTree.parse(Path("out", name)).getroot().tag.endswith("svg")


def test_chosen_plots_replace_earlier_ones_but_not_the_users_files():
    sweep(FMA + "params: {n: [1, 2]}\nplots: [{kind: line, y: ipc}]")
    Path("out/plots/mine.svg").write_text("<svg/>")
    sweep(FMA + "params: {n: [1, 2]}\nplots: [{kind: bars, y: counters.sm.warp_cycles}]")
    names = sorted(path.name for path in Path("out/plots").glob("*.svg"))
    assert [name[:4] for name in names] == ["bars", "mine"]


def test_run_options_reach_every_point():
    sweep(FMA + "params: {n: [1, 1000]}\nrun: {max_cycles: 500}\nbaseline: {n: 1}")
    assert cells("status", "speedup") == [("ok", "1"), ("truncated", "")]
    assert cells("cycles")[1] == "500"
    sweep(FMA + "run: {functional: true}")
    assert cells("cycles", "warp_instructions") == [("", "22")]


def test_paths_start_from_the_file_and_words_replace_its_values():
    Path("study").mkdir()
    Path("study/s.yaml").write_text("config: teaching\ninputs: [../fma.trace]\nparams: {n: [1, 2]}")
    sim("sweep study/s.yaml --param n=7,8 --set sm.count=1,2 --pair n,sm.count -o out")
    assert cells("sm.count", "n", "status") == [("1", "7", "ok"), ("2", "8", "ok")]


def test_text_is_no_formula_to_a_spreadsheet_and_no_markup_to_a_browser():
    Path("@a,b.trace").write_text(Path("fma.trace").read_text().replace(" n ", " cycles "))
    sweep(
        "config: teaching\ninputs: ['@a,b.trace']\nparams: {cycles: ['-1', '+1+1']}\n"
        "variants: {'=cmd|\"x\"': {}, '<script>x': {set: {sm.count: '=1'}}}",
        status=1,
    )
    assert cells("input", "variant", "params.cycles", "status")[:2] == [
        ("'@a,b.trace", '\'=cmd|"x"', "-1", "ok"),
        ("'@a,b.trace", '\'=cmd|"x"', "'+1+1", "ok"),
    ]
    assert cells("error")[2].startswith("'--set sm.count==1: error:")
    assert "<script>x" not in Path("out/index.html").read_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("set: {sm.cuont: [1, 2]}", "3:7: error: unknown key 'sm.cuont'\n  hint: did you mean"),
        ("variants: {a: {set: {l1.sise: 1}}}", "did you mean 'l1.size'?"),
        ("points: [{set: {sm.cuont: 1}}]", "unknown key 'sm.cuont'"),
        ("params: {m: [1]}", "3:10: error: no input has a parameter 'm'"),
        ("parms: {n: 1}", "did you mean 'params'?"),
        ("params: {n: []}", "'n' has no values"),
        ("params: {n: }", "expected a value for 'n'"),
        ('params: {n: "1\\n"}', "has a control character"),
        ("params: {n: {from: 4, to: 2}}", "does not rise"),
        ("params: {n: {from: 0, to: 2, times: 2}}", "does not rise"),
        ("params: {n: {from: 1, to: 1e9}}", "more than 100000 values"),
        ("set: {l2.size: {from: 1 MiB, to: 8}}", "in different units"),
        ("set: {sm.count: {from: 1, to: 2000}}\nparams: {n: {from: 1, to: 2000}}", "a million"),
        ("set: {sm.count: [1]}\nparams: {n: [1, 2]}\npaired: [n, sm.count]", "2 and 1 values"),
        ("params: {n: [1]}\nwhere: m > 1", "4:8: error: 'm' is neither"),
        ("params: {n: [1]}\nwhere: n > 1", "no point meets 'where'"),
        ("set: {sm.clock_mhz: [1.5]}\nwhere: sm.clock_mhz > 1", "whole numbers"),
        ("set: {l2.latency: [100 ns, 1 us]}\nwhere: l2.latency > 50", "beside it has no unit"),
        ("set: {l2.latency: [9, 1 us]}\nwhere: l2.latency > 50 ns", "'9' of l2.latency has no"),
        ("set: {l2.latency: [9]}\nwhere: l2.latency > 5 cycles", "'l2.latency' has no unit"),
        ("set: {l2.latency: [9 ns]}\nwhere: l2.latency > 5 cycles", "'5 cycles' is in cycles"),
        ("set: {l2.size: [1 MiB]}\nwhere: l2.size > 128 KB", "'128 KB' is in KB"),
        ("set: {l2.size: [1 MiB]}\nwhere: l2.size > 1 KiB +", "in 'l2.size > 1 KiB +', found"),
        ("set:\n  sm.count: 1,2", "write a list as [1,2]"),
        ("set: {sm.count: 1..many}", "'to' of a range must be a number"),
        ("plots: [{kind: bars, y: speedup}]", "'speedup' needs a 'baseline'"),
        ("variants: {stock: {}}\nbaseline: stok", "did you mean 'stock'?"),
        ("params: {n: [1, 2]}\nbaseline: {n: 3}", "'n' is never '3'"),
        ("params: {n: [1, 2]}\nwhere: n > 1\nbaseline: {n: 1}", "no point of the sweep is the"),
        ("params: {n: [1, 2]}\nvariants: {a: {params: {n: 3}}}", "both swept and fixed"),
        ("variants: {a: {params: {n: [1, 2]}}}", "takes one value here"),
        ("points: [{input: fma}]", "not listed under 'inputs'"),
        ("title:", "expected a value for 'title'"),
        ("timeout: soon", "is not a time"),
        ("run: {max_cycle: 5}", "did you mean 'max_cycles'?"),
        ("plots: [{kind: line, y: time_su}]", "did you mean 'time_us'?"),
        ("plots: [pie]", "not a kind of plot"),
    ],
)
def test_a_mistake_stops_the_sweep_before_it_starts(text, message):
    errors = sweep(FMA + text, status=2).stderr
    assert errors.startswith("sweep.yaml:")
    assert message in errors
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("config: rtx490\ninputs: saxpy", "did you mean 'rtx4090'?"),
        ("config: teaching\ninputs: [saxyp]", "did you mean 'saxpy'?"),
        ("config: teaching\ninputs: [saxpy, saxpy]", "two inputs are called 'saxpy'"),
        ("config: teaching\ninputs: [{name: b, program: ./b}]", "there is no file './b'"),
        ("config: teaching\ninputs: [{input: saxpy, params: {n: []}}]", "has no values"),
        ("config: teaching", "missing key 'inputs'"),
        ("", "this is not a sweep"),
    ],
)
def test_configs_and_inputs_must_exist(text, message):
    assert message in sweep(text, status=2).stderr
