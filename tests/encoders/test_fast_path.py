"""The packed forward pass against transformers' own."""

from copy import deepcopy

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch._dynamo.testing import CompileCounter
from torch.nn.functional import scaled_dot_product_attention
from transformers import AutoConfig, AutoModel, AutoTokenizer

import tiny
from devices import on_a_gpu
from quase_encoders import post_norm
from quase_encoders.packing import Packing
from quase_encoders.plugin import BertEncoder
from quase_encoders.transformer import Transformer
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


@pytest.mark.parametrize("family", ["bert", "distilbert", "modernbert"])
def test_gradients_match(build, backbone, family):
    model = build(family=family)[0]
    model(INPUTS, "top").pieces().take([2]).values[:, 0].sum().backward()
    plain, states = reference(backbone(family), INPUTS[2])
    states[:, -1, 0].sum().backward()
    expected = {name: each.grad for name, each in plain.named_parameters()}
    found = {name: each.grad for name, each in model.backbone.model.named_parameters()}
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)


def test_gradients_in_bf16_point_the_same_way(build):
    gradients = []
    for precision in ("fp32", "bf16"):
        model = build()[0]
        with Runtime.choose("cpu", precision).autocast():
            vectors = model(INPUTS).vectors
        vectors[:, 0].sum().backward()
        layer = model.backbone.model.encoder.layer[0]
        parts = (layer.attention.self.query, layer.attention.output.dense, layer.output.dense)
        gradients.append([each.grad.flatten() for part in parts for each in part.parameters()])
    assert all((a - b).norm() < 0.05 * a.norm() for a, b in zip(*gradients, strict=True))


def test_a_model_that_bypasses_packed_attention_is_an_error_and_not_a_leak(build):
    model = build(family="modernbert")[0]
    model.backbone.model.config._attn_implementation = "eager"
    with pytest.raises(RunError, match="packed"):
        model(INPUTS)


def test_a_model_without_attention_runs_padded():
    config = AutoConfig.for_model(
        "fnet", vocab_size=9, hidden_size=8, num_hidden_layers=1, intermediate_size=8
    )
    assert not Transformer(AutoModel.from_config(config)).packed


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


def attention_both_ways(lengths, reach, device="cpu", dtype=torch.float32):
    """Packed, and then one sequence at a time: the outputs and the gradient of each."""
    torch.manual_seed(0)
    states = torch.randn(sum(lengths), 3, 2, 8).to(device, dtype).requires_grad_()
    weights, packing = torch.randn(sum(lengths), 2, 8).to(device), Packing(np.array(lengths), states.device)

    def alone(part):
        steps = torch.arange(len(part), device=device)
        near = (steps[:, None] - steps).abs() < (reach or len(part))
        return scaled_dot_product_attention(*part.float().permute(1, 2, 0, 3), near).transpose(0, 1)

    packed = packing.attend(packing.pack(states), 0, None, reach)[: len(states)].float()
    outputs = (packed, torch.cat([alone(part) for part in states.split(lengths)]))
    return [(each, *torch.autograd.grad((each * weights).sum(), states)) for each in outputs]


@given(
    st.lists(st.integers(1, 20) | st.integers(60, 100), min_size=1, max_size=8), st.sampled_from([None, 3])
)
def test_sequences_that_share_a_bin_do_not_see_each_other(lengths, reach):
    torch.testing.assert_close(*attention_both_ways(lengths, reach))
    torch.testing.assert_close(
        *attention_both_ways(lengths, reach, dtype=torch.bfloat16), atol=0.06, rtol=0.03
    )


@on_a_gpu
@pytest.mark.parametrize("reach", [None, 3])
@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32])
def test_nor_do_they_on_a_gpu(reach, dtype):
    torch.testing.assert_close(
        *attention_both_ways([5, 1, 70, 20], reach, "cuda", dtype), atol=0.06, rtol=0.03
    )


def test_the_variable_length_kernel_takes_its_arguments(monkeypatch):
    monkeypatch.setattr("quase_encoders.packing._has_flash", lambda _: True)
    states = torch.empty(32, 3, 2, 8, dtype=torch.bfloat16, device="meta", requires_grad=True)
    Packing(np.array([5, 9]), states.device).attend(states, 0.1, None, 4).sum().backward()
    assert states.grad.shape == states.shape


def test_one_compiled_graph_serves_every_block_and_size(build):
    blocks, counter = post_norm.blocks_of(build()[0].backbone.model), CompileCounter()
    function = torch.compile(post_norm.finish, dynamic=True, fullgraph=True, backend=counter)
    for block, rows in zip(blocks, (64, 96, 160), strict=True):
        states = [torch.randn(rows, 32, requires_grad=True) for _ in range(2)]
        torch.testing.assert_close(function(block, *states), post_norm.finish(block, *states))
    assert counter.frame_count == 1


def test_a_model_loaded_in_inference_mode_runs_in_bf16(build):
    with torch.inference_mode(), torch.autocast("cpu", torch.bfloat16):
        assert deepcopy(build()[0])(INPUTS).vectors.isfinite().all()


@pytest.mark.parametrize("change", ["step", "load", "data"])
def test_weights_kept_in_bf16_follow_the_model(build, change):
    model = build()[0]

    def vectors(of):
        with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
            return of(INPUTS, "top").vectors

    before = vectors(model)
    if change == "step":
        model(INPUTS).vectors[:, 0].sum().backward()
        torch.optim.AdamW(model.parameters(), lr=0.01, fused=True).step()
    elif change == "load":
        model.load_state_dict({name: 2 * each for name, each in model.state_dict().items()})
    else:
        model.backbone.model.encoder.layer[0].attention.self.value.weight.data *= 2
    assert not torch.equal(vectors(model), before)
    assert torch.equal(vectors(model), vectors(deepcopy(model)))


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
