"""Table 4, and how the questions fit the two templates."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from qasrl_core.annotation import Sentence, each_predicate
from qasrl_core.slots import OutsideTemplate, wh_of
from qasrl_core.template import BankTemplate, Template

_TEMPLATES = {"2015": Template, "bank": BankTemplate}


def stats(sentences: Sequence[Sentence]) -> dict[str, Any]:
    """`outside_template` lists the questions that fit neither, each with the cause under both."""
    fitting, outside = dict.fromkeys(_TEMPLATES, 0), []
    for sentence, predicate in each_predicate(sentences):
        if not predicate.qas:
            continue
        verb = sentence.inflections(predicate)
        templates = {name: kind(verb, sentence.tokens) for name, kind in _TEMPLATES.items()}
        for qa in predicate.qas:
            causes = {}
            for name, template in templates.items():
                try:
                    template.validate(qa.question)
                    fitting[name] += 1
                except OutsideTemplate as error:
                    causes[name] = str(error)
            if len(causes) == len(templates):
                outside.append({"sentence": sentence.id, "question": qa.question, "causes": causes})

    qas = [qa for _, predicate in each_predicate(sentences) for qa in predicate.qas]
    return {
        "sentences": len(sentences),
        "verbs": sum(len(sentence.predicates) for sentence in sentences),
        "questions": len(qas),
        "valid_questions": sum(qa.is_valid for qa in qas),
        "by_wh": dict(Counter(wh_of(qa.question) for qa in qas).most_common()),
        "in_template": fitting,
        "outside_template": outside,
    }
