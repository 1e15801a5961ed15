from itertools import pairwise

import numpy as np
import pytest
import torch

import tiny
from quase_encoders.frozen import FrozenBackbone
from quase_encoders.objective import Objective
from quase_encoders.pairs import ask_all, shuffled_batches
from quase_encoders.pointer import Pointer
from quase_encoders.s_quase import QuestionFlow
from quase_harness import resuming
from quase_harness.data import Context, Question
from quase_harness.nn.answer_span import span_loss
from quase_harness.nn.ragged import Ragged
from quase_harness.runtime import Runtime

CPU = Runtime.choose("cpu", "fp32")
VARIANTS = [("s-quase", "fast"), ("s-quase", "paper"), ("p-quase", "fast")]


def context(text, *asked):
    return Context(text, [Question(q, [(text.index(a), text.index(a) + len(a))]) for q, a in asked])


CONTEXTS = [
    context(
        "The pilot sold the old ferry .",
        ("Who sold?", "The pilot"),
        ("What did the pilot sell?", "old ferry"),
    ),
    context(
        "  Mia left the village at dawn", ("Who left?", "Mia"), ("When did she leave the village?", "dawn")
    ),
]
ANSWERS = ["The pilot", "old ferry", "Mia", "dawn"]


def pairs_of(model, settings, contexts=CONTEXTS):
    return [pair for asked in ask_all(model, contexts, settings) for pair in asked.training_pairs()]


@pytest.mark.parametrize("recipe", ["fast", "paper"])
def test_h_of_s_never_depends_on_the_question(build, recipe):
    model, _, settings = build("s-quase", recipe=recipe)
    sentence = CONTEXTS[0].text
    alone = model([(sentence,)], "top")
    for question in ("Who sold?", "What did the pilot sell to the baker?"):
        torch.testing.assert_close(
            model([(question, sentence)], "top").pieces(1).values, alone.pieces(0).values
        )

    # In training too: what the interaction layer receives for the sentence is a layer of that same h(S).
    received, layer = [], model([(sentence,)], "learned").vectors[:, model.asked_layer]
    model.join.register_forward_pre_hook(lambda _, arguments: received.append(arguments[0][-len(layer) :]))
    for pair in pairs_of(model, settings)[:2]:
        model.ask([pair])
        torch.testing.assert_close(received[-1] - model.segments[1], layer)


def test_p_quase_does_depend_on_the_question(build):
    model = build("p-quase")[0]
    one, other = (
        model([(question, "Mia left")]).pieces(1).values for question in ("Who left?", "What left?")
    )
    assert not torch.allclose(one, other)


@pytest.mark.parametrize(("encoder", "recipe"), VARIANTS)
@pytest.mark.parametrize("family", tiny.FAMILIES)
def test_an_answer_does_not_depend_on_the_rest_of_the_batch(build, encoder, recipe, family):
    model, _, settings = build(encoder, family, recipe)
    pairs = pairs_of(model, settings)
    alone = torch.cat([model.ask([pair]).values for pair in pairs])
    torch.testing.assert_close(model.ask(pairs).values, alone, atol=1e-4, rtol=0)


def test_a_sentence_is_encoded_once_for_all_its_questions(build):
    model, _, settings = build("s-quase")
    rows = []
    model.backbone.register_forward_pre_hook(lambda _, arguments: rows.append(len(arguments[1])))
    model.ask(pairs_of(model, settings))
    assert rows == [2 + 4]


@pytest.mark.parametrize(("encoder", "recipe"), VARIANTS)
@pytest.mark.parametrize("family", ["bert", "modernbert"])
def test_it_learns_to_answer_and_still_does_after_saving(build, tmp_path, encoder, recipe, family):
    changes = {
        "epochs": 150,
        "learning_rate": 3e-3 if (encoder, recipe) == ("s-quase", "fast") else 1.5e-3,
        "rate_width": None,
        "dropout": 0,
        "backbone_epochs": None,
        "refit_epochs": 30,
    }
    model, plugin, settings = build(encoder, family, recipe, **changes)
    assert plugin.pretrain(model, CONTEXTS, settings, CPU).items == 4 * (150 + 30)
    plugin.save(model, tmp_path)
    assert plugin.answer(plugin.load(tmp_path, None, settings).eval(), CONTEXTS, settings) == ANSWERS


