import pytest
from hypothesis import given
from hypothesis import strategies as st

from qasrl_core.locating import Locator


@pytest.mark.parametrize(
    ("marked", "answer"),
    [
        ("The category of a <cat> or a cat", "cat"),
        ("MIA met <Mia>", "Mia"),
        ("Miami met <MIA>", "Mia"),
        ("to <New\n  York> .", "new york"),
        ("She <does n't> know", "doesn\u2019t"),
        ('<" Rose "> sank', "\u201cRose\u201d"),
        ("\u0130zmir and the <Cafe\u0301>.", "Caf\u00e9"),
        ("in <1990\u20131995>", "1990-1995"),
        ("the <1990>s", "1990"),
        ("我住在<北京>很久", "北京"),
    ],
)
def test_the_rule_prefers_whole_words_as_typed(marked, answer):
    found = Locator(marked.replace("<", "").replace(">", "")).find(answer)
    assert found.span == (marked.index("<"), marked.index(">") - 1)
    assert found.whole_words == (answer != "1990")


def test_the_nearest_of_several_places_wins():
    assert Locator("it left and it sank").find("it", near=15).span == (12, 14)


def test_an_answer_that_is_not_there_is_not_found():
    assert Locator("Mia sang").find("Ana") is None


@given(st.text(), st.text(min_size=1).filter(lambda text: text == text.strip()), st.text())
def test_any_text_between_spaces_is_found_as_typed(before, answer, after):
    text = f"{before} {answer} {after}"
    start, end = Locator(text).find(answer).span
    assert text[start:end] == answer
