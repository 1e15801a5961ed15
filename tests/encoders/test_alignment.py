from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import tiny
from quase_encoders.alignment import Aligner
from quase_encoders.windows import lay_out, window_starts
from quase_harness.nn.answer_span import covering

TOKENIZERS = {"word pieces": tiny.word_pieces(), "byte pairs": tiny.byte_pairs()}
ALIGNERS = {name: Aligner(tokenizer) for name, tokenizer in TOKENIZERS.items()}
aligners = st.sampled_from(list(ALIGNERS.values()))


def test_a_word_with_no_pieces_gets_the_unknown_piece(build):
    words = ["Ana", "\u200b", "left", "Oslo"]
    (pieces,) = ALIGNERS["word pieces"].split([words])
    assert pieces.ids[pieces.words == 1].tolist() == [TOKENIZERS["word pieces"].unk_token_id]
    vectors = build()[0]([[words]]).words().values
    assert vectors.shape == (4, 32)
    assert vectors.isfinite().all()


@pytest.mark.parametrize("text", ["the cat saw the dog", "😀 the dog"])  # the second's space is a piece alone
def test_byte_level_words_get_the_ids_of_the_joined_text_with_a_leading_space(text):
    (pieces,) = ALIGNERS["byte pairs"].split([text.split()])
    assert pieces.ids.tolist() == TOKENIZERS["byte pairs"].encode(f" {text}", add_special_tokens=False)


@pytest.mark.parametrize("family", ["roberta", "distilbert", "modernbert"])
def test_a_pair_needs_no_second_segment_embedding(build, family):
    encoding = build("p-quase", family)[0]([("Who left?", "Ana left Oslo")])
    assert [encoding.words(segment).lengths.tolist() for segment in (0, 1)] == [[2], [3]]


def test_special_pieces_in_a_text_are_text():
    (pieces,) = ALIGNERS["word pieces"].split(["a [SEP] b [CLS]"])
    assert not set(pieces.ids.tolist()) & {0, 2}


def test_offsets_that_start_late_lose_no_letter():
    text = "She lives in Bergen"
    pieces = ALIGNERS["word pieces"]._align(text, [5, 6, 7, 8], [(2, 4), (6, 10), (12, 13), (15, 20)])
    first, last = covering(pieces.offsets, 13, 19)
    assert text[pieces.offsets[first, 0] : pieces.offsets[last, 1]] == "Bergen"


@given(aligners, st.lists(st.text(max_size=6), max_size=8) | st.text(" ab\n\u200b\xa0é😀,", max_size=20))
def test_every_word_has_pieces_in_order_and_inside_it(aligner, text):
    (pieces,) = aligner.split([text])
    words, whole = (text.split(), text) if isinstance(text, str) else (text, " ".join(text))
    assert sorted(set(pieces.words.tolist()) - {-1}) == list(range(len(words)))
    assert (np.diff(pieces.words) >= 0).all()
    for number, word in enumerate(words):
        offsets = pieces.offsets[pieces.words == number]
        assert word.startswith(whole[offsets[0, 0] : offsets[-1, 1]])


@given(st.integers(1, 200), st.integers(1, 40), st.integers(1, 60))
def test_windows_cover_every_piece_whatever_the_step(length, room, step):
    covered = {piece for start in window_starts(length, room, step) for piece in range(start, start + room)}
    assert covered >= set(range(length))


@given(aligners, st.lists(st.integers(0, 60), min_size=1, max_size=2), st.integers(8, 40), st.booleans())
def test_rows_fit_and_lead_back_to_every_piece(aligner, lengths, limit, apart):
    words = " ".join(tiny.SENTENCES).split()
    texts = aligner.split([words[100 * n : 100 * n + length] for n, length in enumerate(lengths)])
    laid = lay_out(texts, aligner, limit, apart=apart)
    assert max(len(row.ids) for row in laid.rows) <= limit
    whole = (aligner.single if len(texts) == 1 else aligner.pair).fill(*(text.ids for text in texts))
    assert np.concatenate([row.ids for row in laid.rows])[laid.sources].tolist() == whole.ids.tolist()
    assert len(laid.places) == len(whole.ids)


@pytest.mark.parametrize("encoder", ["bert", "s-quase"])
@pytest.mark.parametrize("length", [510, 511, 600, 3000])
def test_a_document_longer_than_the_window_gets_a_vector_for_every_word(build, encoder, length):
    model = build(encoder, recipe="paper")[0]
    with torch.no_grad():
        one, other = (
            model([[["the"] * (length - 1) + [last]]]).words().values for last in ("ferry", "pilot")
        )
    assert len(one) == length
    assert not torch.allclose(one[-1], other[-1])
    # Only past the window do the two ends lie in different rows.
    assert torch.equal(one[0], other[0]) == (length > 510)


def test_a_piece_of_a_long_document_is_read_with_context_on_both_sides(build):
    model = build()[0]
    words = [word for word in " ".join(tiny.SENTENCES).lower().split() if word.isalpha()][:1020]
    with torch.no_grad():
        whole, window = (model([[text]]).words().values for text in (words, words[382:892]))
    torch.testing.assert_close(whole[500:520], window[118:138], atol=1e-4, rtol=0)


def test_two_tokenizers_are_aligned_word_by_word(build):
    inputs = [(["Norbyish", "\u200b", "didn't", "北京"],), ("  Who left?", "The old pilot left")]
    pieces, pairs = (build(family=family)[0](inputs) for family in ("bert", "roberta"))
    for own, other in ((pieces, pairs), (pairs, pieces)):
        aligned = replace(other, vectors=own.aligned_to(other))
        assert all(aligned.words(segment).values.equal(own.words(segment).values) for segment in (0, 1))
        assert aligned.vectors[0].equal(own.vectors[0])


def test_tuning_on_a_long_document_gives_the_gradient_of_one_pass(build, monkeypatch):
    def gradient():
        model = build()[0]
        model([("the old ferry " * 600,)]).vectors[:, 0].mean().backward()
        return model.backbone.model.encoder.layer[0].output.dense.weight.grad

    whole = gradient()
    monkeypatch.setattr("quase_encoders.backbone.PIECES_PER_PASS", 600)
    torch.testing.assert_close(gradient(), whole)