@pytest.mark.parametrize("attention_flow", [False, True])
def test_models_ii_and_iii_learn_to_answer_through_an_mlp(build, tmp_path, attention_flow):
    design = {"modelling_blocks": 1, "interaction_blocks": 0, "attention_flow": attention_flow}
    schedule = {"epochs": 150, "learning_rate": 2e-3, "dropout": 0, "backbone_epochs": None}
    model, plugin, settings = build("s-quase", recipe="paper", **design, **schedule)
    assert not hasattr(model, "interaction")
    plugin.pretrain(model, CONTEXTS, settings, CPU)
    plugin.save(model, tmp_path)
    assert plugin.answer(plugin.load(tmp_path, None, settings).eval(), CONTEXTS, settings) == ANSWERS


def test_model_v_has_the_papers_blocks(build):
    model = build("s-quase", recipe="paper")[0]
    stacks = (model.sentence_modelling, model.question_modelling, model.interaction)
    assert [len(each.model.encoder.layer) for each in stacks] == [2, 2, 1]
    assert model([("Mia left",)], "learned").vectors.shape[1] == tiny.SIZES["num_hidden_layers"] + 2


def test_the_fast_recipe_starts_from_copies_of_the_top_layers(build):
    model = build("s-quase")[0]
    copies, top = model.interaction.model.encoder.layer, model.backbone.model.encoder.layer[-1:]  # of three
    torch.testing.assert_close(list(copies.parameters()), list(top.parameters()), atol=0, rtol=0)
    assert not set(copies.parameters()) & set(top.parameters())


@pytest.mark.parametrize("family", ["bert", "distilbert", "roberta", "modernbert", "mpnet"])
def test_the_copies_go_on_from_the_layer_below_them_as_their_originals_do(build, family):
    model = build("s-quase", family)[0]
    rows = [model.backbone.aligner.single.fill(np.array([7, 8, 9]))]
    found = model.interaction.transform(model.states(rows))
    torch.testing.assert_close(found.values, model.backbone.read(rows).values)


@pytest.mark.parametrize(
    "changes",
    [{"interaction_below": False}, {"interaction_blocks": 3}, {"family": "albert"}, {"family": "electra"}],
)
def test_blocks_with_no_layer_below_them_read_the_top_one(build, changes):
    model, _, settings = build("s-quase", **changes)
    rows = model.rows(pairs_of(model, settings))
    assert not any(row.types.any() for row in rows)
    torch.testing.assert_close(model.states(rows).values, model.backbone.read(rows).values)


def test_a_frozen_backbone_tells_a_question_from_a_sentence_of_the_same_words(build):
    model, _, settings = build("s-quase")
    rows = model.rows(pairs_of(model, settings, [context("Mia left", ("Mia left", "Mia"))]))
    sentence, question = FrozenBackbone(model, rows, 1e9, CPU)(rows).padded()
    assert not torch.allclose(sentence, question)
    torch.testing.assert_close(torch.cat([sentence, question]), model.states(rows).values)


def test_the_backbone_is_frozen_after_its_epochs(build):
    model, plugin, settings = build(
        "s-quase", recipe="paper", epochs=3, backbone_epochs=1, frozen_dropout=True
    )
    weights = []
    weight = model.backbone.model.encoder.layer[0].output.dense.weight
    model.backbone.register_forward_pre_hook(lambda *_: weights.append(weight.detach().clone()))
    plugin.pretrain(model, CONTEXTS, settings, CPU)
    assert [torch.equal(each, weight) for each in weights] == [False, True, True]


