"""Files and numbers as people really save and write them."""

import json
import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from accelsim_files import SAXPY, grouped, write
from harness import INPUTS, sim

SAVED = {
    "windows": lambda text: text.replace("\n", " \t\r\n").rstrip().encode("utf-8-sig"),
    "returns": lambda text: text.replace("\n", "\r").encode(),
    "utf-16-le": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
}


def config_of(text, *more, warns=False):
    write("m.yaml", text)
    done = sim(["describe", "m.yaml", "--json", "-", *more], warns=warns)
    return {key["name"]: key["value"] for key in json.loads(done.stdout)["keys"]}, done.stderr


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_every_kind_of_file_however_it_was_saved(save):
    files = {
        **{name: INPUTS[name] for name in ("count.yaml", "count.ptx", "fma.trace")},
        "m.yaml": "# größer, 更大\nsm.count:\t3\n",
        "kernelslist.g": "kernel-1.traceg\nkernel-2.trace\n",
        "kernel-1.traceg": grouped(SAXPY),
        "kernel-2.trace": grouped(SAXPY),
        "s.yaml": "config: m.yaml\ninputs: [count.yaml, fma.trace, kernelslist.g, kernel-2.trace]",
    }
    for name, text in files.items():
        write(f"Jörg's 文件/{name}", save(text))
    sim(["sweep", "Jörg's 文件/s.yaml", "-o", "é t é"])
    points = [json.loads(path.read_bytes()) for path in Path("é t é/points").iterdir()]
    assert {point["machine"]["config"]["sm.count"] for point in points} == {3}
    # One warp of 6; two of 11; four warps of 6, once and twice.
    assert sorted(point["total"]["warp_instructions"] for point in points) == [6, 22, 24, 48]


@pytest.mark.parametrize(
    ("text", "key", "value", "warning"),
    [
        ('{\n\t"sm": {\n\t\t"count": 8\n\t}\n}\n', "sm.count", 8, ""),
        ("---\n---\nsm.count: 8\n...\n---\n", "sm.count", 8, ""),
        ("l1: &a {latency: 7}\nl1i: {<<: [*a, {latency: 9}]}", "l1i.latency", 7, ""),
        ("sm.clock_mhz: 2.5ghz", "sm.clock_mhz", 2500, ""),
        ("l2.latency: 1.5 \u03bcs", "l2.latency", 1500, ""),
        ("description: &a '! é'\nsm.count: !!int \"8\"", "sm.count", 8, ""),
        ("description: |\n  ! a\nsm.count: '8'", "sm.count", 8, ""),
        ("shared.carve_outs: [0,128,\n  256]", "shared.carve_outs", [0, 128, 256], ""),
        ("shared.carve_outs: [0,8KiB]", "shared.carve_outs", [0, 8192], ""),
        ("l1.enabled: No", "l1.enabled", False, ""),
        ("sm.count: 010", "sm.count", 10, "m.yaml:1:11: '010' is read as 10, not as octal"),
        ("sm.clock_mhz: 2.520", "sm.clock_mhz", 2.52, "is read as 2.52 MHz; write its unit"),
        ("sm:\n  count: 8\t\n\t\n \t\n  sub_cores: 2\n\t", "sm.sub_cores", 2, ""),
        ("l1.latency: 2.000", "l1.latency", 2, "'2.000' is read as 2"),
        ("shared.carve_outs: [0, 8,192]", "shared.carve_outs", [0, 8, 192], "as two values"),
        ("shared.carve_outs: [0,8192]", "shared.carve_outs", [0, 8192], ""),
    ],
)
def test_forms_of_a_config(text, key, value, warning):
    config, said = config_of(text, warns=bool(warning))
    assert config[key] == value and warning in said


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('description: "open\nsm.count: 8\n', "1:1: error: invalid YAML: a quote after this"),
        ("sm.count: 8\n---\n---\nsm.count: 9", "4:1: error: a second YAML document"),
        ("{sm.count: 8}, {l1.ways: 2}", "1:14: error: invalid YAML"),
        ("<<: {sm.count: 2}\n<<: {sm.count: 8}", "given twice, by two '<<'"),
        ("description: ! (n == 1)", "1:14: error: YAML takes a '!'"),
        ("description: &a ! n", "YAML takes a '!'"),
        ("description: !n + 1", "put the value in quotes"),
        ("description: i ? 1 : 2", "has ': ' in quotes"),
        ("description: !!n", "put the value in quotes"),
        ("shared.carve_outs: [1,024]", "the comma in '1,024'"),
        ("l2: {latency: 2,5}", "the comma in '2,5'"),
        ("l2.size: 1.048.576", "group digits with '_'"),
        ("l2.size: 72mb", "write '72 MiB'"),
        ("l2.size: 72 Mib", "did you mean 'MiB'?"),
        ("sm:\n  \tcount: 8", "2:3: error: a tab is used"),
        ("sm:\n\xa0count: 8", "unknown key '<no-break space>count'"),
        ("l1.ways:\xa02\nsm.count: 8", "no-break space"),
        ("sm.count: 8\n".encode("utf-16") + b"l1.ways: 16\r\n", "starts as UTF-16"),
        (bytes(100), "not text"),
    ],
)
def test_what_would_be_misread_is_refused_with_its_cause(text, cause):
    assert cause in sim(["describe", write("m.yaml", text)], 2).stderr


