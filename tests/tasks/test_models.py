import pytest
import torch

from quase_harness.data import Example
from quase_harness.registry import installed


def head(name, labels):
    task = installed().tasks[name]
    torch.manual_seed(0)
    return task.build(task.models[0], 32, labels, task.settings(task.models[0], "frozen", True)).eval()


@pytest.mark.parametrize("name", ["ner", "srl", "te"])
def test_a_prediction_does_not_depend_on_the_rest_of_the_batch(build, name):
    task, encoder = installed().tasks[name], build()[0]
    examples = list(task.read(task.sample["dev"]))[:12]
    model = head(name, sorted({label for example in examples for label in task.labels(example)}))

    def predict(batch):
        with torch.no_grad():
            return model.predict(encoder([example.texts for example in batch]), batch)

    assert predict(examples) == [predict([example])[0] for example in examples]


def test_a_batch_with_no_predicate_has_a_loss_of_zero(build):
    examples, model = [Example([["Thanks", "!"]], [], given=[])], head("srl", ["ARG0"])
    encoding = build()[0]([examples[0].texts])
    loss = model.loss(encoding, examples)
    loss.backward()
    assert loss.item() == 0
    assert model.predict(encoding, examples) == [[]]


def test_a_training_set_with_no_entity_trains_a_model_that_finds_none(run, write):
    sample = installed().tasks["ner"].sample
    result = run(
        encoder="bert", train=write("train.conll", "Thanks\tO\n"), dev=sample["dev"], test=sample["test"]
    )
    assert result["score"]["mean"] == 0
