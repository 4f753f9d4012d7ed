import tomllib

from leukoflow.config.locations import WORKFLOW


def test_the_wheel_holds_every_script():
    project = tomllib.loads((WORKFLOW / "pyproject.toml").read_text())
    included = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    scripts = {f"scripts/{path.name}" for path in (WORKFLOW / "scripts").glob("*.py")}
    assert {path for path in included if path.startswith("scripts/")} == scripts
