"""Help, and mistakes on the command line."""

import re

import pytest
from harness import new_files, sim

COMMANDS = ["run", "record", "print", "init", "describe"]


def test_version():
    assert re.fullmatch(r"warpsim \d+\.\d+\.\d+\n", sim("--version").stdout)


def test_no_arguments_shows_the_commands():
    assert all(f"  {name} " in sim("", 2).stderr for name in COMMANDS)
    assert sim("--help").stdout == sim("", 2).stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_help_fits_the_screen(command):
    text = sim(f"{command} --help").stdout
    assert text.startswith(f"usage: sim {command} ")
    assert text == sim(f"help {command}").stdout
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("descirbe", "did you mean 'describe'?"),
        ("rtx490 saxpy", "did you mean 'rtx4090'?"),
        ("saxpy", "try `sim rtx4090 saxpy`"),
        ("--versoin", "did you mean '--version'?"),
        ("teaching", "INPUT is missing"),
        ("teaching fma.trace --jsno out", "did you mean '--json'?"),
        ("teaching fma.trace --max-cycle=5", "did you mean '--max-cycles'?"),
        ("teaching fma.trace extra", "unexpected argument 'extra'"),
        ("teaching fma.trace --set sm.count=1 l2.ways=2", "its own option"),
        ("teaching fma.trace --json", "--json needs a value"),
        ("teaching fma.trace --json --functional", "--json needs a value"),
        ("teaching fma.trace --json a --json b", "more than once"),
        ("teaching fma.trace --json - --csv -", "two outputs"),
        ("teaching fma.trace --json a --csv ./a", "two outputs"),
        ("teaching fma.trace --csv fma.trace", "both an input and an output"),
        ("teaching fma.trace --max-cycles 0", "--max-cycles: error: expected a whole number"),
        ("teaching fma.trace --max-cycles -5", "not '-5'"),
        ("teaching fma.trace --max-instructions 1.5", "not '1.5'"),
        ("teaching fma.trace --window many", "not 'many'"),
        ("teaching fma.trace --launches 2:2", "holds no launch"),
        ("teaching fma.trace --functional --max-cycles 9", "use --max-instructions"),
        ("teaching fma.trace --set sm.cuont=2 --json a", "did you mean 'sm.count'?"),
        ("teaching fma.trace --param m=2", "'n'"),
        ("teaching missing.trace --json a", "missing.trace"),
        ("record teaching fma.trace", "--output FILE is missing"),
        ("record teaching fma.trace -o fma.bin", "does not end in .wtrace"),
        ("print fma.trace", "fma.trace"),
        ("describe teaching --yaml --markdown", "only one of"),
    ],
)
def test_a_mistake_is_explained_and_writes_nothing(words, message):
    done = sim(words, 2)
    assert "error: " in done.stderr
    assert message in done.stderr
    assert done.stdout == ""
    assert new_files() == []
