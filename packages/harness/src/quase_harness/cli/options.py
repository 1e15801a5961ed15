"""The options of the commands. Their values are checked, and their defaults set, in `request`."""

from pathlib import Path
from typing import Annotated, Any

import typer


def option(panel: str, metavar: str | None, help: str, *names: str, default: str | bool = False) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel=panel, show_default=default)


_CELL, _QA, _TASK, _RUN = "What to run", "Pre-training", "Target task", "How to run"

Source = Annotated[
    str | None, option(_CELL, "NAME", "QA source, or several joined by +; `harness list` names them.")
]
Encoder = Annotated[str, option(_CELL, "NAME", "Encoder, such as s-quase, p-quase or bert.")]
Task = Annotated[str, option(_CELL, "NAME", "Target task, such as ner or srl.")]
Backbone = Annotated[
    str | None, option(_CELL, "NAME_OR_DIR", "A Hugging Face encoder.", default="bert-base-uncased")
]
Sample = Annotated[
    bool, option(_CELL, None, "Use the synthetic sample, a small backbone and short schedules.", "--sample")
]

Recipe = Annotated[str | None, option(_QA, "fast|paper", "Architecture and schedule.", default="fast")]
QaPairs = Annotated[int | None, option(_QA, "N", "Draw whole contexts, up to N QA pairs.", default="all")]
QaDevPairs = Annotated[int | None, option(_QA, "N", "Likewise from each source's dev set.", default="all")]
SourceTrain = Annotated[
    list[str] | None,
    option(_QA, "[SOURCE=]FILE", "Replaces the source's training file; may be repeated, or a datasets id."),
]
SourceDev = Annotated[list[str] | None, option(_QA, "[SOURCE=]FILE", "Likewise the source's dev file.")]
SourcePairs = Annotated[
    list[str] | None, option(_QA, "SOURCE=N", "Draw up to N pairs of one source of a union; may be repeated.")
]
AlsoAsk = Annotated[list[str] | None, option(_QA, "SOURCE", "Score on this source's dev set too.")]
HoldOut = Annotated[list[str] | None, option(_QA, "TASKS", "Keep their dev and test text out too.")]
Epochs = Annotated[int | None, option(_QA, "N", "Passes over the QA pairs.", default="the recipe's")]
Output = Annotated[Path | None, option(_RUN, "DIR", "Copy the model to this new folder.")]

Corpus = Annotated[str | None, option(_TASK, "NAME", "One of the task's corpora.", default="its first")]
Model = Annotated[str | None, option(_TASK, "simple|strong", "Task model.", default="the task's")]
Tune = Annotated[str | None, option(_TASK, "frozen|finetune", "Train the encoder too?", default="the task's")]
Combine = Annotated[
    str | None,
    option(
        _TASK, "replace|concat", "Use the encoder instead of the backbone, or beside it.", default="replace"
    ),
]
Base = Annotated[
    str | None, option(_TASK, "NAME_OR_DIR", "Another backbone or encoder to stand beside; implies concat.")
]
Seeds = Annotated[int | None, option(_TASK, "N", "Training runs of each arm.", default="3")]
TrainSize = Annotated[str | None, option(_TASK, "10%|500", "Training items for each seed.", default="all")]
DevSize = Annotated[str | None, option(_TASK, "10%|200", "Dev items.", default="as many as for training")]
TestSize = Annotated[str | None, option(_TASK, "10%|1000", "Test items.", default="all")]
Train = Annotated[
    Path | None, option(_TASK, "FILE", "Your own corpus; dev and test not given are cut from it.")
]
Dev = Annotated[Path | None, option(_TASK, "FILE", "Replaces the dev file.")]
Test = Annotated[Path | None, option(_TASK, "FILE", "Replaces the test file.")]

DataDir = Annotated[Path | None, option(_RUN, "DIR", "Folder of corpora.", default="HARNESS_DATA")]
Device = Annotated[str | None, option(_RUN, "auto|cpu|cuda", "Where models run.", default="auto")]
Precision = Annotated[str | None, option(_RUN, "auto|bf16|fp32", "Of matrix products.", default="auto")]
Set = Annotated[list[str] | None, option(_RUN, "SECTION.KEY=VALUE", "Change a setting; may be repeated.")]
Json = Annotated[bool, option(_RUN, None, "Print one JSON document.", "--json")]

File = Annotated[Path, typer.Argument(metavar="FILE", show_default=False)]
ReaderTask = Annotated[str | None, option(_CELL, "NAME", "Target task, such as ner or srl.")]

_NAMES = typer.Argument(metavar="NAME...", help="Sources, or corpora of tasks.", show_default=False)
Names = Annotated[list[str], _NAMES]
SomeNames = Annotated[list[str] | None, _NAMES]
All = Annotated[bool, option(_RUN, None, "Also get other releases and splits.", "--all")]
FetchDir = Annotated[Path | None, option(_RUN, "DIR", "Put the files here.", default="HARNESS_HOME/data")]

