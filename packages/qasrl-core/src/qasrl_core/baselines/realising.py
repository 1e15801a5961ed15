"""From predicted labels to a question: Table 8, and the tense of the sentence."""

from collections.abc import Sequence

from qasrl_core.baselines.features import ParsedVerb
from qasrl_core.role_mapping import R0, R1, AbstractQuestion, Label, Role, Roles, without_preposition
from qasrl_core.slots import BE, DO, HAVE, MODALS, NEGATIONS, PLACEHOLDERS, WH, Slots

_WORDS_BEFORE = 3
_SINGULAR = {"are": "is", "am": "is", "were": "was", "have": "has", "do": "does", "ca": "can", "wo": "will"}
_AS_DO = {"is": "does", "was": "did"}


def realise(
    verb: ParsedVerb, asked: Label, predicted: Sequence[Label], known: Sequence[AbstractQuestion]
) -> Slots:
    """By the first of the `known` abstract questions that asks for the role and mentions only others."""
    if not any(label.role in (R0, R1) for label in predicted):
        predicted = [*predicted, Label(R0, "something")]
    others = {without_preposition(each.role): each for each in reversed(predicted) if each != asked}
    wanted = without_preposition(asked.role)

    def fits(roles: Roles) -> bool:
        fillers = [others.get(role) for role in roles[1:3] if role]
        # There is one slot for a preposition, and SBJ and OBJ1 take only placeholders.
        one_preposition = not (wanted.prep and roles.obj2)
        placed = all(each and each.value in PLACEHOLDERS for each in fillers)
        has_subject = bool(roles.subj) or wanted in (R0, R1)
        return (
            roles.wh == wanted
            and placed
            and one_preposition
            and has_subject
            and roles.obj2 in (None, *others)
        )

    subject = None if wanted == R0 else R0
    fallback = AbstractQuestion(Roles(wanted, subject, None, None), False)
    roles, passive = next((each for each in known if fits(each.roles)), fallback)

    def value(role: Role | None) -> str:
        return "" if not role else others[role].value if role in others else "something"

    wh = asked.role.name if asked.role.name in WH else "who" if asked.value == "someone" else "what"
    prep, obj2 = asked.role.prep, asked.value.removesuffix(" something") * (" " in asked.value)
    if roles.obj2 and not obj2:
        prep, obj2 = "by" if roles.obj2 == R0 else others[roles.obj2].role.prep, value(roles.obj2)
    aux, form = _verb_chain(verb, passive=passive, has_subject=bool(roles.subj))
    return Slots(wh, aux, value(roles.subj), form, value(roles.obj), prep, obj2)


def _verb_chain(verb: ParsedVerb, *, passive: bool, has_subject: bool) -> tuple[str, str]:
    """AUX and TRG, in the tense and polarity of the words before the verb."""
    at, forms = verb.predicate.index, verb.forms
    word, before = verb.words[at], verb.words[max(0, at - _WORDS_BEFORE) : at]
    negated = not {"not", "n't", "never"}.isdisjoint(before)
    auxiliaries = (_SINGULAR.get(each, each) for each in before)
    aux = next((each for each in auxiliaries if each in (*BE, *DO, *HAVE, *MODALS)), "")
    if not aux or aux in DO:
        past = aux == "did" or (not aux and word in (forms.past, forms.past_participle))
        aux = "would" if word == forms.stem and not (aux or past) else "was" if past else "is"

    if passive:
        form = f"{'be' if aux in MODALS else 'been' if aux in HAVE else ''} {forms.past_participle}".strip()
    elif aux in HAVE:
        form = forms.past_participle
    elif aux in MODALS:
        form = forms.stem
    elif word == forms.present_participle:
        form = word
    elif has_subject or negated:
        aux, form = _AS_DO[aux], forms.stem
    else:
        aux, form = "", forms.past if aux == "was" else forms.present_singular_3rd
    return NEGATIONS[aux] if negated else aux, form
