import pytest

from fireteam import InputError
from fireteam.storage._toml import parse_table

DOTS = ".".join("a" * 40)


@pytest.mark.parametrize("form", ["{} = 1", "[{}]", "[[{}]]", "x = {{ {} = 1 }}", "# '\n{} = 1"])
@pytest.mark.parametrize("part", ["a.", '"a\\"" . ', "'#'\t."])
def test_a_dotted_key_that_is_too_deep_is_refused_before_it_is_parsed(form, part, monkeypatch):
    monkeypatch.delattr("tomllib.loads")
    with pytest.raises(InputError, match="over the limit of 16 deep"):
        parse_table(form.format(part * 400_000 + "a"), "deep.toml")


@pytest.mark.parametrize(
    "value", [f'"{DOTS}"', f"'{DOTS}'", f'"""\n"\n{DOTS}\n""""', f"'''\n{DOTS}'''", f"1 # {DOTS}"]
)
def test_dots_in_text_and_comments_are_no_key(value):
    assert set(parse_table(f"a.b.c = {value}\nd = [1.5, 2.5]", "fine.toml")) == {"a", "d"}


@pytest.mark.parametrize("text", ['x = "' + '\\"' * 400_000, "x = 0x" + "F" * 400_000], ids=len)
def test_other_huge_values_get_a_message(text):
    with pytest.raises(InputError, match=r"not valid TOML|far too large"):
        parse_table(text, "huge.toml")