@pytest.mark.parametrize(
    ("written", "n", "warning"),
    [
        *[(text, 256, "") for text in ("0x100", "2_56", "2.56e2", " 256\r", "0.25KiB", "1 KiB/4")],
        ("3 ^ 2 ^ 8", 9, ""),
        ("2^8", 10, "'^' is exclusive or"),
        ("2e3 / 1e3", 2, ""),
        ("2500 / 1e3", 2, "1e3 is an integer here"),
        ("5e3 / 2000", 2, "1e3 is an integer here"),
        ("5000 / (2 * 1e3)", 2, "1e3 is an integer here"),
        ("5 / 2", 2, ""),
        ("2 + 1 / 2", 2, "by 2 drops the fraction"),
        ("(1 << 62) * 4 + 3", 3, "overflows 64 bits, and wraps to 0"),
        ("2.000", 2, "is read as 2"),
    ],
)
def test_spellings_of_a_parameter(written, n, warning):
    done = sim(["teaching", "fma.trace", "--param", f"n ={written}", "--json", "-"], warns=warning)
    assert json.loads(done.stdout)["total"]["warp_instructions"] == 2 * (n + 1)
    assert warning in done.stderr


def test_sizes_in_a_workload():
    def workload(count):
        text = INPUTS["count.yaml"].replace(
            "launches", f"  x: {{type: f32, count: {count}}}\nlaunches"
        )
        return ["teaching", write("w.yaml", text), "--dump", "x=x.bin"]

    sim(workload("2 KiB / 4"))
    assert Path("x.bin").stat().st_size == 2048
    assert "'count' is in elements" in sim(workload("2KiB"), 2).stderr
    assert "powers of 1000 or of 1024" in sim(workload("2 KB / 4"), 2).stderr


def test_a_sweep_says_how_it_reads_decimal_commas():
    write("s.yaml", "config: teaching\ninputs: fma.trace\nset:\n  l2.latency: [1,5, 2,5]\n")
    assert "s.yaml:4:16: '1,5' is read as two" in sim("sweep s.yaml -o out", warns=True).stderr


@pytest.mark.parametrize("values", ["1,000", "1,024", "[1,000]", "0,05", "4,1,000"])
def test_a_sweep_refuses_a_comma_that_groups_digits(values):
    said = sim(f"sweep teaching fma.trace --param n={values} -o out", 2).stderr
    assert "group digits with '_'" in said and not Path("out/points").exists()


@pytest.mark.parametrize(
    ("words", "warning"),
    [
        ("--set sm.clock_mhz=100,5GHz", "'100,5GHz' is read as two values"),
        ("--param n=2^8 --set sm.count=1,2", "'^' is exclusive or"),
        ("--set sm.clock_mhz=2.52 --param n=1,2", "is read as 2.52 MHz"),
    ],
)
def test_a_sweep_gives_each_warning_once_and_again_on_a_rerun(words, warning):
    for _ in range(2):
        said = sim(f"sweep teaching fma.trace {words} -o out", warns=True).stderr
        assert said.count(warning) == 1


def test_a_range_that_would_lose_digits_is_refused():
    words = f"sweep teaching fma.trace --param n={2**53 + 1}..{2**53 + 3} -o out"
    assert "at most 15 digits" in sim(words, 2).stderr
    said = sim("sweep teaching fma.trace --param n=1e14..1e17:x10 -o out --parallel jobs").stdout
    assert "4 of 4" in said


def with_buffer(entry, params="threads: 4"):
    text = INPUTS["count.yaml"].replace("launches", f"  x: {{{entry}}}\nlaunches")
    return ["teaching", write("w.yaml", text.replace("threads: 4", params)), "--dump", "x=x.out"]