@pytest.mark.parametrize("encoder", ["s-quase", "p-quase"])
def test_a_frozen_backbone_reads_each_text_once_and_trains_the_same_model(build, encoder):
    weights, passes = [], []
    for room in (1, 3e-6, 0):  # for all the texts, for some, and for none
        model, plugin, settings = build(encoder, recipe="paper", epochs=4, backbone_epochs=1, frozen_gb=room)
        passes.append(0)
        model.backbone.register_forward_pre_hook(lambda *_: passes.append(passes.pop() + 1))
        plugin.pretrain(model, CONTEXTS, settings, CPU)
        weights.append(model.head.output.weight)
    assert passes == [1 + 1, 1 + 1 + 3, 1 + 3]
    torch.testing.assert_close(weights[1:], weights[:1] * 2)


def test_the_backbone_is_rewound_and_stays_so_while_the_rest_is_refitted(build):
    def trained(**changes):
        model, plugin, settings = build("s-quase", learning_rate=1e-2, rate_width=None, **changes)
        plugin.pretrain(model, CONTEXTS, settings, CPU)
        return model.backbone.model.encoder.layer[0].output.dense.weight, model.head.output.weight

    first = build()[0].backbone.model.encoder.layer[0].output.dense.weight
    (tuned, head), (rewound, refitted) = trained(rewind=0, refit_epochs=0), trained(rewind=0.25)
    assert (tuned - first).abs().max() > 1e-3
    torch.testing.assert_close(rewound, 0.75 * tuned + 0.25 * first)
    assert not torch.allclose(head, refitted)


@pytest.mark.parametrize("stop", [3, 9, 11])
def test_pretraining_goes_on_from_either_side_of_the_rewinding(build, tmp_path, monkeypatch, stop):
    monkeypatch.setenv("HARNESS_CHECKPOINT_SECONDS", "0")
    forward, left = Objective.forward, []

    def counted(*arguments):
        left.pop()  # raises IndexError when none is left
        return forward(*arguments)

    def trained(folder, steps):
        left[:] = range(steps)
        model, plugin, settings = build("s-quase", batch_pairs=1, learning_rate=1e-3)
        with resuming.kept_in(tmp_path / folder):
            assert plugin.pretrain(model, CONTEXTS, settings, CPU).steps == 8 + 4
        return model.state_dict()

    monkeypatch.setattr(Objective, "forward", counted)
    with pytest.raises(IndexError):
        trained("broken", stop)
    torch.testing.assert_close(trained("broken", 12 - stop), trained("whole", 12), atol=0, rtol=0)


def test_the_pointer_starts_from_the_rare_words_that_the_question_repeats(build):
    model, _, settings = build("s-quase")
    contexts = [context("the pilot sold the ferry", ("Who sold the thing?", "pilot"))]
    contexts += [context("the village", ("What is the thing?", "village"))] * 8
    pairs, embeddings = pairs_of(model, settings, contexts), model.backbone.model.get_input_embeddings()
    pointer = Pointer(32, torch.eye(len(embeddings.weight)), pairs)
    weights = pointer.anchoring(pairs[:2])  # "the" is in nine questions, and "sold" in one
    torch.testing.assert_close(
        weights, torch.tensor([[0.2, 0, 0.6, 0.2, 0], [1, 0, 0, 0, 0]]), atol=1e-3, rtol=0
    )


