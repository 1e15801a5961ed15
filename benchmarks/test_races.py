"""Each kind of work on BERT-base beside its peers."""

import json
from functools import partial
from statistics import median

import pytest
from transformers import AutoTokenizer

import ours
import workloads
from peers import inference, model_v
from peers.trainer import trainer
from quase_harness.data import Context, Question
from quase_harness.registry import installed
from racing import HARNESS
from workloads import SCALE, pairs_of, spread

pytestmark = pytest.mark.gpu

BOTH = {"defaults": False, "tuned": True}


@pytest.fixture(scope="module")
def pieces(backbone):
    tokenizer = AutoTokenizer.from_pretrained(backbone)
    return lambda *texts: sum(len(tokenizer.tokenize(text)) for text in texts)


@pytest.fixture
def model_v_race(backbone, pieces):
    def contestants(contexts, count, batch, steps, changes, **options):
        chosen = spread(contexts, lambda each: pieces(each.text), count * SCALE)
        # By the context's length in steps of four and then by the question's, which leaves little padding.
        pairs = spread(
            pairs_of(contexts), lambda pair: (pieces(pair[1]) // 4, pieces(pair[0])), steps * SCALE, batch
        )
        peer = partial(model_v.loop, backbone, pairs, batch, **options)
        return {
            HARNESS: partial(ours.pretraining, backbone, "s-quase", chosen, changes),
            **{attention: partial(peer, attention=attention) for attention in ("sdpa", "eager")},
        }

    return contestants


@pytest.fixture(scope="module")
def epochs():
    """Each kind's standings."""
    return {}


def test_model_v(race, model_v_race, backbone, epochs):
    contexts = workloads.qamr()
    as_published = partial(model_v.loop, backbone, pairs_of(contexts)[: 72 * SCALE], 72, as_published=True)
    contestants = {**model_v_race(contexts, 30, 72, 3, {}), "paper": as_published}
    epochs["tuned"] = race("Model V", "pairs", contestants, ["paper"])


def test_model_v_frozen(race, model_v_race, epochs, report):
    changes = {"epochs": 12, "backbone_epochs": 0}  # the one reading of each text is charged to 12, not to 60
    frozen = race("Model V, frozen", "pairs", model_v_race(workloads.qamr(), 10, 72, 3, changes, frozen=True))
    if tuned := epochs.get("tuned"):
        harness, *peers = (4 / median(tuned[who].rates) + 60 / median(frozen[who].rates) for who in frozen)
        report(f"64 epochs: the harness is {min(peers) / harness:.2f} times as fast as the better peer")


def test_model_v_on_paragraphs(race, model_v_race):
    changes = {**installed().encoders["s-quase"].for_paragraphs("paper"), "epochs": 1}
    race("Model V on SQuAD", "pairs", model_v_race(workloads.squad(), 16, changes["batch_pairs"], 4, changes))


def trainers(backbone, items, batch):
    return {name: partial(trainer, backbone, items, batch, tuned=tuned) for name, tuned in BOTH.items()}


def test_p_quase(race, backbone, pieces):
    contexts = workloads.qamr()
    pairs = spread(pairs_of(contexts), lambda pair: pieces(*pair[:2]), 4 * SCALE, 32)
    chosen = [Context(text, [Question(question, [answer])]) for question, text, answer in pairs]
    harness = partial(ours.pretraining, backbone, "p-quase", chosen, {})
    race("p-QuASE", "pairs", {HARNESS: harness, **trainers(backbone, pairs, 32)}, ["defaults"])


def test_entailment(race, backbone, pieces, tmp_path):
    chosen = spread(workloads.examples("te"), lambda each: pieces(*each.texts), 6 * SCALE, 22)
    labels = sorted({each.target for each in chosen})
    items = [(*each.texts, labels.index(each.target)) for each in chosen]
    fine_tuning(race, backbone, tmp_path, "te", map(installed().tasks["te"].record, chosen), items, 22)


def test_reading_comprehension(race, backbone, pieces, tmp_path):
    items = spread(pairs_of(workloads.squad()), lambda pair: pieces(*pair[:2]), 3 * SCALE, 16)
    records = (
        {"question": question, "context": text, "answer": text[start:end], "answer_start": start}
        for question, text, (start, end) in items
    )
    fine_tuning(race, backbone, tmp_path, "mrc", records, items, 16)


def fine_tuning(race, backbone, folder, task, records, items, batch):
    """`batch` is as many items as the task's `batch_words` hold on average."""
    (file := folder / "train.jsonl").write_text("\n".join(map(json.dumps, records)))
    harness = partial(ours.fine_tuning, backbone, task, file)
    race(f"Fine-tuning {task}", "items", {HARNESS: harness, **trainers(backbone, items, batch)}, ["defaults"])


@pytest.mark.parametrize(("work", "task"), [("word_features", "sdp"), ("entities", "ner")])
def test_inference(race, backbone, pieces, work, task):
    texts = [list(each.texts[0]) for each in workloads.examples(task)]
    sentences = spread(texts, lambda words: pieces(" ".join(words)), 8 * SCALE, inference.BATCH)
    peers = {
        name: partial(getattr(inference, work), backbone, sentences, tuned=each)
        for name, each in BOTH.items()
    }
    race(work, "words", {HARNESS: partial(getattr(ours, work), backbone, sentences), **peers}, ["defaults"])
