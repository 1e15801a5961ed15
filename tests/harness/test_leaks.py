import pytest

from quase_harness.leaks import HeldOutText

LONG = "The council met and agreed, after a long debate, that the old ferry would be sold before winter."
HELD_OUT = HeldOutText(["Thanks !", "She ( the pilot ) did n't leave the harbour .", LONG])


@pytest.mark.parametrize(
    "text",
    [
        "thanks",
        "She -LRB- the pilot -RRB- didn't leave the harbour.",
        "It rained. She (the pilot) didn't leave the harbour. Nobody did.",
        "the old ferry would be sold before winter",
        "They agreed, after a long debate, that the old ferry would be sold before winter. Then they left.",
    ],
)
def test_the_same_text_in_another_form_leaks(text):
    assert text in HELD_OUT


@pytest.mark.parametrize(
    "text",
    [
        "Thanks to the pilot, we left.",
        "the old ferry",
        "They said that the old ferry would be sold before winter.",
    ],
)
def test_a_shared_phrase_does_not(text):
    assert text not in HELD_OUT
