"""Checked, frozen groups of settings."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, TypeVar

import pydantic

from fireteam._errors import InputError, quote, suggest


def _refuse_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"should be a number, not {str(value).lower()}")
    return value


Number = Annotated[float, pydantic.BeforeValidator(_refuse_boolean)]
Integer = Annotated[int, pydantic.BeforeValidator(_refuse_boolean)]


def _lower_case(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


AnyCase = pydantic.BeforeValidator(_lower_case)


def setting(default: Any, about: str, least: float | None = None, most: float | None = None) -> Any:
    """Declare a setting. `about` becomes its comment in written files."""
    return pydantic.Field(default, description=about, ge=least, le=most)


class _UnknownKeyError(ValueError):
    def __init__(self, key: str, group: type[pydantic.BaseModel]) -> None:
        super().__init__(f"unknown key {quote(key)}{suggest(key, group.model_fields)}")
        self.key = key


class Settings(pydantic.BaseModel):
    """A group of settings. Whatever is left out keeps its default, in nested groups too."""

    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", validate_default=True)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _check_keys_and_fill_groups(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        filled = dict(given)
        for key, value in given.items():
            if key not in cls.model_fields:
                raise _UnknownKeyError(str(key), cls)
            default = cls.model_fields[key].default
            if isinstance(default, Settings) and isinstance(value, Mapping):
                filled[key] = merge(default.model_dump(), value)
        return filled


class PublicSettings(Settings):
    """Settings that users build themselves. A fault raises `InputError`, as it does in a file."""

    def __init__(self, /, **settings: Any) -> None:
        try:
            super().__init__(**settings)
        except pydantic.ValidationError as error:
            raise explained(error, type(self), None) from None


SettingsType = TypeVar("SettingsType", bound=Settings)


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = merge(base[key], value) if both_tables else value
    return merged


def validate(model: type[SettingsType], table: Mapping[str, Any], source: object) -> SettingsType:
    """Build settings, or raise one message about the first fault. `source` may be None."""
    try:
        return model.model_validate(table)
    except pydantic.ValidationError as error:
        raise explained(error, model, source) from None


def explained(error: pydantic.ValidationError, model: type[Settings], source: object) -> InputError:
    fault = error.errors()[0]
    key = "".join(
        f" (entry {part + 1})" if isinstance(part, int) else f".{part}" for part in fault["loc"]
    )
    if fault["type"] == "value_error":
        cause = _cause(fault["ctx"]["error"], model)
    elif fault["type"] == "missing":
        cause = "is missing"
    else:
        wanted = _WANTED.get(fault["type"]) or fault["msg"].removeprefix("Input ")
        bounds = {name: plain_number(bound) for name, bound in fault.get("ctx", {}).items()}
        cause = f"{wanted.format_map(bounds)}, not {quote(fault['input'])}"
    return InputError(": ".join(str(part) for part in (source, key[1:], cause) if part))


def _cause(error: Exception, model: type[Settings]) -> str:
    """Describe the error. If a key only belongs in another table, name that table."""
    if not isinstance(error, _UnknownKeyError):
        return str(error)
    homes = [
        f"under [{table}]" if table else "at the top, before any table"
        for table in _tables_with(error.key, model)
    ]
    return f"unknown key '{error.key}'; it belongs {' or '.join(homes)}" if homes else str(error)


def _tables_with(key: str, model: type[Settings], table: str = "") -> Iterator[str]:
    if key in model.model_fields:
        yield table
    for name, field in model.model_fields.items():
        if isinstance(field.default, Settings):
            yield from _tables_with(key, type(field.default), f"{table}.{name}".lstrip("."))


# Pydantic's messages name Python's types. These name TOML's, which users write.
_WANTED = {
    "model_type": "should be a table of settings",
    "tuple_type": "should be a list",
    "too_long": "should have at most {max_length} entries",
    "too_short": "should have {min_length} or more entries",
    "greater_than_equal": "should be at least {ge:,}",
    "less_than_equal": "should be at most {le:,}",
    "float_parsing": "should be a number",
    "int_parsing": "should be a whole number",
    "int_from_float": "should be a whole number",
    "bool_parsing": "should be true or false",
}


def plain_number(value: Any) -> Any:
    """Turn a whole float, such as 200.0, into an integer. Anything else stays as it is."""
    return int(value) if isinstance(value, float) and value.is_integer() else value
