"""Annotated sentences as lines of the Bank's JSON Lines."""

from typing import Any

from qasrl_core.annotation import QA, Sentence
from qasrl_core.slots import DO, HAVE, MODALS, Slots, try_parse
from qasrl_core.verbs import Inflections

_FORMS = Inflections("stem", "presentSingular3rd", "presentParticiple", "past", "pastParticiple")
_PAST = ("was", "were", "did", "had")


def bank_record(sentence: Sentence) -> dict[str, Any]:
    verbs = {
        str(predicate.index): {
            "verbIndex": predicate.index,
            "verbInflectedForms": dict(zip(_FORMS, sentence.inflections(predicate), strict=True)),
            "questionLabels": _labels(predicate.qas),
        }
        for predicate in sentence.predicates
    }
    return {"sentenceId": sentence.id, "sentenceTokens": list(sentence.tokens), "verbEntries": verbs}


def _labels(qas: list[QA]) -> dict[str, Any]:
    labels: dict[str, Any] = {}
    for qa in qas:
        slots = try_parse(qa.question)
        label = labels.setdefault(
            qa.question,
            {"questionString": qa.question, "questionSources": [], "answerJudgments": []}
            | (_grammar(slots) if slots else {}),
        )
        label["questionSources"] += [each.annotator for each in qa.judgments[:1]]
        label["answerJudgments"] += [
            {"sourceId": each.annotator, "isValid": bool(each.spans)}
            | ({"spans": list(map(list, each.spans))} if each.spans else {})
            for each in qa.judgments
        ]
    return labels


def _grammar(slots: Slots) -> dict[str, Any]:
    aux, before = slots.plain_aux, slots.prefix.split()
    past = aux in _PAST or slots.form == "past"
    return {
        "questionSlots": {name: value or "_" for name, value in slots.about(_FORMS)._asdict().items()},
        "tense": aux if aux in MODALS else "past" if past else "present",
        "isPerfect": aux in HAVE or ("have" in before and aux not in DO),
        "isProgressive": slots.form == "present_participle" or "being" in before,
        "isNegated": slots.is_negated,
        "isPassive": slots.is_passive,
    }
