"""Cutting the words that a class lacks out of a tree."""

import pytest

from fireteam.trees import Language, Team
from fireteam.trees._lacking import lacked_words, without_words

LANGUAGE = Language(
    "army",
    actions=["fly", "aim(target)", "wait"],
    choices={"target": ["air", "ground"]},
    conditions=["hit"],
    numbers=["fuel"],
    memory=True,
)


def tree(text):
    return Team.parse(f"def a(): return {text}", LANGUAGE).trees[0]


@pytest.mark.parametrize(
    ("lacked", "before", "after"),
    [
        ("fuel", "fly if hit else wait", "fly if hit else wait"),
        ("fuel", "fly if fuel * 2 > 1 else wait", "wait"),
        ("fuel", "fly if hit and not fuel > 1 else wait", "fly if hit else wait"),
        ("fly", "wait if hit else fly", "wait"),
        ("fly", "aim(air) if doing(fly) else wait", "wait"),
        ("fly", "aim(air) if allies_doing(fly) > 0 else wait", None),
        ("fly air", "fly if hit else aim(air)", "aim(ground)"),
    ],
)
def test_only_what_needs_a_lacked_word_is_cut(lacked, before, after):
    words = lacked_words(LANGUAGE, lacked.split())
    assert without_words(tree(before), words, LANGUAGE) == tree(after or before)
