"""Each function returns the document that its command prints under `--json`.

`options` say which parsers to use: `parser`, `syntax`, `parses`, `backbone`, `sample`, `data_dir`, `device`.
"""

from pathlib import Path
from typing import Any

import qasrl_core
import quase_harness
from qasrl_core.analysis import annotators, counts
from qasrl_core.analysis import propbank as tables
from quase_harness.errors import UsageError, unknown_name
from quase_harness.files import new_file, users_file
from quase_tasks.qasrl import QASRL
from quase_tasks.qasrl.formats import MODEL
from quase_tasks.qasrl_tools.parsers import Parsers
from quase_tasks.qasrl_tools.propbank import MODEL_LABELLED, Proposition, mapped, scores, with_questions
from quase_tasks.qasrl_tools.srl_from_qa.study import METHODS, Study

Document = dict[str, Any]


def stats(file: str | Path) -> Document:
    """Count a corpus, and list its questions that fit neither template."""
    return counts.stats(qasrl_core.read(file))


def agreement(*files: str | Path) -> Document:
    """Agreement between annotators: one file for each, or one file that names them."""
    return annotators.agreement(*map(qasrl_core.read, files))


def parse(
    file: str | Path | None = None,
    *,
    text: str | None = None,
    output: str | Path | None = None,
    **options: Any,
) -> Document:
    """Ask and answer questions about each verb. The records are the Bank's."""
    parsers = Parsers.parse(options)
    if (file is None) == (text is None):
        raise UsageError("Give either a file or --text.")
    if file:
        users_file(Path(file), QASRL())  # before any training
    new_file(output)
    return quase_harness.predict(
        parsers.folder("qasrl"), file, text=text, output=output, device=parsers.device
    )


def generate(*, train: Path | None = None, test: Path | None = None, k: int = 3, **options: Any) -> Document:
    """Train the 2015 question generator, score its roles, and give `k` questions for each test verb."""
    from quase_tasks.qasrl_tools.baselines import Experiment

    if k < 1:
        raise UsageError("-k must be 1 or more.")
    return Experiment(train, test, Parsers.parse(options)).generate(k)


def answer(
    *, train: Path | None = None, test: Path | None = None, neural: bool = False, **options: Any
) -> Document:
    """Train and score the 2015 answer identifier, and with `neural` a fine-tuned encoder too."""
    from quase_tasks.qasrl_tools.baselines import Experiment

    return Experiment(train, test, Parsers.parse(options)).answer(neural=neural)


def propbank(file: Path | None = None, *, qa: str | Path | None = None, **options: Any) -> Document:
    """Tables 5 and 6 and the mapping's upper bound, for the QA pairs in `qa` or else the parser's."""
    parsers = Parsers.parse(options)
    gold = parsers.propbank(file, "dev", "FILE")
    paired = with_questions(gold, qasrl_core.read(qa)) if qa else parsers.asked(gold)
    if not paired:
        raise UsageError(f"No predicate of {qa} is at the same place among the same tokens in PropBank.")
    unparsed = list(dict.fromkeys(each.words for each in paired if not each.tree))
    trees = dict(zip(unparsed, parsers.trees(unparsed, 1), strict=True)) if unparsed else {}

    def headed(each: Proposition) -> list[tables.Argument]:
        tree = each.tree or trees[each.words][0]
        return [
            tables.Argument.headed_by(role, tree.heads_of(range(a, b))[0], tree)
            for a, b, role in each.arguments
        ]

    labellers = {one.annotator for each in paired for pair in each.qas for one in pair.judgments}
    return {
        "predicates": len(paired),
        **tables.agreement((each.qas, headed(each)) for each in paired),
        "upper_bound": scores(paired, mapped(paired)) if unparsed else None,  # heads alone have no spans
        "notes": parsers.notes + [MODEL_LABELLED] * (MODEL in labellers),
    }


def srl(
    *,
    method: str = "detector-classifier",
    train: Path | None = None,
    test: Path | None = None,
    qa: Path | None = None,
    **options: Any,
) -> Document:
    """Learn SRL from QA-SRL by one of `METHODS`, on the frozen vectors of the parser's encoder."""
    if method not in METHODS:
        raise unknown_name("method", method, METHODS)
    return Study(Parsers.parse(options), train, test, qa).run(method)
