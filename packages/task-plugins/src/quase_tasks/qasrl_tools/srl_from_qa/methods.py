"""The three methods. Each gives, under the names of its variants, the arguments of the test predicates."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from qasrl_core import roles
from qasrl_core.analysis.arguments import Labelled
from qasrl_core.annotation import overlap
from qasrl_core.slots import try_parse
from quase_harness.errors import UsageError
from quase_tasks.qasrl_tools.propbank import Proposition
from quase_tasks.qasrl_tools.srl_from_qa.learning import Learner
from quase_tasks.qasrl_tools.srl_from_qa.models import PerArgument, RoleClassifier, Tagger, answers_of

_RULES = {"R0": "ARG0", "R1": "ARG1", "when": "ARGM-TMP", "where": "ARGM-LOC"}
_ROUNDS = 2
_ROLES_WITH_A_TAGGER = 8

Propositions = Sequence[Proposition]
Predictions = dict[str, list[list[Labelled]]]


def by_rule(question: str) -> str | None:
    """Only where the question all but settles the role. "What rose?" asks for R0, but for ARG1."""
    if not (slots := try_parse(question)):
        return None
    role = str(roles(slots).wh)
    return None if role == "R0" and slots.wh == "what" and not slots.obj else _RULES.get(role)


def rules_em(learner: Learner, asked: Propositions, test: Propositions) -> Predictions:
    """Hard EM: the rules' labels stay, and the last round's tagger fills in the other words."""
    ruled = [
        _with(
            replace(each, arguments=()),
            ((*span, role) for span, text in answers_of(each) if (role := by_rule(text))),
        )
        for each in asked
    ]
    if not (ruled := [each for each in ruled if each.arguments]):
        raise UsageError("The rules give a role to none of the QA pairs.")
    build = partial(Tagger, labels=list(_RULES.values()))
    tagger = learner.train("Rules", build, ruled)
    alone = learner.apply(tagger.decode, test)
    for round in range(1, _ROUNDS + 1):
        tagger = learner.train(
            f"EM, round {round}",
            build,
            list(map(_with, ruled, learner.apply(tagger.decode, ruled), strict=True)),
        )
    return {"rules alone": alone, "rules + EM": learner.apply(tagger.decode, test)}


def _with(proposition: Proposition, more: Iterable[Labelled]) -> Proposition:
    """Adds those that overlap neither its arguments nor its predicate."""
    spans = [(proposition.position, proposition.position + 1, "V"), *proposition.arguments]
    for span in more:
        spans += [span] * all(not overlap(span[:2], other[:2]) for other in spans)
    return replace(proposition, arguments=sorted(spans[1:]))


def codl(learner: Learner, seeds: Propositions, asked: Propositions, test: Propositions) -> Predictions:
    """`seeds` have roles and QA pairs, and `asked` QA pairs alone. The test predicates' are not used."""
    blind = [replace(each, qas=()) for each in test]
    build = partial(PerArgument, labels=_roles(seeds)[:_ROLES_WITH_A_TAGGER], seeds=seeds)
    model = learner.train("Seeds", build, seeds)
    alone = learner.apply(model.decode, blind)
    for round in range(1, _ROUNDS + 1):
        inferred = zip(asked, learner.apply(model.decode, asked), strict=True)
        labelled = [replace(each, arguments=spans) for each, spans in inferred if spans]
        # A role's tagger learns where that role is absent from the seeds alone, so they weigh as much.
        repeated = [*seeds] * max(1, len(labelled) // len(seeds))
        model = learner.train(f"CoDL, round {round}", build, [*repeated, *labelled])
    return {"seeds alone": alone, "PerArgument + CoDL + multitask": learner.apply(model.decode, blind)}


def detector_classifier(learner: Learner, gold: Propositions, test: Propositions) -> Predictions:
    """The test predicates' answers are the parser's, whose span detector never saw a PropBank role."""
    classifier = learner.train("Role classifier", partial(RoleClassifier, labels=_roles(gold)), gold)
    return {"detector + classifier": learner.apply(classifier.decode, test)}


def _roles(propositions: Propositions) -> list[str]:
    """The most frequent first."""
    counts = Counter(label for each in propositions for _, _, label in each.arguments)
    if not counts:
        raise UsageError("The training predicates have no argument.")
    return [label for label, _ in counts.most_common()]
