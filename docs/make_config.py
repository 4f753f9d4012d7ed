"""Writes the key tables of docs/config.md from config/schemas. Run it after editing a schema."""

import json
from pathlib import Path

from leukoflow.config.schema import load_schema

PAGE = Path(__file__).with_name("config.md")
MARK = "<!-- The tables below are written by docs/make_config.py. -->\n"


def keys(schema, prefix=""):
    """Each key's path and schema, going into maps and lists but not into a schema of its own."""
    for key, child in schema.get("properties", {}).items():
        yield prefix + key, child
        yield from keys(child, f"{prefix}{key}.")
        if key not in ("cohorts", "analyses") and isinstance(
            child.get("additionalProperties"), dict
        ):
            yield from keys(child["additionalProperties"], f"{prefix}{key}.NAME.")
        yield from keys(child.get("items", {}), f"{prefix}{key}[].")


def table(heading, rows):
    lines = [f"\n### {heading}\n", "| Key | Default | Meaning |", "|---|---|---|"]
    for key, schema in rows:
        default = f"`{json.dumps(schema['default'])}`" if "default" in schema else "required"
        choices = ", ".join(f"`{value}`" for value in schema.get("enum", []) if value)
        meaning = schema["description"] + (f" One of {choices}." if choices else "")
        lines.append(f"| `{key}` | {default.replace(chr(34), '')} | {meaning} |")
    return "\n".join(lines) + "\n"


def page():
    registry = load_schema("methods.yaml")
    tables = [
        table("Top level", keys(load_schema("config.yaml"))),
        table("Under `cohorts.NAME`", keys(load_schema("cohort.yaml"))),
        table("Under `analyses.NAME`", keys(load_schema("analysis.yaml"))),
    ]
    for part in ("selector", "model"):
        for name, steps in registry[f"{part}s"].items():
            if rows := [row for step in steps for row in step["grid"].items()]:
                tables.append(table(f"`grid` of the {part} `{name}`", rows))
    return PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + "".join(tables)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
