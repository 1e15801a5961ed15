"""The `harness` command. Each sub-command calls the API function of the same name."""

import gc
import sys
from io import TextIOWrapper
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import quase_harness
from quase_harness.cli import options as opt
from quase_harness.cli.calling import call
from quase_harness.cli.commands import WithPlugins

app = typer.Typer(
    cls=WithPlugins,
    help="Learn whether question-answer data helps your task, and take away the model.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
data = typer.Typer(help="See and download the corpora.", no_args_is_help=True)
app.add_typer(data, name="data")
cache = typer.Typer(help="See and prune the store.", no_args_is_help=True)
app.add_typer(cache, name="cache")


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
    source_pairs: opt.SourcePairs = None,
    also_ask: opt.AlsoAsk = None,
    hold_out: opt.HoldOut = None,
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
    output: opt.Output = None,
    data_dir: opt.DataDir = None,
    device: opt.Device = None,
    precision: opt.Precision = None,
    set: opt.Set = None,
    json: opt.Json = False,
) -> None:
    """Train a task with and without QA data, and print the gain with its interval."""
    call(quase_harness.run, context)


class _WithBareRay(TyperCommand):
    """Typer has no option whose value may be left out, so a bare `--ray` is given one."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        def is_bare(at: int) -> bool:
            return (
                at + 1 == len(args) or args[at + 1].startswith("-") or args[at + 1].lower().endswith(".toml")
            )

        return super().parse_args(
            ctx, ["--ray=local" if each == "--ray" and is_bare(at) else each for at, each in enumerate(args)]
        )


@app.command(cls=_WithBareRay)
def matrix(
    context: typer.Context,
    file: opt.MatrixFile = None,
    source: opt.Sources = None,
    encoder: opt.Encoders = None,
    task: opt.Tasks = None,
    backbone: opt.Backbone = None,
    sample: opt.Sample = False,
    recipe: opt.Recipe = None,
    qa_pairs: opt.QaPairs = None,
    qa_dev_pairs: opt.QaDevPairs = None,
    source_train: opt.SourceTrain = None,
    source_dev: opt.SourceDev = None,
    source_pairs: opt.SourcePairs = None,
    also_ask: opt.AlsoAsk = None,
    hold_out: opt.HoldOut = None,
    corpus: opt.Corpus = None,
    model: opt.Model = None,
    tune: opt.Tune = None,
    combine: opt.Combine = None,
    base: opt.Base = None,
    seeds: opt.Seeds = None,
    train_size: opt.TrainSizes = None,
    dev_size: opt.DevSize = None,
    test_size: opt.TestSize = None,
    train: opt.Train = None,
    dev: opt.Dev = None,
    test: opt.Test = None,
    dry_run: opt.DryRun = False,
    ray: opt.Ray = None,
    data_dir: opt.DataDir = None,
    device: opt.Device = None,
    precision: opt.Precision = None,
    set: opt.Set = None,
    json: opt.Json = False,
) -> None:
    """Run every source with every encoder on every task and training size: by default, the paper's."""
    if "failed" in call(quase_harness.matrix, context)["counts"]:
        raise typer.Exit(1)


@app.command()
def rank(
    context: typer.Context,
    task: opt.Task,
    file: opt.MatrixFile = None,
    source: opt.Sources = None,
    encoder: opt.RankedEncoders = None,
    backbone: opt.Backbone = None,
    sample: opt.Sample = False,
    recipe: opt.Recipe = None,
    qa_pairs: opt.QaPairs = None,
    source_train: opt.SourceTrain = None,
    source_dev: opt.SourceDev = None,
    source_pairs: opt.SourcePairs = None,
    corpus: opt.Corpus = None,
    train_size: opt.TrainSize = None,
    train: opt.Train = None,
    dev: opt.Dev = None,
    test: opt.Test = None,
    data_dir: opt.DataDir = None,
    device: opt.Device = None,
    precision: opt.Precision = None,
    set: opt.Set = None,
    json: opt.Json = False,
) -> None:
    """Order the sources by how well their encoders' features fit a task, without training the task."""
    if "failed" in call(quase_harness.rank, context)["counts"]:
        raise typer.Exit(1)


@app.command(cls=_WithBareRay)
def reproduce(
    context: typer.Context,
    names: opt.Experiments = None,
    all: opt.AllExperiments = False,
    paper: opt.Paper = False,
    setup: opt.Setup = None,
    sample: opt.Sample = False,
    backbone: opt.Backbone = None,
    recipe: opt.PapersRecipe = None,
    qa_pairs: opt.QaPairs = None,
    qa_dev_pairs: opt.QaDevPairs = None,
    source_train: opt.SourceTrain = None,
    source_dev: opt.SourceDev = None,
    seeds: opt.Seeds = None,
    test_size: opt.TestSize = None,
    format: opt.TextFormat = None,
    dry_run: opt.DryRun = False,
    ray: opt.Ray = None,
    data_dir: opt.DataDir = None,
    device: opt.Device = None,
    precision: opt.Precision = None,
    set: opt.Set = None,
    json: opt.Json = False,
) -> None:
    """Measure a paper's table again, print it beside the published one, and test its claims."""
    document = call(quase_harness.reproduce, context)
    if any(each.get("errors") for each in document.get("experiments", ())):
        raise typer.Exit(1)