_IO = "Input and output"
ModelFolder = Annotated[
    Path, typer.Argument(metavar="MODEL", help="The `model` of a run or of pre-training.")
]
SomeFile = Annotated[
    Path | None, typer.Argument(metavar="[FILE]", help="Raw text, JSON Lines or the task's format.")
]
Text = Annotated[str | None, option(_IO, "TEXT", "Raw text, in place of a file.", "--text")]
Question = Annotated[
    str | None, option(_IO, "TEXT", "The second text of a pair.", "--question", "--hypothesis")
]
Format = Annotated[
    str | None, option(_IO, "usual|jsonl", "Of the predictions.", default="the task's usual one")
]
OutputFile = Annotated[Path | None, option(_IO, "FILE", "Write the predictions to this new file.")]

MatrixFile = Annotated[
    Path | None, typer.Argument(metavar="[FILE.toml]", help="Options given here override it.")
]
_SEVERAL = "Repeat it, or separate several by commas."
Sources = Annotated[list[str] | None, option(_CELL, "NAME", _SEVERAL, default="the paper's six")]
Encoders = Annotated[list[str] | None, option(_CELL, "NAME", _SEVERAL, default="the paper's three")]
Tasks = Annotated[list[str] | None, option(_CELL, "NAME", _SEVERAL, default="the paper's seven")]
TrainSizes = Annotated[
    list[str] | None,
    option(_TASK, "10%|500", "Training items; repeat it for a learning curve.", default="all"),
]
DryRun = Annotated[
    bool, option(_RUN, None, "Train nothing: show the steps, with time and disk.", "--dry-run")
]
Ray = Annotated[
    str | None, option(_RUN, "[ADDRESS]", "Run the steps on this Ray cluster, or on a private local one.")
]

RankedEncoders = Annotated[
    list[str] | None, option(_CELL, "NAME", _SEVERAL, default="s-quase, or for pairs p-quase")
]

Experiments = Annotated[
    list[str] | None,
    typer.Argument(metavar="[NAME]...", help="Experiments, or TOML files of your own. Without any: a list."),
]
AllExperiments = Annotated[bool, option(_CELL, None, "Every installed experiment.", "--all")]
Paper = Annotated[bool, option(_CELL, None, "Use the paper's own corpora, if you hold them.", "--paper")]
Setup = Annotated[Path | None, option(_CELL, "FILE.toml", "Changes to the cells, such as smaller sizes.")]
PapersRecipe = Annotated[
    str | None, option(_QA, "fast|paper", "Architecture and schedule.", default="the experiment's")
]
TextFormat = Annotated[str | None, option(_IO, "table|markdown|latex", "Of the tables.", default="table")]

ResultFiles = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[FILE]...", help="Matrix files, or what --json printed. Without any: all stored results."
    ),
]
ReportFormat = Annotated[
    str | None,
    option(_IO, "table|markdown|latex|csv|html", "Of the report.", default="by --output's ending"),
]
ReportFile = Annotated[Path | None, option(_IO, "FILE", "Write the report to this file.")]
OnlyNames = Annotated[list[str] | None, option("Which results", "NAME", "Only these; may be repeated.")]
OnlySample = Annotated[bool, option("Which results", None, "Only those of --sample runs.", "--sample")]

PluginName = Annotated[str, typer.Argument(metavar="NAME", help="A plugin or a package.")]
CheckFile = Annotated[
    Path | None, option(_RUN, "FILE", "A file for the plugin to read.", default="its sample")
]
CheckBackbone = Annotated[
    str | None, option(_RUN, "NAME_OR_DIR", "For an encoder.", default="that of --sample")
]

TimedEncoder = Annotated[
    str | None, option(_CELL, "NAME", "Encoder.", default="the paper's; with a task, bert")
]
TimedPairs = Annotated[int | None, option(_QA, "N", "QA pairs in one pass.", default="by the device")]
TimedItems = Annotated[str | None, option(_TASK, "10%|500", "Items in one pass.", default="by the device")]
Seconds = Annotated[float | None, option(_RUN, "SECONDS", "To repeat each case for.", default="5")]

Ids = Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Entries of `cache list`.")]
Kinds = Annotated[
    list[str] | None, option(_RUN, "KIND", "Such as features, encoder or fit; may be repeated.")
]
OlderThan = Annotated[float | None, option(_RUN, "DAYS", "Spare what was used more recently.")]
AllSteps = Annotated[bool, option(_RUN, None, "Everything but models and results.", "--all")]
OnlyShow = Annotated[bool, option(_RUN, None, "Remove nothing: show what would go.", "--dry-run")]
