"""Checking settings against a schema, and filling in its defaults."""

import copy
import difflib
import re
from functools import cache
from typing import Any

import yaml
from jsonschema import Draft202012Validator, FormatChecker, ValidationError

from leukoflow.config.locations import SCHEMAS
from leukoflow.errors import InputError, listing

NAME = r"[A-Za-z0-9][A-Za-z0-9_.+-]*"
_NUMBER = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
_FORMATS = {
    "name": (NAME, "it becomes a file name, so use only letters, digits and _ . + -"),
    "directory": (r"[^{}]+", "give a path without braces"),
}
_TYPE_NAMES = {
    "object": "a map of `key: value` lines",
    "array": "a list, such as [a, b]",
    "string": "text (in quotes, if it looks like a number or like yes or no)",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "null": "null",
}


@cache
def load_schema(name: str) -> dict[str, Any]:
    """Read a file of config/schemas, with the files that it refers to put in place."""
    text = (SCHEMAS / name).read_text(encoding="utf-8")
    return _inline(yaml.safe_load(text))


def conform(value: Any, schema: dict[str, Any], where: str = "") -> Any:
    """Return `value` with defaults filled in, or raise an error that lists all its faults."""
    value = _complete(value, schema, where)
    formats = FormatChecker([])
    for name, (pattern, _) in _FORMATS.items():
        formats.checks(name)(_matches(pattern))
    errors = Draft202012Validator(schema, format_checker=formats).iter_errors(value)
    if faults := sorted({_explain(error, where) for error in errors}):
        raise InputError("\n".join(faults))
    return value


def cohort_defaults(cohort: dict[str, Any]) -> dict[str, Any]:
    """One cohort's settings, checked and complete."""
    return conform(cohort, load_schema("cohort.yaml"))


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def suggest(word: str, known: list[str]) -> str:
    """The remedy for an unknown name."""
    close = difflib.get_close_matches(word, known, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Use one of {listing(known, 30)}."


def _inline(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return load_schema(node["$ref"])
    return {key: _inline(child) for key, child in node.items()}


def _matches(pattern: str) -> Any:
    return lambda value: not isinstance(value, str) or bool(re.fullmatch(pattern, value))


def _complete(value: Any, schema: Any, where: str) -> Any:
    """Fill defaults, and mend what YAML and `--config` do to numbers: `1e-3` arrives as text."""
    if not isinstance(schema, dict):
        return value
    types = as_list(schema.get("type", []))
    wants_number = {"integer", "number"} & set(types) and "string" not in types
    if wants_number and type(value) in (str, float) and re.fullmatch(_NUMBER, str(value)):
        number = float(value)
        return int(number) if number.is_integer() else number
    if value is None and schema.get("default") == {}:  # a heading with its lines commented out
        value = {}
    if isinstance(value, list):
        return [_complete(item, schema.get("items"), where) for item in value]
    if not isinstance(value, dict):
        return value
    if any(isinstance(key, bool) for key in value) and "propertyNames" in schema:
        raise InputError(f"{where}: YAML reads the name yes or no as a truth value. Quote it.")
    known = schema.get("properties", {})
    defaults = {key: copy.deepcopy(s["default"]) for key, s in known.items() if "default" in s}
    given = {str(key): child for key, child in value.items()}
    other = schema.get("additionalProperties")
    return {
        key: _complete(child, known.get(key, other), f"{where}.{key}".lstrip("."))
        for key, child in (defaults | given).items()
    }


def _explain(error: ValidationError, where: str) -> str:
    place = ".".join(filter(None, [where, *map(str, error.absolute_path)])) or "top level"
    schema: Any = error.schema
    value: Any = error.instance
    if error.validator == "additionalProperties":
        known = list(schema["properties"])
        unknown = [key for key in value if key not in known]
        return "\n".join(f"{place}: unknown key '{key}'. {suggest(key, known)}" for key in unknown)
    if error.validator == "required":
        absent = [key for key in schema["required"] if key not in value]
        return "\n".join(
            f"{place}: add the key '{key}'. {schema['properties'][key]['description']}"
            for key in absent
        )
    if error.validator == "type":
        wanted = " or ".join(_TYPE_NAMES[name] for name in as_list(schema["type"]))
        return f"{place}: found {value!r}. Give {wanted}."
    if error.validator == "enum":
        return (
            f"{place}: unknown value {value!r}. {suggest(str(value), [*map(str, schema['enum'])])}"
        )
    if error.validator == "format":
        return f"{place}: {value!r} will not do; {_FORMATS[schema['format']][1]}."
    return f"{place}: {error.message}. {schema.get('description', '')}".strip()
