"""The style of every figure and table, and turning a figure into an image for a page."""

import io
import textwrap
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from fireteam.reports._templates import data_url, render
from fireteam.statistics._intervals import Interval

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.cm import ScalarMappable
    from matplotlib.colorbar import Colorbar
    from matplotlib.colors import Colormap

# These are from Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, SKY, PURPLE = "#0072b2", "#e69f00", "#009e73", "#56b4e9", "#cc79a7"
# These match page.css.
INK, SOFT, RULE, PANEL = "#1b2330", "#535f71", "#dbe0e8", "#ffffff"
CREATOR = "Drawn by fireteam"

# What these colours become in the dark theme. Blue stays the stronger of the two blues.
_DARK = {
    INK: "#e6eaf0",
    SOFT: "#aab5c5",
    RULE: "#364050",
    PANEL: "#1b212b",
    BLUE: "#7cc4f2",
    SKY: "#3f83b0",
}
_LABEL_WIDTH, _LABEL_LINES = 22, 3
_POINTS_IN_AN_INCH = 72
# Generous sizes, in pixels, of a table's character and of the space beside a cell.
_CHARACTER, _GUTTER = 8, 16
_GRID_CHARACTER, _GRID_GUTTER = 7, 4
# A cell with more characters than this may take several lines.
_LONGEST_UNBROKEN = 12

_STYLE: dict[Any, Any] = {
    "axes.edgecolor": RULE,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    # Scores that are large and close together are labelled in full.
    "axes.formatter.useoffset": False,
    "axes.labelcolor": SOFT,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.xmargin": 0,
    "font.size": 9,
    "grid.color": RULE,
    "legend.frameon": False,
    # A name with dollar signs in it is not a formula.
    "text.parse_math": False,
    "text.color": INK,
    "xtick.color": SOFT,
    "ytick.color": SOFT,
    # Without this, an SVG's ids are random, and the same run would give different reports.
    "svg.hashsalt": "fireteam",
}


class Figure(NamedTuple):
    title: str
    svg: str
    # This stands below the figure, and says what its legend cannot.
    note: str
    inches_wide: float

    @property
    def url(self) -> str:
        return data_url("image/svg+xml", self.svg.encode())


class Cell(NamedTuple):
    """A cell of a table. `share`, from 0 to 1, is how strongly it is shaded."""

    text: str
    share: float = 0
    is_framed: bool = False


class Table(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Cell]]]
    # This stands below the table, and says what its figures and its shading mean.
    note: str = ""
    # A grid has short cells that are read both along and down, so it is packed tight to stay whole.
    is_grid: bool = False

    @classmethod
    def of_texts(cls, title: str, texts: Sequence[Sequence[str]], note: str = "") -> "Table":
        """Make a table from rows of text, of which the first holds the headings."""
        columns, *rows = texts
        return cls(title, columns, [(name, [*map(Cell, rest)]) for name, *rest in rows], note)

    @property
    def least_width(self) -> int:
        """The pixels that its columns need. With fewer, the page gives each row a block."""
        texts = [self.columns, *([name, *(c.text for c in cells)] for name, cells in self.rows)]
        widths = [max(map(_characters_needed, column)) for column in zip(*texts, strict=True)]
        letter, gutter = (_GRID_CHARACTER, _GRID_GUTTER) if self.is_grid else (_CHARACTER, _GUTTER)
        return letter * sum(widths) + gutter * (len(widths) - 1)


def _characters_needed(text: str) -> int:
    longest_word = max(map(len, text.split()), default=0)
    return min(max(longest_word, min(len(text), _LONGEST_UNBROKEN)), _LABEL_WIDTH)


def figure(
    title: str,
    draw: Callable[["Axes"], None],
    inches: tuple[float, float] = (3.9, 2.6),
    note: str = "",
) -> Figure:
    """Draw a figure that follows the reader's theme, if it keeps to this module's colours."""
    # The browser draws the text, so it can show letters that matplotlib's font lacks.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        svg = picture(draw, inches, "svg", {"svg.fonttype": "none"}).decode()
    return Figure(title, svg.replace("</style>", f"{_dark_theme()}</style>", 1), note, inches[0])