@pytest.mark.parametrize(
    ("init", "warning"),
    [
        ("values: [1,5, 2,5]", "'1,5' is read as two"),
        ("values: [0.5,1.5, 2.5,3.5]", ""),
        ("file: x.csv", "x.csv is read as raw bytes"),
        ("file: x.bin", "x.bin is read as raw bytes"),
    ],
)
def test_a_workload_says_how_it_reads_doubtful_contents(init, warning):
    write("x.csv", "1,2\n")
    write("x.bin", b"\x93NUMPY\1\0")
    assert warning in sim(with_buffer(f"type: f32, init: {{{init}}}"), warns=warning).stderr


def test_reals_and_integers_keep_their_kind_and_their_sign():
    values = "type: f64, init: {values: [18446744073709551615, s / 4]}"
    sim(with_buffer(values, "threads: 4, s: !!float 2"))
    assert struct.unpack("2d", Path("x.out").read_bytes()) == (2.0**64, 0.5)
    said = sim(with_buffer("type: s32, init: {values: [0xffffffffffffffff]}"), 2).stderr
    assert "is 18446744073709551615, which does not fit s32" in said
    sim(with_buffer("type: u64, count: 64, init: {uniform: [0, 0xffffffffffffffff]}"))
    assert {each >> 63 for each in struct.unpack("64Q", Path("x.out").read_bytes())} == {0, 1}


def test_a_launch_that_is_repeated_no_times_needs_no_grid():
    none = "launches:\n  - {kernel: count, grid: 0, block: 1, args: [out], repeat: 0}"
    write("w.yaml", INPUTS["count.yaml"].replace("launches:", none))
    assert len(json.loads(sim("teaching w.yaml --json -").stdout)["kernels"]) == 1


def test_numerics_refuses_a_comma_that_groups_digits():
    assert "group digits with '_'" in sim("numerics sum f16 1,024", 2).stderr


def test_a_comma_in_a_path_parts_nothing():
    write("a,b/m.yaml", "sm.count: 3")
    write("a,b/t.trace", INPUTS["fma.trace"])
    assert "1 ok" in sim("sweep a,b/m.yaml a,b/t.trace -o out").stdout


def test_a_sweep_says_which_numbers_a_program_may_misread():
    inputs = 'inputs: [{program: "true", args: ["${n}"]}]'
    write("s.yaml", f"config: teaching\n{inputs}\nparams: {{n: [4096, 4e3, 4 KiB, 1e-3, six]}}")
    said = sim("sweep s.yaml -o out --parallel jobs", warns=True).stderr
    assert re.findall(r"the program gets '(.*?)'", said) == ["4e3", "4 KiB"]


def test_a_key_that_a_trace_gives_twice_is_named():
    write("k.traceg", "-nregs = 200\n" + grouped(SAXPY))
    assert "'-nregs' is given twice" in sim("teaching k.traceg", warns=True).stderr


PRINTS = """\
.version 7.0
.target sm_80
.address_size 64
.extern .func (.param .b32 done) vprintf(.param .b64 format, .param .b64 values);
.global .b8 text[5] = {37, 46, 49, 102, 0};  // %.1f
.visible .entry count(.param .u64 out) {
  .reg .b64 %rd<3>;
  .param .b64 format;
  .param .b64 values;
  .param .b32 done;
  ld.param.u64 %rd1, [out];
  mov.u64 %rd2, text;
  st.param.b64 [format], %rd2;
  st.param.b64 [values], %rd1;
  call.uni (done), vprintf, (format, values);
  ret;
}
"""


def test_a_host_programs_locale_changes_nothing(folder):
    """Turkish has a decimal comma, and its capital I is not that of i."""
    define = ["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", "./tr_TR"]
    if not shutil.which("localedef") or subprocess.run(define, check=False).returncode != 0:
        pytest.skip("needs localedef and the sources of locales")
    write("host.cpp", '#include <clocale>\nint set = *std::setlocale(LC_ALL, "tr_TR");')
    subprocess.run(["c++", "-shared", "-fPIC", "host.cpp", "-o", "host.so"], check=True)
    turkish = {**os.environ, "LOCPATH": str(folder), "LD_PRELOAD": "./host.so"}
    write("prints.ptx", PRINTS)
    write(
        "w.yaml",
        "ptx: prints.ptx\n"
        "buffers: {x: {type: f64, init: {values: [2.5]}}, y: {type: INT4, count: 2}}"
        "\nlaunches: [{kernel: count, grid: 1, block: 1, args: [x]}]",
    )
    words = "teaching w.yaml --set l2.latency=12.5"
    done = sim(words + " --json -", warns=True, env=turkish)
    assert done.stderr.strip() == "2.5"
    assert json.loads(done.stdout)["machine"]["config"]["l2.latency"] == 12.5
