"""Each function returns the document that its command prints under `--json`.

`options` say which parsers to use: `parser`, `syntax`, `parses`, `backbone`, `sample`, `data_dir`, `device`.
"""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import qasrl_core
import quase_harness
from qasrl_core.analysis import annotators, arguments, counts
from qasrl_core.analysis import propbank as tables
from qasrl_core.annotation import each_predicate
from quase_harness.errors import UsageError, unknown_name
from quase_harness.files import users_file
from quase_harness.settings import TaskSettings
from quase_tasks.qasrl import QASRL
from quase_tasks.qasrl.formats import MODEL
from quase_tasks.qasrl_tools.parsers import Parsers
from quase_tasks.qasrl_tools.propbank import Proposition, by_sentence, read_propbank, with_questions
from quase_tasks.srl import SRL

Document = dict[str, Any]

METHODS = ("detector-classifier", "rules-em", "codl")
_GOLD_PREDICATES = {"detector-classifier": 3336, "codl": 500}  # the paper's
_QA_PREDICATES = 4000
_SCHEDULE = TaskSettings(learning_rate=3e-3, batch_words=600, steps=600, min_epochs=3, max_epochs=40)
_ON_SAMPLE = TaskSettings(learning_rate=1e-2, batch_words=300, steps=60, min_epochs=1)
_MODEL_LABELLED = "The questions and answers on PropBank's sentences are model-labelled."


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
    gold = _propbank(parsers, file, "dev", "FILE")
    paired = with_questions(gold, qasrl_core.read(qa)) if qa else _asked(parsers, gold)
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
        "upper_bound": _scores(paired, _mapped(paired)) if unparsed else None,  # heads alone have no spans
        "notes": [_MODEL_LABELLED] * (MODEL in labellers),
    }


def srl(
    *,
    method: str = METHODS[0],
    train: Path | None = None,
    test: Path | None = None,
    qa: Path | None = None,
    **options: Any,
) -> Document:
    """Learn SRL from QA-SRL by one of `METHODS`, on the frozen vectors of the parser's encoder."""
    if method not in METHODS:
        raise unknown_name("method", method, METHODS)
    parsers = Parsers.parse(options)
    scored = _propbank(parsers, test, "test", "--test")
    held_out = {each.words for each in scored}

    def some(propositions: Sequence[Proposition], count: int) -> list[Proposition]:
        if any(each.tree for each in (*propositions, *scored)):
            raise UsageError("SRL is learned and scored on spans, and CoNLL-2009 has only their heads.")
        if not (kept := [each for each in propositions if each.words not in held_out]):
            raise UsageError("Every training sentence is also a test sentence.")
        return random.Random(0).sample(kept, min(count, len(kept)))

    gold, asked = [], []
    if method in _GOLD_PREDICATES:
        gold = some(_propbank(parsers, train, "train", "--train"), _GOLD_PREDICATES[method])
    if method != "detector-classifier":
        sentences = qasrl_core.read(
            parsers.corpus_file(qa, QASRL(), QASRL().choose_corpus()[1], "train", "--qa")
        )
        pool = [
            Proposition(tuple(each.tokens), one.index, (), qas=one.valid)
            for each, one in each_predicate(sentences)
        ]
        asked = some(pool, _QA_PREDICATES)

    from quase_tasks.qasrl_tools.srl_from_qa import methods
    from quase_tasks.qasrl_tools.srl_from_qa.learning import Learner

    learner = Learner(parsers.qasrl.encoders.get(0), _ON_SAMPLE if parsers.sample else _SCHEDULE)
    if method == "rules-em":
        predictions = methods.rules_em(learner, asked, scored)
    elif method == "codl":
        predictions = methods.codl(learner, _asked(parsers, gold), asked, scored)
    else:
        scored = _asked(parsers, scored)
        predictions = {"upper bound": _mapped(scored), **methods.detector_classifier(learner, gold, scored)}
    return {
        "method": method,
        "predicates": {"test": len(scored), "with_roles": len(gold), "with_questions": len(asked)},
        "scores": {name: _scores(scored, each) for name, each in predictions.items()},
        "notes": [_MODEL_LABELLED] * (method != "rules-em"),
    }


def _propbank(parsers: Parsers, given: Path | None, split: str, option: str) -> list[Proposition]:
    return read_propbank(parsers.corpus_file(given, SRL(), SRL().choose_corpus()[1], split, option))


def _asked(parsers: Parsers, propositions: Sequence[Proposition]) -> list[Proposition]:
    return with_questions(propositions, parsers.questions(by_sentence(propositions)))


def _mapped(propositions: Sequence[Proposition]) -> list[list[arguments.Labelled]]:
    return [
        arguments.mapped((span for qa in each.qas for span in qa.answers), each.arguments)
        for each in propositions
    ]


def _scores(gold: Sequence[Proposition], predicted: Sequence[Sequence[arguments.Labelled]]) -> Document:
    return arguments.scores(zip((each.arguments for each in gold), predicted, strict=True))
