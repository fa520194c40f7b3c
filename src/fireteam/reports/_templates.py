"""Filling templates, with the scripts and styles inside, so that each page is one file."""

import base64
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from fireteam._errors import InputError
from fireteam.reports._tree_listings import lines
from fireteam.storage._files import has_mark, require_folder, write_text

_HERE = Path(__file__).parent
_SIGNATURE = '<meta name="generator" content="fireteam">'


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def check_page_path(path: Path) -> None:
    require_folder(path.parent)
    if path.is_dir():
        raise InputError(f"{path}: this is a folder; name a file in it, such as replay.html")
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: the name should end in .html, for a browser to open it")
    if path.exists() and not has_mark(path, _SIGNATURE):
        raise InputError(f"{path}: fireteam did not write this file; choose another name")


def save_page(path: Path, page: str) -> None:
    check_page_path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, page)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([_HERE / "templates", _HERE / "styles"]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["lines"] = lines
    # An import map lets the scripts stay modules inside one file, with no step to build them.
    environment.globals["modules"] = {
        f"fireteam/{path.name}": data_url("text/javascript", path.read_bytes())
        for path in sorted((_HERE / "scripts").glob("*.js"))
    }
    return environment
