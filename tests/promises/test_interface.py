"""A program that works with one release works with every later one."""

from collections import Counter

import pytest

from tests.promises import interface

RECORDED = set(interface.RECORD.read_text().splitlines())


@pytest.fixture(scope="module")
def present():
    return set(interface.lines())


def test_nothing_has_been_taken_away_or_changed(present):
    assert sorted(RECORDED - present) == []


def test_all_that_the_docs_show_is_recorded(present):
    assert sorted(present - RECORDED) == [], interface.__doc__


def test_each_name_has_one_home():
    homes = Counter(name.rpartition(".")[2] for name in interface.public_names())
    assert [name for name, number in homes.items() if number > 1] == []


def test_each_name_and_flag_is_in_the_docs():
    words = {name.rpartition(".")[2] for name in interface.public_names()}
    words |= {line.split()[2] for line in interface.commands() if " --" in line}
    assert sorted(words - interface.words_in_the_docs()) == []
