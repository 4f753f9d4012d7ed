"""The `leukoflow` command."""

import argparse
import logging
import os
import shutil
import sys
from pathlib import Path

from leukoflow import __version__
from leukoflow.config.locations import WORKFLOW
from leukoflow.errors import InputError


def main(argv: list[str] | None = None) -> None:
    argv = sys.argv[1:] if argv is None else argv
    if argv[:1] == ["run"]:  # before parsing, as every other argument is Snakemake's
        command = [sys.executable, "-m", "snakemake", "--snakefile", str(WORKFLOW / "Snakefile")]
        os.execv(sys.executable, command + argv[1:])
    arguments = _parser().parse_args(argv)
    logging.basicConfig(format="%(levelname)s: %(message)s")
    try:
        arguments.action(arguments)
    except (InputError, OSError) as error:
        sys.exit(f"ERROR: {error}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="leukoflow",
        description="Leukemia classifiers from omics. Research software, not a medical device.",
    )
    parser.add_argument("--version", action="version", version=f"leukoflow {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    init = commands.add_parser("init", help="write a commented config and a sample sheet")
    init.add_argument("directory", type=Path)
    init.set_defaults(action=_init)

    commands.add_parser("run", help="run the workflow; takes Snakemake's arguments")

    predict = commands.add_parser("predict", help="score new samples with a saved model")
    predict.add_argument("model", help="a folder such as results/analyses/NAME/models/all/METHOD")
    predict.add_argument(
        "--layer", action="append", required=True, metavar="NAME=FILE", help="one for each layer"
    )
    predict.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME.KEY=VALUE",
        help="a layer's setting as in a config, such as rna.kind=expression or rna.depth=FILE",
    )
    predict.add_argument("--samples", metavar="SHEET", help="with the columns sample and batch")
    predict.add_argument("--out", type=Path, required=True, metavar="FILE.tsv")
    predict.set_defaults(action=_predict)
    return parser


def _init(arguments: argparse.Namespace) -> None:
    templates = sorted((WORKFLOW / "config" / "template").iterdir())
    for template in templates:
        if (target := arguments.directory / template.name).exists():
            raise InputError(f"{target} exists, and was left as it is. Give another directory.")
    arguments.directory.mkdir(parents=True, exist_ok=True)
    for template in templates:
        shutil.copyfile(template, arguments.directory / template.name)
    print(
        f"Edit config.yaml and samples.tsv in {arguments.directory}, then run there:\n"
        "  leukoflow run --configfile config.yaml --cores 4"
    )


def _predict(arguments: argparse.Namespace) -> None:
    # Imported here, so that the other commands start at once.
    from leukoflow.prediction.files import predict
    from leukoflow.tsv import write_tsv

    layers: dict[str, dict[str, str]] = {}
    for entry in arguments.layer:
        name, _, path = entry.partition("=")
        if not path or name in layers:
            raise InputError(f"--layer {entry}: give each layer once, as NAME=FILE.")
        layers[name] = {"path": path}
    for entry in arguments.set:
        setting, _, value = entry.partition("=")
        name, _, key = setting.rpartition(".")
        if name not in layers or not value:
            raise InputError(f"--set {entry}: write NAME.KEY=VALUE, with the NAME of a --layer.")
        layers[name][key] = value
    inputs = [value for layer in layers.values() for value in layer.values()]
    if arguments.out.resolve() in {Path(p).resolve() for p in [*inputs, arguments.samples] if p}:
        raise InputError(f"--out {arguments.out} would overwrite an input. Give another name.")
    table = predict(arguments.model, layers, arguments.samples)
    arguments.out.parent.mkdir(parents=True, exist_ok=True)
    write_tsv(table, arguments.out)