def test_the_pointer_alone_learns_to_answer_through_h_of_s(build):
    model, _, settings = build("s-quase")
    pairs = pairs_of(model, settings)
    pointer = Pointer(32, model.backbone.model.get_input_embeddings().weight, pairs)
    optimiser = torch.optim.Adam([*model.backbone.parameters(), *pointer.parameters()], 1e-3)
    rows, answers = model.rows(pairs), [pair.answer for pair in pairs]
    for _ in range(40):
        optimiser.zero_grad()
        span_loss(logits := pointer(pairs, rows, model.backbone.read(rows)), answers).backward()
        optimiser.step()
    assert list(map(tuple, logits.argmax(1).tolist())) == answers
    alone = pointer(pairs[2:3], rows := model.rows(pairs[2:3]), model.backbone.read(rows))
    together = pointer(pairs, rows := model.rows(pairs), model.backbone.read(rows))
    torch.testing.assert_close(alone[0], together[2, : alone.shape[1]], atol=1e-4, rtol=1e-4)


def test_attention_flow_follows_the_formula():
    torch.manual_seed(0)
    flow, q, s = QuestionFlow(4, 0), torch.randn(3, 4), 10 * torch.randn(5, 4)
    a = torch.tensor([[(flow.u @ i + flow.v @ j + flow.w @ (i * j)).item() for j in s] for i in q])
    c, g = a.softmax(1) @ s, a.max(1).values.softmax(0) @ q
    found = flow(Ragged(q, np.array([3])), Ragged(s, np.array([5]))).values
    torch.testing.assert_close(found, flow.project(torch.cat([q, c, q * c, q * g], dim=1)))


@pytest.mark.parametrize("encoder", ["s-quase", "p-quase"])
def test_a_stride_longer_than_the_room_skips_no_answer(build, encoder):
    model, _, settings = build(encoder, max_length=32, stride=24)
    for position in range(60):
        text = " ".join("ferry" if word == position else "the" for word in range(60))
        pairs = pairs_of(model, settings, [context(text, ("who " * 12, "ferry"))])
        assert {pair.passage.start + pair.answer[0] for pair in pairs} == {position}


@pytest.mark.parametrize("encoder", ["s-quase", "p-quase"])
def test_the_windows_of_a_paragraph_overlap_and_cover_it(build, encoder):
    model, plugin, settings = build(encoder, max_length=32)
    long = context("the ferry " * 100, ("Who?", "ferry"), ("who " * 12, "ferry"))
    for asked in ask_all(model, [long], settings):
        windows = [
            range(pair.passage.start, pair.passage.start + len(pair.passage.ids)) for pair in asked.pairs
        ]
        assert {piece for window in windows for piece in window} == set(range(200))
        assert all(len(set(a) & set(b)) >= len(a) // 2 for a, b in pairwise(windows))
    with torch.no_grad():
        together = plugin.answer(model, [long, *CONTEXTS], settings)
        assert together[2:] == plugin.answer(model, CONTEXTS, settings)


def test_an_answer_that_fits_no_window_is_counted(build):
    model, plugin, settings = build("s-quase", max_length=16, epochs=1, refit_epochs=0)
    text = "the ferry " * 20
    report = plugin.pretrain(model, [*CONTEXTS, context(text, ("What?", text.strip()))], settings, CPU)
    assert report.items == 4
    assert report.notes[0].startswith("1 questions were not trained on")


def test_each_pair_is_seen_once_an_epoch(build):
    model, _, settings = build("s-quase", batch_pairs=3, questions_per_context=2)
    pairs = pairs_of(model, settings, [*CONTEXTS, context("Ana sang", *[("Who?", "Ana")] * 3)])
    batches = shuffled_batches(pairs, settings, np.random.default_rng(0))
    assert sorted(id(pair) for batch in batches for pair in batch) == sorted(map(id, pairs))
    assert len(pairs) == 7
    assert max(map(len, batches)) <= 3


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@pytest.mark.parametrize("family", ["bert", "mpnet"])
def test_a_padded_batch_in_half_precision_has_a_finite_loss(build, dtype, family):
    model, _, settings = build("s-quase", family, "paper")
    pairs = pairs_of(model, settings)
    with torch.no_grad(), torch.autocast("cpu", dtype):
        assert model.head.loss(model.ask(pairs), [pair.answer for pair in pairs]).isfinite()
