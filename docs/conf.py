"""Sphinx's settings for the manual's site. `make docs` builds it."""

import re

from sphinx.application import Sphinx

project = html_title = "fireteam"
extensions = ["myst_parser"]
html_theme = "furo"
html_show_copyright = html_copy_source = False
myst_heading_anchors = 4
nitpicky = True
# It would turn the two hyphens of a flag into a dash.
smartquotes = False
# Some examples leave parts out with "...", which the highlighter takes for a fault.
suppress_warnings = ["misc.highlighting_failure"]


def add_sidebar(_: Sphinx, name: str, source: list[str]) -> None:
    """Make the sidebar from the index's lists, so that the index stays plain Markdown.

    Sphinx then refuses any page that the index leaves out.
    """
    if name != "index":
        return
    for section in source[0].split("\n## ")[1:]:
        caption = section.partition("\n")[0]
        pages = "\n".join(re.findall(r"^- \[.*?\]\((.*?)\.md\)", section, re.MULTILINE))
        source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{pages}\n```\n"


def adapt_markdown(_: Sphinx, __: str, source: list[str]) -> None:
    """Colour teams as Python, and link to the changelog as a file, since it is not a page."""
    source[0] = source[0].replace("](../../CHANGELOG.md)", "](path:../../CHANGELOG.md)")
    source[0] = source[0].replace("```team\n", "```python\n")


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_sidebar)
    app.connect("source-read", adapt_markdown)
