from itertools import combinations

import pytest

from sample_world.formats import sample_files
from sample_world.world import SIZES, documents

SENTENCES = [sentence for part in SIZES for document in documents(part) for sentence in document.sentences]


def test_the_shipped_files_are_what_the_generator_writes():
    assert all(path.read_text() == text for path, text in sample_files().items())


def test_every_word_leads_up_to_the_one_root():
    for sentence in SENTENCES:
        heads = [head for head, _ in sentence.tree]
        assert heads.count(-1) == 1
        for word in range(len(heads)):
            for _ in heads:
                word = heads[word] if word >= 0 else word
            assert word == -1


def test_roles_do_not_overlap_and_each_answer_lies_in_one():
    for frame in (frame for sentence in SENTENCES for frame in sentence.frames):
        assert all(a[1] <= b[0] for a, b in combinations(frame.roles, 2))
        for slots, (start, end) in frame.qasrl:
            assert len(slots) == 7
            assert any(a <= start and end == b for a, b, _ in frame.roles)


@pytest.mark.parametrize("split", ["train", "dev", "test"])
def test_each_split_has_the_hard_cases_of_every_layer(split):
    part = documents(split)
    sentences = [sentence for document in part for sentence in document.sentences]
    assert {"C-ARG1", "R-ARG0"} <= {
        role for each in sentences for frame in each.frames for _, _, role in frame.roles
    }
    assert any(len(each.graph) > len(each.tree) for each in sentences)
    assert {"Other", "Product-Producer(e2,e1)"} <= {
        label for each in sentences for _, _, label in each.relations
    }
    assert {":ARG0", ":polarity"} <= {label for each in sentences for _, label, _ in each.amr}
    assert {answer is None for each in sentences for *_, answer in each.relation_questions} == {True, False}
    assert len({label for each in sentences for _, label in each.hypotheses}) == 3
    for document in part:
        seen = set()
        for sentence in document.sentences:
            pronouns = {thing for start, _, thing in sentence.mentions if sentence.pos[start] == "PRP"}
            seen |= {thing for start, _, thing in sentence.mentions if sentence.pos[start] != "PRP"}
            assert pronouns <= seen
