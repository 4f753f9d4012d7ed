"""Turning a method's entry in a config into its steps, without importing any of them."""

import math
from typing import Any

from leukoflow.config.schema import as_list, conform, load_schema, suggest
from leukoflow.errors import InputError, listing

MAX_CANDIDATES = 100_000  # each keeps an out-of-fold score per sample in memory


def estimators() -> list[str]:
    """Every registered estimator, as `module:Class`."""
    registry = load_schema("methods.yaml")
    entries = [*registry["selectors"].values(), *registry["models"].values()]
    return sorted({step["estimator"] for steps in entries for step in steps})


def resolve_method(
    entry: str | dict[str, Any], layers: list[str], where: str = "method"
) -> dict[str, Any]:
    """A method's name, layers and steps, each step with its full grid."""
    if isinstance(entry, str):
        selector, _, model = entry.rpartition("+")
        entry = {"name": entry, "selector": selector or "none", "model": model}
    schema = load_schema("analysis.yaml")["properties"]["methods"]["items"]
    method = conform(entry, schema, where)
    used = sorted(method["layers"] or layers)
    if unknown := [layer for layer in used if layer not in layers]:
        raise InputError(
            f"{where}: the analysis has no layer {listing(unknown)}. {suggest(unknown[0], layers)}"
        )

    selector_steps = _look_up("selector", method["selector"], where)
    model_steps = _look_up("model", method["model"], where)
    grid = _full_grid(method["grid"], selector_steps + model_steps, f"{where}.grid")
    possible = [step for step in selector_steps if step.get("min_layers", 1) <= len(used)]
    if selector_steps and not possible:
        raise InputError(
            f"{where}: '{method['selector']}' relates layers to each other, but there is only "
            f"{listing(used)}. Add a layer, or use the selector 'rfe'."
        )
    return {
        "name": method["name"] or f"{method['selector']}+{method['model']}",
        "selector": method["selector"],
        "model": method["model"],
        "layers": used,
        "skipped": [step["name"] for step in selector_steps if step not in possible],
        "steps": [_with_grid(step, grid, used, where) for step in possible + model_steps],
    }


def _look_up(part: str, name: str, where: str) -> list[dict[str, Any]]:
    known = load_schema("methods.yaml")[f"{part}s"]
    if name not in known:
        raise InputError(
            f"{where}: unknown {part} '{name}'. {suggest(name, list(known))} "
            "A method is written SELECTOR+MODEL, such as ccars+svm."
        )
    return known[name]


def _full_grid(given: dict[str, Any], steps: list[dict[str, Any]], where: str) -> dict[str, Any]:
    properties = {
        key: {"type": "array", "minItems": 1, "uniqueItems": True, "items": value}
        | {name: value[name] for name in ("default", "description")}
        for step in steps
        for key, value in step["grid"].items()
    }
    lists = {key: as_list(value) for key, value in given.items()}
    grid = conform(lists, {"additionalProperties": False, "properties": properties}, where)
    if (size := math.prod(map(len, grid.values()))) > MAX_CANDIDATES:
        raise InputError(f"{where}: {size:,} combinations. Use at most {MAX_CANDIDATES:,}.")
    return grid


def _with_grid(
    step: dict[str, Any], grid: dict[str, Any], layers: list[str], where: str
) -> dict[str, Any]:
    def by_position(key: str, value: Any) -> Any:
        """Estimators know layers by position, so a map over layers becomes a list."""
        if not isinstance(value, dict):
            return value
        if sorted(value) != layers:
            raise InputError(f"{where}.grid.{key}: give a value for each of {listing(layers)}.")
        return [value[layer] for layer in layers]

    settings = {
        key: {
            "parameter": schema.get("parameter", key),
            "values": [by_position(key, value) for value in grid[key]],
        }
        for key, schema in step["grid"].items()
    }
    return {"name": step["name"], "estimator": step["estimator"], "grid": settings}
