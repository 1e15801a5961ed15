import pytest
import torch

from quase_harness.data import Example
from quase_harness.registry import installed

MODELS = [(task.name, model) for task in installed().tasks for model in task.models]


def sample(name, count):
    task = installed().tasks[name]
    return [each for each in task.read(task.sample["train"]) if isinstance(each, Example)][:count]


def head(name, model, examples):
    task = installed().tasks[name]
    labels = sorted({label for example in examples for label in task.labels(example)})
    torch.manual_seed(0)
    return task.build(model, 32, labels, task.settings(model, "frozen", True)).eval()


def fit(network, encoding, examples):
    optimiser = torch.optim.Adam(network.parameters(), 1e-2)
    for _ in range(80):
        optimiser.zero_grad()
        network.loss(encoding, examples).backward()
        optimiser.step()


@pytest.mark.parametrize(("name", "model"), MODELS)
def test_a_model_learns_its_examples_and_predicts_them_alike_in_any_batch(build, name, model):
    task, encoder, examples = installed().tasks[name], build()[0], sample(name, 2 if name == "coref" else 6)
    network = head(name, model, examples)

    def encode(batch):
        with torch.no_grad():
            return encoder([example.texts for example in batch])

    fit(network, encoding := encode(examples), examples)
    with torch.no_grad():
        predicted = network.predict(encoding, examples)
        assert predicted == [network.predict(encode([each]), [each])[0] for each in examples]
    gold, found = (
        [entry for each in targets for entry in task.entries(each)]
        for targets in ([e.target for e in examples], predicted)
    )
    assert task.metric.score(task.metric.total(gold, found)) > (
        50 if (name, model) == ("mrc", "strong") else 75
    )  # which is linear


@pytest.mark.parametrize(("name", "model"), MODELS)
def test_a_model_trains_in_bf16(build, name, model):
    examples = sample(name, 3)
    network, encoding = head(name, model, examples).train(), build()[0]([each.texts for each in examples])
    with torch.autocast("cpu", torch.bfloat16):
        loss = network.loss(encoding, examples)
        with torch.no_grad():
            assert len(network.predict(encoding, examples)) == 3
    loss.backward()
    assert all(each.grad.isfinite().all() for each in network.parameters())


@pytest.mark.parametrize("name", ["srl", "sdp", "coref", "amr-probe"])
def test_a_batch_with_no_annotation_has_a_finite_loss(build, name):
    examples, network = [Example([["Thanks"]], [], given=[])], head(name, "simple", sample(name, 3))
    encoding = build()[0]([examples[0].texts])
    loss = network.loss(encoding, examples)
    loss.backward()
    assert loss.item() == 0 if name in ("srl", "amr-probe") else loss.isfinite()
    with torch.no_grad():
        assert len(network.predict(encoding, examples)) == 1


def test_srl_finds_the_predicates_that_it_is_not_given(build):
    examples = sample("srl", 2)
    with torch.no_grad():
        encoding = build()[0]([each.texts for each in examples])
    fit(network := head("srl", "simple", examples), encoding, examples)
    with torch.no_grad():
        assert network.predict(encoding, [Example(each.texts) for each in examples]) == network.predict(
            encoding, examples
        )


def test_srl_in_several_passes_gives_the_gradient_of_one(build, monkeypatch):
    examples = sample("srl", 4)
    with torch.no_grad():
        encoding = build()[0]([each.texts for each in examples])

    def gradient():
        network = head("srl", "strong", examples)
        network.loss(encoding, examples).backward()
        return network.marker.projection.weight.grad

    whole = gradient()
    monkeypatch.setattr("quase_tasks.shared.predicates._WORDS_PER_PASS", 20)
    torch.testing.assert_close(gradient(), whole)


def test_a_training_set_with_no_entity_trains_a_model_that_finds_none(run, write):
    files = installed().tasks["ner"].sample
    result = run(
        encoder="bert", train=write("train.conll", "Thanks\tO\n"), dev=files["dev"], test=files["test"]
    )
    assert result["score"]["mean"] == 0


@pytest.mark.parametrize("model", ["simple", "strong"])
def test_a_reader_learns_to_abstain(build, model):
    answers = [[{"text": "Mia", "answer_start": 2}], []]
    examples = [
        Example([question, "  Mia sang."], each)
        for question, each in zip(("Who?", "Why?"), answers, strict=True)
    ]
    with torch.no_grad():
        encoding = build()[0]([each.texts for each in examples])
    fit(network := head("mrc", model, examples), encoding, examples)
    assert network.predict(encoding, examples) == [answers[0][0], {"text": "", "answer_start": -1}]


@pytest.mark.parametrize(
    ("encoder", "tune"),
    [("s-quase", "finetune"), ("p-quase", "frozen")],
    ids=["s-quase tuned", "p-quase frozen"],
)
@pytest.mark.parametrize(("name", "model"), MODELS)
def test_every_encoder_runs_on_every_task(run, name, model, encoder, tune):
    result = run(
        task=name,
        model=model,
        encoder=encoder,
        tune=tune,
        train_size=4,
        test_size=6,
        qa_pairs=10,
        set={"task.epochs": 1},
    )
    assert result["gain"]["mean"] == pytest.approx(result["score"]["mean"] - result["baseline"]["mean"])


def test_antecedents_lie_before_their_mention_and_within_reach(monkeypatch):
    network = head("coref", "simple", sample("coref", 1))
    vectors, mention = torch.randn(200, network.coarse.in_features), torch.randn(200)
    whole = network._links(vectors, mention)
    monkeypatch.setattr("quase_tasks.coref.models._MENTIONS_PER_PASS", 60)
    torch.testing.assert_close(network._links(vectors, mention)[0], whole[0])
    monkeypatch.setattr("quase_tasks.coref.models._FARTHEST", 20)
    scores, candidates = network._links(vectors, mention)
    distances = (torch.arange(200)[:, None] - candidates)[scores[:, 1:].isfinite()]
    assert (distances.min(), distances.max()) == (1, 20 + 60 - 1)
