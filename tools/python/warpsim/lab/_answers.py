"""answers.txt: `name: answer` lines, which may go on over further lines, and `#` comments."""

from __future__ import annotations

import codecs
import difflib
import math
import re
import textwrap
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from ._work import Failed, excerpt

FILE = "answers.txt"
MOST_LINES = 5000
HEADING = """\
# Write each answer after its name. Give a number in the unit that is asked for, as 1536, 0.25 or
# 1.5e6. An explanation may go on over several lines. Lines that start with # are ignored.
"""
NUMBER = re.compile(
    r"(?P<digits>[-+]?(?:\d{1,3}(?:[, ]\d{3})+(?!\d)|\d[\d_]*|(?=\.\d))(?:\.\d*)?(?:e[-+]?\d+)?)"
    r"\s*(?P<unit>.*)",
    re.IGNORECASE | re.ASCII,
)
TYPESET = str.maketrans(
    "\u2212\u2018\u2019\u201c\u201d", "-''\"\""
)  # as word processors write them
# Where a question names no unit, a word after the number is harmless unless it scales it.
SCALE = (
    r"squared|cubed|dozen|hundred|thousand|(m|b|tr)illion|kilo|mega|giga|tera"
    r"|[kmgt]i?b\b|[kmgt]flop"
)
LABEL = re.compile(rf"[x\u00d7]|(?!{SCALE})[a-z]{{3,}}( [a-z]+)*")
# Normalising would join a raised digit to the number before it, and make 103 of ten cubed.
POWER = re.compile("(?<=[0-9])(?=[\u00b2\u00b3\u00b9\u2070-\u207b])")


@dataclass
class Answers:
    given: dict[str, str] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)  # why an answer cannot be marked
    notes: list[str] = field(default_factory=list)

    def to(self, name: str) -> str:
        if name in self.refused:
            raise Failed(self.refused[name])
        if not self.given.get(name):
            raise Failed("not answered")
        return self.given[name]


def decoded(content: bytes) -> str:
    """Text as editors on any system save it, with plain line ends."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = content.decode("utf-16", errors="replace")
    else:
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = content.decode("cp1252", errors="replace")
    return re.sub(r"\r\n?", "\n", text)


def form(questions: Iterable[tuple[str, str, str]]) -> str:
    """The file, from each question's name, text and answer."""
    parts = [HEADING]
    for name, ask, answer in questions:
        comment = textwrap.fill(ask, 100, initial_indent="# ", subsequent_indent="# ")
        line = textwrap.fill(
            f"{name}: {answer}", 100, subsequent_indent="  ", break_on_hyphens=False
        )
        parts.append(f"{comment}\n{line}\n")
    return "\n".join(parts)


def parse(text: str, names: Collection[str]) -> Answers:
    answers, current = Answers(), None
    tried: dict[str, str] = {}  # where a line that went on an answer may have meant a new one
    if text.count("\n") > MOST_LINES:
        raise Failed(f"{FILE} has more than {MOST_LINES} lines")
    text = unicodedata.normalize("NFKC", POWER.sub("^", text)).translate(TYPESET)
    for number, line in enumerate(text.split("\n"), 1):
        line = "".join(each for each in line if each.isprintable() or each == "\t")
        place, words = f"{FILE}:{number}", line.strip()
        if not words or words.startswith("#"):
            continue
        start = re.fullmatch(r"(\w+)\s*[:=]\s*(.*)", words)
        name = start[1].lower() if start else ""
        # An indented "name: ..." inside an explanation is prose if that name is already answered.
        if start and name in names and not (line[0].isspace() and name in answers.given):
            if start[2] and answers.given.get(name, "") not in ("", start[2]):
                answers.refused[name] = f"{place}: it is answered twice; keep one answer"
            answers.given[name] = start[2] or answers.given.get(name, "")
            current = name
        elif not line[0].isspace() and (near := difflib.get_close_matches(name, names, 1, 0.85)):
            answers.notes.append(
                f"{place}: there is no question '{name}'; did you mean '{near[0]}'?"
            )
            current = None
        elif current is None:
            answers.notes.append(f"{place}: this line belongs to no question, and is ignored")
        else:
            answers.given[current] = f"{answers.given[current]}\n{words}".strip()
            tried.setdefault(_loose_name(words), place)
    answers.notes += [
        f"{place}: this line is not read as an answer; start it with '{name}: '"
        for name, place in tried.items()
        if name in names and not answers.given.get(name)
    ]
    del answers.notes[10:]
    return answers


def _loose_name(line: str) -> str:
    """The name in `- Row hits: 5` or `row-hits 5`."""
    start = re.split(r"[:=]|\s[-+.]?\d", line, maxsplit=1)[0]
    return "_".join(re.findall(r"[a-z0-9]+", start.lower()))


def bare(answer: str) -> str:
    """A short answer's first line, without a comment, quotes or a full stop."""
    first = answer.partition("\n")[0].partition("#")[0]
    return first.strip().strip("\"'`").removesuffix(".").strip()


def as_number(answer: str, unit: str) -> float:
    text = bare(answer)
    if re.fullmatch(r"0x(_?[0-9a-f]){1,16}", text, re.IGNORECASE):
        return int(text, 16)
    if re.fullmatch(r"[-+]?inf(inity)?", text, re.IGNORECASE):
        return math.inf * (-1 if text[0] == "-" else 1)
    match = NUMBER.fullmatch(text)
    if match and not re.match(r"[-+]?0,", text):
        written = match["unit"].lower().replace("percent", "%").removesuffix("s")
        if written in ("", unit.lower().removesuffix("s")) or (
            not unit and LABEL.fullmatch(written)
        ):
            return float(re.sub("[, _]", "", match["digits"]))
    wanted = f" of {unit}" if unit else ""
    raise Failed(
        f"'{excerpt(text[:40])}' is not a plain number{wanted}; write it like 1536, 0.25 or 1.5e6"
    )
