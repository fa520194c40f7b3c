"""A tree's text, line by line, so that a page can wrap a long line under its own indent."""

from collections.abc import Iterable

# A piece of text, and the kind of word that it is.
Word = tuple[str, str]


def lines(words: Iterable[Word]) -> list[tuple[int, list[Word]]]:
    """Give each line's indent, and its words after that. Each line keeps its line break."""
    found: list[list[Word]] = [[]]
    for text, kind in words:
        for piece in text.splitlines(keepends=True):
            found[-1].append((piece, kind))
            if piece.endswith("\n"):
                found.append([])
    return [_unindented(line) for line in found if line]


def _unindented(line: list[Word]) -> tuple[int, list[Word]]:
    (text, kind), *rest = line
    bare = text.lstrip(" ")
    return len(text) - len(bare), [(bare, kind), *rest]
