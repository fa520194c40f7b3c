"""The kinds of word in a team's text, so that terminals, notebooks and pages colour it alike."""

import html
import keyword
import re

from fireteam.trees._language import Language
from fireteam.trees._nodes import Operation

_WORD = re.compile(r"(#.*|\b\d[\d.]*(?:e[+-]?\d+)?|\w+)")
# A word for memory, such as `doing(retreat)`, is one sensor.
_WORD_OR_MEMORY = re.compile(rf"(\b(?:allies_)?doing\(\w+\)|{_WORD.pattern[1:]}")
_KINDS = {Operation.ACT: "action", Operation.CHOICE: "action", Operation.SENSE: "sensor"}
# A notebook may be light or dark, and these can be read on both.
_STYLES = {
    "keyword": "color:#b362b8",
    "action": "color:#0a8f6a;font-weight:600",
    "sensor": "color:#2680c2",
    "number": "color:#b86e00",
    "comment": "opacity:.6",
}


def tokens(text: str, language: Language) -> list[tuple[str, str]]:
    """Cut the text into pieces, each with its kind: a key of `_STYLES`, or empty."""
    pieces = (_WORD_OR_MEMORY if language.memory else _WORD).split(text)
    return [(piece, _kind(piece, language)) for piece in pieces if piece]


def as_html(text: str, language: Language) -> str:
    pieces = [
        f'<span style="{_STYLES[kind]}">{html.escape(piece)}</span>' if kind else html.escape(piece)
        for piece, kind in tokens(text, language)
    ]
    return f"<pre>{''.join(pieces)}</pre>"


def _kind(piece: str, language: Language) -> str:
    if piece.startswith("#"):
        return "comment"
    if piece[0].isdigit():
        return "number"
    if keyword.iskeyword(piece):
        return "keyword"
    node = language.by_name.get(piece)
    return _KINDS.get(node.operation, "") if node else ""
