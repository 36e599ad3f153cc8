"""Marking numbers, choices and explanations. No remark gives the answer away."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence

from .._errors import Error
from ._answers import as_number, bare
from ._items import Question, Score
from ._work import Failed, Work

FEWEST_WORDS, MOST_WORDS = 10, 150
NEAR_SHARE = 0.5


def number(
    ask: str, expected: Callable[[Work], float], unit: str, within: float, near: float
) -> Question:
    def mark(work: Work, answer: str) -> Score:
        given, right = as_number(answer, unit), expected(work)
        if math.isinf(right) or math.isinf(given):
            return Score(1) if given == right else Score(0, "not right")
        if abs(given - right) <= (within + 1e-12) * abs(right):
            return Score(1)
        if abs(given - right) <= near * abs(right):
            return Score(NEAR_SHARE, "close, but not close enough")
        if re.search(r",|^[1-9]\d{0,2}\.\d{3}\b", bare(answer)):  # 1,500 and 1.500 may mean either
            return Score(0, f"not right; it was read as {given:.12g}")
        return Score(0, "not right")

    def model(work: Work) -> str:
        right = expected(work)
        if within >= 1e-3 and abs(right) < 1000:
            return f"{right:.5g}"
        return repr(right).removesuffix(".0")

    terms = [f"in {unit}"] * bool(unit) + [f"to within {within * 100:g}%" if within else "exactly"]
    return Question(f"{ask} ({', '.join(terms)})", model, mark)


def choice(ask: str, expected: Callable[[Work], str], options: Sequence[str]) -> Question:
    def plain(text: str) -> str:
        return re.sub(r"[\s_-]+", "_", text.casefold())

    def model(work: Work) -> str:
        right = expected(work)
        if right not in options:
            raise Error(f"the expected answer '{right}' is not among the options")
        return right

    def mark(work: Work, answer: str) -> Score:
        given = plain(bare(answer))
        if given not in map(plain, options):
            raise Failed(f"write one of: {', '.join(options)}")
        return Score(1) if given == plain(model(work)) else Score(0, "not right")

    return Question(f"{ask} (one of: {', '.join(options)})", model, mark)


def explanation(ask: str, model: str, ideas: Sequence[str]) -> Question:
    patterns = [re.compile(idea, re.IGNORECASE) for idea in ideas]

    def mark(work: Work, answer: str) -> Score:
        words = answer.split()
        if not FEWEST_WORDS <= len(words) <= MOST_WORDS:
            raise Failed(f"write {FEWEST_WORDS} to {MOST_WORDS} words; this has {len(words)}")
        text = " ".join(words)
        if text.casefold() in " ".join(work.variant.fill(ask, "ask").split()).casefold():
            raise Failed("this only repeats the question")
        found = sum(bool(pattern.search(text)) for pattern in patterns)
        missing = f"it touches {found} of the {len(patterns)} ideas that are looked for"
        return Score(found / len(patterns), missing if found < len(patterns) else "")

    asked = f"{ask} ({FEWEST_WORDS} to {MOST_WORDS} words)"
    return Question(asked, lambda work: work.variant.fill(model, "model"), mark, written=True)