@app.command()
def report(
    context: typer.Context,
    names: opt.ResultFiles = None,
    format: opt.ReportFormat = None,
    output: opt.ReportFile = None,
    source: opt.OnlyNames = None,
    encoder: opt.OnlyNames = None,
    task: opt.OnlyNames = None,
    sample: opt.OnlySample = False,
    json: opt.Json = False,
) -> None:
    """Report on the stored results: as a table, Markdown, LaTeX, CSV or a web page."""
    call(quase_harness.report, context)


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
    source_pairs: opt.SourcePairs = None,
    also_ask: opt.AlsoAsk = None,
    hold_out: opt.HoldOut = None,
    output: opt.Output = None,
    data_dir: opt.DataDir = None,
    device: opt.Device = None,
    precision: opt.Precision = None,
    set: opt.Set = None,
    json: opt.Json = False,
) -> None:
    """Pre-train an encoder on a QA source."""
    call(quase_harness.pretrain, context)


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
    call(quase_harness.predict, context)


@app.command("list")
def list_plugins(context: typer.Context, json: opt.Json = False) -> None:
    """List the installed sources, encoders, tasks and experiments."""
    call(quase_harness.list_plugins, context)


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
    call(quase_harness.inspect, context)


@app.command()
def score(context: typer.Context, file: opt.File, task: opt.Task, json: opt.Json = False) -> None:
    """Score a JSON file that holds the lists "gold" and "predicted"."""
    call(quase_harness.score, context)


@app.command()
def check(
    context: typer.Context,
    name: opt.PluginName,
    file: opt.CheckFile = None,
    backbone: opt.CheckBackbone = None,
    json: opt.Json = False,
) -> None:
    """Test a plugin against the contracts that the harness relies on."""
    if not call(quase_harness.check, context)["passed"]:
        raise typer.Exit(1)


@app.command()
def bench(
    context: typer.Context,
    encoder: opt.TimedEncoder = None,
    task: opt.ReaderTask = None,
    source: opt.Source = None,
    backbone: opt.Backbone = None,
    sample: opt.Sample = False,
    recipe: opt.Recipe = None,
    qa_pairs: opt.TimedPairs = None,
    source_train: opt.SourceTrain = None,
    corpus: opt.Corpus = None,
    model: opt.Model = None,
    tune: opt.Tune = None,
    train_size: opt.TimedItems = None,
    train: opt.Train = None,
    seconds: opt.Seconds = None,
    data_dir: opt.DataDir = None,
    device: opt.Device = None,
    precision: opt.Precision = None,
    set: opt.Set = None,
    json: opt.Json = False,
) -> None:
    """Measure the throughput and peak memory of an encoder or a task, by default on its sample's text."""
    call(quase_harness.bench, context)


@cache.command("list")
def list_cache(context: typer.Context, kind: opt.Kinds = None, json: opt.Json = False) -> None:
    """List the stored steps, the largest first."""
    call(quase_harness.list_cache, context)


@cache.command("prune")
def prune_cache(
    context: typer.Context,
    names: opt.Ids = None,
    kind: opt.Kinds = None,
    older_than: opt.OlderThan = None,
    all: opt.AllSteps = False,
    dry_run: opt.OnlyShow = False,
    json: opt.Json = False,
) -> None:
    """Remove stored steps: by default, frozen features and what killed commands left."""
    call(quase_harness.prune_cache, context)


@data.command("list")
def list_data(
    context: typer.Context, names: opt.SomeNames = None, data_dir: opt.DataDir = None, json: opt.Json = False
) -> None:
    """List the corpora; for those that are named, show licence, citation, addresses and hashes."""
    call(quase_harness.list_data, context)


@data.command("fetch")
def fetch_data(
    context: typer.Context,
    names: opt.Names,
    all: opt.All = False,
    data_dir: opt.FetchDir = None,
    json: opt.Json = False,
) -> None:
    """Download the missing files of sources and corpora, and check their hashes."""
    call(quase_harness.fetch_data, context)


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a result must not be lost to the terminal's encoding
    try:
        app(prog_name="harness")
    finally:
        if "triton" not in sys.modules:  # which would print its frozen objects as leaks
            gc.freeze()  # or Python spends a second on its way out, scanning torch's objects and the plan's
