"""The `harness` command. Each sub-command calls the API function of the same name."""

import json as json_format
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from io import TextIOWrapper
from typing import Annotated, Any

import typer

import quase_harness
from quase_harness.cli import options as opt
from quase_harness.errors import HarnessError, UsageError

app = typer.Typer(
    help="Learn whether question-answer data helps your task, and take away the model.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
data = typer.Typer(help="See and download the corpora.", no_args_is_help=True)
app.add_typer(data, name="data")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("quase-harness"))
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


@app.command()
def run(
    context: typer.Context,
    encoder: opt.Encoder,
    task: opt.Task,
    source: opt.Source = None,
    backbone: opt.Backbone = None,
    sample: opt.Sample = False,
    recipe: opt.Recipe = None,
    qa_pairs: opt.QaPairs = None,
    qa_dev_pairs: opt.QaDevPairs = None,
    source_train: opt.SourceTrain = None,
    source_dev: opt.SourceDev = None,
    corpus: opt.Corpus = None,
    model: opt.Model = None,
    tune: opt.Tune = None,
    combine: opt.Combine = None,
    base: opt.Base = None,
    seeds: opt.Seeds = None,
    train_size: opt.TrainSize = None,
    dev_size: opt.DevSize = None,
    test_size: opt.TestSize = None,
    train: opt.Train = None,
    dev: opt.Dev = None,
    test: opt.Test = None,
    data_dir: opt.DataDir = None,
    device: opt.Device = None,
    precision: opt.Precision = None,
    set: opt.Set = None,
    json: opt.Json = False,
) -> None:
    """Train a task with and without QA data, and print the gain with its interval."""
    _call(quase_harness.run, context)


@app.command()
def pretrain(
    context: typer.Context,
    source: opt.Source,
    encoder: opt.Encoder,
    backbone: opt.Backbone = None,
    sample: opt.Sample = False,
    recipe: opt.Recipe = None,
    epochs: opt.Epochs = None,
    qa_pairs: opt.QaPairs = None,
    qa_dev_pairs: opt.QaDevPairs = None,
    source_train: opt.SourceTrain = None,
    source_dev: opt.SourceDev = None,
    output: opt.Output = None,
    data_dir: opt.DataDir = None,
    device: opt.Device = None,
    precision: opt.Precision = None,
    set: opt.Set = None,
    json: opt.Json = False,
) -> None:
    """Pre-train an encoder on a QA source."""
    _call(quase_harness.pretrain, context)


@app.command()
def predict(
    context: typer.Context,
    model: opt.ModelFolder,
    file: opt.SomeFile = None,
    text: opt.Text = None,
    question: opt.Question = None,
    format: opt.Format = None,
    output: opt.OutputFile = None,
    device: opt.Device = None,
    precision: opt.Precision = None,
    json: opt.Json = False,
) -> None:
    """Run a task model on new text, or put a question to a pre-trained encoder."""
    if not (format or output or json):
        context.params["format"] = "usual"
    _call(quase_harness.predict, context)


@app.command("list")
def list_plugins(context: typer.Context, json: opt.Json = False) -> None:
    """List the installed sources, encoders and tasks."""
    _call(quase_harness.list_plugins, context)


@app.command()
def inspect(
    context: typer.Context,
    file: opt.File,
    source: opt.Source = None,
    task: opt.ReaderTask = None,
    corpus: opt.Corpus = None,
    data_dir: opt.DataDir = None,
    json: opt.Json = False,
) -> None:
    """Count what the reader of a source or a task makes of a file."""
    _call(quase_harness.inspect, context)


@app.command()
def score(context: typer.Context, file: opt.File, task: opt.Task, json: opt.Json = False) -> None:
    """Score a JSON file that holds the lists "gold" and "predicted"."""
    _call(quase_harness.score, context)


@data.command("list")
def list_data(
    context: typer.Context, names: opt.SomeNames = None, data_dir: opt.DataDir = None, json: opt.Json = False
) -> None:
    """List the corpora; for those that are named, show licence, citation, addresses and hashes."""
    _call(quase_harness.list_data, context)


@data.command("fetch")
def fetch_data(
    context: typer.Context,
    names: opt.Names,
    all: opt.All = False,
    data_dir: opt.FetchDir = None,
    json: opt.Json = False,
) -> None:
    """Download the missing files of sources and corpora, and check their hashes."""
    _call(quase_harness.fetch_data, context)


def _call(function: Callable[..., dict[str, Any]], context: typer.Context) -> None:
    from quase_harness.cli import display

    given = {name: value for name, value in context.params.items() if value not in (None, (), [])}
    as_json = given.pop("json")
    try:
        if "set" in given:
            given["set"] = dict(map(_assignment, given["set"]))
        with redirect_stdout(sys.stderr):  # a plugin's prints must not spoil the document
            document = function(*given.pop("names", ()), **given)
    except (HarnessError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        if as_json:
            print(json_format.dumps({"error": str(error)}))
        raise typer.Exit(getattr(error, "exit_status", 1)) from None
    if as_json:
        print(json_format.dumps(document, indent=2))
    else:
        getattr(display, function.__name__)(document)


def _assignment(text: str) -> tuple[str, str | None]:
    key, equals, value = text.partition("=")
    if not equals:
        raise UsageError(f"--set takes section.key=value, not '{text}'.")
    return key.strip(), None if value.strip().lower() in ("none", "null") else value.strip()


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a result must not be lost to the terminal's encoding
    app(prog_name="harness")
