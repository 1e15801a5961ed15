import pytest
from hypothesis import given
from hypothesis import strategies as st

from qasrl_core import BankTemplate, OutsideTemplate, Slots, Template, abstract, inflect, labels, parse, roles

SENTENCE = "They built it out of wood".split()  # noqa: SIM905


@pytest.mark.parametrize(
    ("question", "slots"),
    [
        ("Who built something?", "who|||built|something||"),
        ("Who has something?", "who|||has|something||"),
        ("What does something have to do?", "what|does|something|have||to|do"),
        ("how much  does n't someone give up", "how much|doesn't|someone|give||up|"),
        ("What might not be given out of something?", "what|might||not be given||out of|something"),
        ("Why isn\u2019t something being built by someone?", "why|isn't|something|being built||by|someone"),
    ],
)
def test_a_question_has_its_slots(question, slots):
    assert parse(question) == Slots(*slots.split("|"))


@pytest.mark.parametrize("kind", [Template, BankTemplate])
@given(st.data())
def test_any_choices_make_a_question_that_parses_back_and_can_be_typed(kind, data):
    template, filled = kind(data.draw(st.sampled_from(["built", "gave", "sing", "cut"])), SENTENCE), []
    for _ in Slots._fields:
        filled.append(data.draw(st.sampled_from(template.choices(*filled))))
    question = str(Slots(*filled))
    assert template.validate(question) == tuple(filled)
    assert question in template.complete(question[:-1])
    typed = question[: data.draw(st.integers(0, len(question) - 2))]
    assert any(question.startswith(each) for each in template.complete(typed))


def test_the_2015_template_has_the_papers_sizes():
    template = Template("wrote", SENTENCE)
    assert (
        len(template.choices()),
        len(template.choices("who")[1:]),
        len(template.choices("who", "", "")),
    ) == (7, 36, 13)
    assert template.prepositions == ["by", "to", "for", "with", "about", "out", "of", "out of"]


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("When built something?", "AUX cannot be empty"),
        ("Why did build?", "SBJ cannot be empty"),
        ("What did someone built?", "TRG cannot be 'built'"),
        ("What did someone build something for someone?", "OBJ2 cannot be 'someone'"),
        ("Who built something to do?", "OBJ2 cannot be 'do'"),
    ],
)
def test_only_the_bank_refuses_what_is_ungrammatical(question, cause):
    Template("built", SENTENCE).validate(question)
    with pytest.raises(OutsideTemplate, match=cause):
        BankTemplate("built", SENTENCE).validate(question)


@pytest.mark.parametrize(
    "question", ["What colour is the sky?", "", "Who?", "What was built under?", "Who left?"]
)
def test_other_questions_are_refused(question):
    with pytest.raises(OutsideTemplate):
        Template("built", SENTENCE).validate(question)


def test_verbs_are_inflected_from_any_form():
    assert inflect("Wrote") == inflect("writing") == ("write", "writes", "writing", "wrote", "written")
    assert (inflect("learn").past, inflect("learnt").past) == ("learned", "learnt")
    assert [inflect(word).stem for word in ("co-wrote", "removal", "constructions")] == [
        "co-write",
        "remove",
        "construct",
    ]
    assert (
        str(parse("What has someone been cutting?").about(inflect("sang")))
        == "What has someone been singing?"
    )


@pytest.mark.parametrize(
    ("question", "passive", "expected"),
    [
        ("Who built something?", False, "R0 - R1 -"),
        ("What did someone give to someone?", False, "R1 R0 - R2[to]"),
        ("What did something rise from?", False, "R2[from] R0 - -"),
        ("What is being built?", True, "R1 - - -"),
        ("What was someone given?", True, "R2 R1 - -"),
        ("Where did something rise from?", False, "where[from] R0 - -"),
        ("When has someone been building something?", False, "when R0 R1 -"),
        ("Where was something taken from?", True, "where[from] R1 - -"),
        ("Why was something built by someone?", True, "why R1 - R0"),
        ("Who was something built by?", True, "R2[by] R1 - -"),
        ("Who put something somewhere?", False, "R0 - R1 where"),
        ("Who had something done?", False, "R0 R1 - -"),
    ],
)
def test_table_7(question, passive, expected):
    slots = parse(question)
    assert (slots.is_passive, " ".join(str(role or "-") for role in roles(slots))) == (passive, expected)


def test_labels_and_abstract_questions():
    assert list(map(str, labels(parse("What was someone expected to do?")))) == [
        "R2[to]:do something",
        "R1:someone",
    ]
    assert list(map(str, labels(parse("When did something rise?")))) == ["when:", "R0:something"]
    assert abstract(parse("What did something rise from?")) == abstract(parse("Who can someone talk to?"))
    assert abstract(parse("What was built?")) != abstract(parse("What did someone build?"))
