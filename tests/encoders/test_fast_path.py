"""The packed forward pass against transformers' own."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel, AutoTokenizer

import tiny
from quase_encoders.packing import Packing
from quase_encoders.plugin import BertEncoder
from quase_harness.checkpoint import Checkpoint
from quase_harness.errors import RunError, UsageError
from quase_harness.runtime import Runtime

INPUTS = [("Ana left",), (" ".join(tiny.SENTENCES[:6]),), ("Who left?", "Ana left Oslo."), ("Omar sang",)]


def reference(folder, texts):
    """The model, and its layers' vectors for one input alone."""
    model = AutoModel.from_pretrained(folder, dtype=torch.float32).eval()
    segments = getattr(model.config, "type_vocab_size", 0) > 1
    spaced = (f" {text}" for text in texts)
    inputs = AutoTokenizer.from_pretrained(folder)(
        *spaced, return_tensors="pt", return_token_type_ids=segments
    )
    output = model(**inputs, output_hidden_states=True)
    return model, torch.stack([*output.hidden_states[1:-1], output.last_hidden_state], dim=2)[0]


@pytest.mark.parametrize("family", tiny.FAMILIES)
def test_every_layer_matches_whatever_else_is_in_the_batch(build, backbone, family):
    model = build(family=family)[0]
    assert model.backbone.packed == (family not in ("mpnet", "albert"))
    assert model.backbone.limit == tiny.LIMIT
    encoded = {layers: model(INPUTS, layers).pieces() for layers in ("learned", "upper", "top")}
    for number, texts in enumerate(INPUTS):
        _, states = reference(backbone(family), texts)
        for layers, expected in (
            ("learned", states),
            ("upper", states[:, 1:].mean(1)),
            ("top", states[:, -1]),
        ):
            torch.testing.assert_close(encoded[layers].take([number]).values, expected, atol=2e-5, rtol=0)


@pytest.mark.parametrize("family", ["bert", "modernbert"])
def test_gradients_match(build, backbone, family):
    model = build(family=family)[0]
    model(INPUTS, "top").pieces().take([2]).values[:, 0].sum().backward()
    plain, states = reference(backbone(family), INPUTS[2])
    states[:, -1, 0].sum().backward()
    expected = {name: each.grad for name, each in plain.named_parameters()}
    found = {name: each.grad for name, each in model.backbone.model.named_parameters()}
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)


def test_a_model_that_bypasses_packed_attention_is_an_error_and_not_a_leak(build):
    model = build()[0]
    model.backbone.model.set_attn_implementation("eager")
    with pytest.raises(RunError, match="packed"):
        model(INPUTS)


def test_a_backbone_with_few_positions_works(tmp_path):
    folder = tiny.save_backbone("bert", tmp_path, max_position_embeddings=16)
    model = BertEncoder().build(Checkpoint.resolve(str(folder)), None)
    assert [len(model([[["the"] * length]]).words().values) for length in (1, 40)] == [1, 40]


def test_a_published_backbone_matches():
    name = (
        "sentence-transformers/all-MiniLM-L6-v2"  # its tokenizer is published with padding and truncation on
    )
    texts = (" ".join(tiny.SENTENCES[:20]),)
    model = BertEncoder().build(Checkpoint.resolve(name), None).eval()
    with torch.no_grad():
        expected = reference(name, texts)[1][:, -1]
        torch.testing.assert_close(
            model([texts, *INPUTS], "top").pieces().take([0]).values, expected, atol=1e-4, rtol=0
        )
        with Runtime.choose("cpu", "bf16").autocast():
            rounded = model([texts], "top").vectors
    assert len(expected) > 128
    assert torch.cosine_similarity(rounded, expected).min() > 0.999


@given(st.lists(st.integers(1, 20), min_size=1, max_size=6), st.sampled_from([None, 3]))
def test_the_padded_groups_of_a_gpu_give_what_exact_groups_give(lengths, reach):
    states = torch.randn(3, sum(lengths), 2, 4, generator=torch.Generator().manual_seed(0))
    outputs = []
    for exact in (True, False):
        packing = Packing(np.array(lengths), torch.device("cpu"), exact=exact)
        outputs.append(
            packing.unpack(packing.attend([packing.pack(each)[0] for each in states], 0, None, reach)[None])
        )
    torch.testing.assert_close(*outputs)


@pytest.mark.parametrize(
    ("lost", "message"),
    [
        ("config.json", "no config.json"),
        ("model.safetensors", "cannot be loaded"),
        ("tokenizer*", "tokenizer"),
    ],
)
def test_an_incomplete_backbone_is_refused(tmp_path, lost, message):
    for path in list(tiny.save_backbone("bert", tmp_path).glob(lost)):
        path.unlink()
    with pytest.raises(UsageError, match=message):
        BertEncoder().build(Checkpoint.resolve(str(tmp_path)), None)