def drawn(title: str, template: str, points: tuple[int, int], **values: Any) -> Figure:
    """Make a figure from a template that extends `figure.svg`, which needs no Matplotlib."""
    width, height = points
    colours = {"ink": INK, "soft": SOFT, "rule": RULE, "panel": PANEL}
    svg = render(
        template, width=width, height=height, dark_theme=_dark_theme(), **colours, **values
    )
    return Figure(title, svg, "", round(width / _POINTS_IN_AN_INCH, 1))


def _dark_theme() -> str:
    rules = [
        f'[style*="{part}: {light}"] {{{part}: {dark} !important}}'
        for light, dark in _DARK.items()
        for part in ("fill", "stroke")
    ]
    return f"@media screen and (prefers-color-scheme: dark) {{{' '.join(rules)}}}"


def picture(
    draw: Callable[["Axes"], None],
    inches: tuple[float, float],
    file_format: str,
    style: dict[str, Any] | None = None,
) -> bytes:
    # Matplotlib is slow to import, and a run's report does without it.
    import matplotlib.figure
    import matplotlib.style

    with matplotlib.style.context(["default", _STYLE, style or {}]):
        canvas = matplotlib.figure.Figure(inches, dpi=150, layout="compressed")
        draw(canvas.add_subplot())
        content = io.BytesIO()
        canvas.savefig(content, format=file_format, metadata={"Date": None, "Creator": CREATOR})
    return content.getvalue()


def legend_above(axes: "Axes", columns: int = 2) -> None:
    axes.legend(
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=columns,
        borderaxespad=0.2,
        borderpad=0.1,
        columnspacing=0.8,
        handlelength=1.6 if columns <= 2 else 0.8,
        handletextpad=0.4,
    )


def count_along(axes: "Axes", label: str) -> None:
    """Label an x axis that counts something, and give it whole numbers only."""
    axes.set_xlabel(label)
    axes.locator_params(axis="x", integer=True, nbins=6, min_n_ticks=1, steps=[1, 2, 5, 10])


def height_for_rows(names: Sequence[str], least: float = 0.26) -> float:
    """Return the inches for a figure with a row for each name, of `least` inches or more."""
    lines = max(name.count("\n") + 1 for name in names)
    return 1.5 + len(names) * max(least, 0.16 * lines + 0.06)


def name_rows(axes: "Axes", names: Sequence[str]) -> None:
    """Label the rows 0, 1, 2 and so on from the top, and turn the grid to suit."""
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid(False, axis="y")
    axes.grid(True, axis="x")


def plot_intervals(
    axes: "Axes", found: Sequence[Interval], rows: Iterable[float], label: str, colour: str = BLUE
) -> None:
    """Draw each mean as a dot in its row, on a line across its interval."""
    places = list(rows)
    for (_, low, high), row in zip(found, places, strict=True):
        if low is not None and high is not None:
            axes.plot([low, high], [row, row], color=colour, linewidth=1.4)
    means = [each.mean for each in found]
    axes.plot(means, places, "o", color=colour, ms=4.5, label=label, clip_on=False)


def colour_key(axes: "Axes", shades: "ScalarMappable", label: str) -> "Colorbar":
    """Put the key to a `fading` scale above the plot."""
    key = axes.figure.colorbar(shades, ax=axes, location="top", label=label, shrink=0.6, aspect=30)
    key.ax.grid(False)
    return key


def fading(colour: str, strongest: float = 1) -> "Colormap":
    """Return a scale from clear to a colour, which suits a light and a dark background alike."""
    from matplotlib.colors import LinearSegmentedColormap, to_rgba

    ends = [to_rgba(colour, 0), to_rgba(colour, strongest)]
    return LinearSegmentedColormap.from_list("fading", ends)


def fitted(name: str, width: int = _LABEL_WIDTH) -> str:
    """Break a user's name into a few short lines, so that it leaves room for the plot.

    A longer one loses its middle, since names that are alike tend to differ at one end.
    """
    half = (width * _LABEL_LINES - 1) // 2
    if len(name) > 2 * half + 1:
        name = f"{name[:half]}…{name[-half:]}"
    # A path may break after a slash.
    return textwrap.fill(name.replace("/", "/ "), width).replace("/ ", "/")
