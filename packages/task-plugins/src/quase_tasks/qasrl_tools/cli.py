"""`harness qasrl`. Each sub-command calls the function of the same name in `api`."""

from pathlib import Path
from typing import Annotated

import typer

from quase_harness.cli import options as opt
from quase_harness.cli.calling import call

app = typer.Typer(help="Parse text into QA-SRL, and study QA-SRL corpora.", no_args_is_help=True)

_DATA, _MODELS, _TRAINED = "Data", "Parsers", "trained once, and stored"

Files = Annotated[list[Path], typer.Argument(metavar="FILE...", show_default=False)]
PropBank = Annotated[
    Path | None,
    typer.Argument(metavar="[FILE]", help="PropBank roles. Without it: propbank-ewt's dev split."),
]
Train = Annotated[Path | None, opt.option(_DATA, "FILE", "To learn from.", default="the corpus's")]
Test = Annotated[Path | None, opt.option(_DATA, "FILE", "To score on.", default="the corpus's")]
Questions = Annotated[
    Path | None, opt.option(_DATA, "FILE", "QA-SRL on its sentences.", default="the parser's")
]
Pairs = Annotated[Path | None, opt.option(_DATA, "FILE", "QA-SRL to learn from.", default="the Bank")]
Parser = Annotated[Path | None, opt.option(_MODELS, "DIR", "A model of the task qasrl.", default=_TRAINED)]
Syntax = Annotated[Path | None, opt.option(_MODELS, "DIR", "A model of the task syntax.", default=_TRAINED)]
Parses = Annotated[
    list[Path] | None, opt.option(_MODELS, "FILE", "CoNLL-U from any parser, instead; may be repeated.")
]
Neural = Annotated[bool, opt.option(_MODELS, None, "Also fine-tune the backbone to answer.", "--neural")]
Count = Annotated[int | None, opt.option(_DATA, "N", "Questions for each verb.", "-k", default="3")]
Method = Annotated[
    str | None, opt.option(_MODELS, "NAME", "Or rules-em, or codl.", default="detector-classifier")
]


def _call(context: typer.Context) -> None:
    from quase_tasks.qasrl_tools import api, display

    name = context.command.name or ""
    call(getattr(api, name), context, getattr(display, name))


@app.command()
def parse(
    context: typer.Context,
    file: opt.SomeFile = None,
    text: opt.Text = None,
    output: opt.OutputFile = None,
    parser: Parser = None,
    backbone: opt.Backbone = None,
    sample: opt.Sample = False,
    data_dir: opt.DataDir = None,
    device: opt.Device = None,
    json: opt.Json = False,
) -> None:
    """Ask and answer questions about each verb; --output writes the Bank's format."""
    _call(context)


@app.command()
def stats(context: typer.Context, file: opt.File, json: opt.Json = False) -> None:
    """Count sentences, verbs and questions, and name those outside the template."""
    _call(context)


@app.command()
def agreement(context: typer.Context, names: Files, json: opt.Json = False) -> None:
    """Agreement between annotators: a file for each, or one file that names them."""
    _call(context)


@app.command()
def propbank(
    context: typer.Context,
    file: PropBank = None,
    qa: Questions = None,
    parser: Parser = None,
    syntax: Syntax = None,
    parses: Parses = None,
    backbone: opt.Backbone = None,
    sample: opt.Sample = False,
    data_dir: opt.DataDir = None,
    device: opt.Device = None,
    json: opt.Json = False,
) -> None:
    """Agreement with PropBank, wh-words by role, and the upper bound of mapping answers to arguments."""
    _call(context)


@app.command()
def generate(
    context: typer.Context,
    train: Train = None,
    test: Test = None,
    k: Count = None,
    syntax: Syntax = None,
    parses: Parses = None,
    backbone: opt.Backbone = None,
    sample: opt.Sample = False,
    data_dir: opt.DataDir = None,
    device: opt.Device = None,
    json: opt.Json = False,
) -> None:
    """Train and score the 2015 question generator."""
    _call(context)


@app.command()
def answer(
    context: typer.Context,
    train: Train = None,
    test: Test = None,
    neural: Neural = False,
    syntax: Syntax = None,
    parses: Parses = None,
    backbone: opt.Backbone = None,
    sample: opt.Sample = False,
    data_dir: opt.DataDir = None,
    device: opt.Device = None,
    json: opt.Json = False,
) -> None:
    """Train and score the 2015 answer identifier."""
    _call(context)


@app.command()
def srl(
    context: typer.Context,
    method: Method = None,
    train: Train = None,
    test: Test = None,
    qa: Pairs = None,
    parser: Parser = None,
    backbone: opt.Backbone = None,
    sample: opt.Sample = False,
    data_dir: opt.DataDir = None,
    device: opt.Device = None,
    json: opt.Json = False,
) -> None:
    """Learn SRL from QA-SRL, and score it on PropBank's verbs."""
    _call(context)
