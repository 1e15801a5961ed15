import math
from itertools import pairwise, product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.utils.rnn import pack_sequence, unpack_sequence

from quase_harness.encoding import Encoding
from quase_harness.nn.answer_span import AnswerSpanHead
from quase_harness.nn.dropout import Dropout
from quase_harness.nn.ragged import Ragged
from quase_harness.nn.recurrent import BiLSTM, HighwayLSTM, StackedBiLSTM
from quase_harness.nn.tagging import CRFTagger, viterbi

lengths = st.lists(st.integers(1, 4), min_size=1, max_size=4)
seeds = st.integers(0, 1000)


def random_ragged(lengths, width, seed=0):
    torch.manual_seed(seed)
    return Ragged(torch.randn(sum(lengths), width), np.array(lengths))


@given(lengths, seeds)
def test_viterbi_matches_brute_force(lengths, seed):
    scores = random_ragged(lengths, 5, seed)
    paths = viterbi(scores.padded().numpy(), scores.lengths)
    for path, each in zip(paths, scores.values.split(lengths), strict=True):
        table = each.tolist()
        well_formed = (
            tags
            for tags in product(range(5), repeat=len(table))
            if all(b % 2 or not b or a in (b - 1, b) for a, b in pairwise((0, *tags)))
        )
        best = max(well_formed, key=lambda tags: sum(row[tag] for row, tag in zip(table, tags, strict=True)))
        assert tuple(path[: len(table)]) == best


@given(lengths, st.integers(1, 5), seeds)
def test_the_best_answer_span_matches_brute_force(lengths, longest, seed):
    contexts, head = random_ragged(lengths, 3, seed), AnswerSpanHead(3)
    for (_, *found), logits, length in zip(
        head.decode(contexts, longest), head(contexts), lengths, strict=True
    ):
        spans = [[a, b] for a in range(length) for b in range(a, min(a + longest, length))]
        assert found == max(spans, key=lambda span: logits[span[0], 0] + logits[span[1], 1])


@given(lengths)
def test_the_bilstm_matches_torchs_on_packed_sequences(lengths):
    words, ours, theirs = random_ragged(lengths, 3), BiLSTM(3, 2), torch.nn.LSTM(3, 2, bidirectional=True)
    leftward = {f"{name}_reverse": value for name, value in ours.leftward.state_dict().items()}
    theirs.load_state_dict({**ours.rightward.state_dict(), **leftward})
    packed = theirs(pack_sequence(words.values.split(lengths), enforce_sorted=False))[0]
    torch.testing.assert_close(ours(words).values, torch.cat(unpack_sequence(packed)))


def test_ragged_sequences_join_and_pad():
    first, second = (
        Ragged(torch.tensor([1.0, 2, 3]), np.array([1, 2])),
        Ragged(torch.tensor([4.0]), np.array([0, 1])),
    )
    assert first.joined(second).padded(-1).tolist() == [[1, -1, -1], [2, 3, 4]]
    assert first.take([1, 0, 1]).values.tolist() == [2, 3, 1, 2, 3]


def test_dropout_keeps_its_share_and_follows_torchs_seed():
    dropout, ones = Dropout(0.2), torch.ones(333, 301)
    torch.manual_seed(1)
    first, second = dropout(ones), dropout(ones)
    torch.manual_seed(1)
    assert torch.equal(dropout(ones), first)
    assert not torch.equal(first, second)
    assert first.unique().tolist() == [0, 1.25]
    assert math.isclose(first.mean(), 1, abs_tol=0.01)
    assert torch.equal(dropout.eval()(ones), ones)


def test_words_of_adjacent_inputs_stay_apart():
    encoding = Encoding.of_words(torch.arange(5.0)[:, None], [(["a"],), ("b",), ("c  d", ["e"])])
    assert encoding.words().lengths.tolist() == [1, 1, 2]
    assert encoding.words(1).values.tolist() == [[4]]
    assert encoding.offsets[3].tolist() == [3, 4]


@pytest.mark.parametrize("seed", range(10))
def test_the_crf_matches_brute_force(seed):
    torch.manual_seed(seed)
    crf, lengths = CRFTagger(1, ["A", "B"]), np.array([4, 1, 3])
    torch.nn.init.normal_(crf.transitions, std=2)
    scores = Ragged(torch.randn(8, 5), lengths)
    losses, best = [], []
    for emitted in scores.values.split(lengths.tolist()):
        paths = [
            path
            for path in product(range(5), repeat=len(emitted))
            if all(b in (0, 1, 3) or a in (b, b - 1) for a, b in pairwise((0, *path)))
        ]
        totals = torch.stack(
            [
                emitted[range(len(path)), path].sum() + sum(crf.transitions[move] for move in pairwise(path))
                for path in paths
            ]
        )
        losses.append(totals.logsumexp(0) - totals.max())
        best.append(list(paths[totals.argmax()]))
    decoded = crf.decode(scores)
    assert crf._tags(scores, decoded).tolist() == [tag for path in best for tag in path]
    torch.testing.assert_close(crf.loss(scores, decoded), sum(losses) / 8)


def test_sequences_of_very_different_lengths_do_not_affect_each_other():
    torch.manual_seed(0)
    words = Ragged(torch.randn(106, 4), np.array([2, 100, 1, 3]))
    for layer in (StackedBiLSTM(4, 3, 2, 0), HighwayLSTM(4, 3, 0)):
        alone = torch.cat([layer(words.take([number])).values for number in range(4)])
        torch.testing.assert_close(layer(words).values, alone)
