"""Real text for the benchmarks, and a BERT-base that needs no download."""

import os
from dataclasses import replace
from pathlib import Path
from random import Random

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from quase_harness.data import joined
from quase_harness.files import DataFolder
from quase_harness.registry import installed
from quase_harness.tally import Tally

DATA = Path(os.environ.get("HARNESS_DATA", "")).resolve()
SCALE = 10 if torch.cuda.is_available() else 1
"""How many times the CPU's work a pass holds."""

STAND_INS = {"te": "mnli/mnli_train.tsv", "mrc": "squad/train-v1.1.first44.json.gz"}
_QUESTIONS_PER_SENTENCE = 13  # the average of QAMR's training split


def qamr():
    files = [DATA / "qamr" / name for name in ("filtered/test.tsv", "wiki-sentences.tsv")]
    rng = Random(0)
    return [
        replace(each, questions=rng.sample(each.questions, _QUESTIONS_PER_SENTENCE))
        for each in Tally(installed().sources["qamr"], files)
        if len(each.questions) >= _QUESTIONS_PER_SENTENCE
    ]


def squad():
    """The paragraphs that fit one row, since the peers have no windows."""
    contexts = Tally(installed().sources["squad"], [DATA / STAND_INS["mrc"]])
    return [each for each in contexts if len(each.text) < 1200]


def training_file(task):
    corpus = installed().tasks[task].choose_corpus()[1]
    if task in STAND_INS:
        return DATA / STAND_INS[task]
    return DataFolder(download=False).locate(corpus.files_of("train")[0], corpus, "--train")


def examples(task):
    return list(Tally(installed().tasks[task], [training_file(task)]))


def pairs_of(contexts):
    """Question, context, and the answer's characters."""
    return [(each.text, context.text, each.answers[0]) for context in contexts for each in context.questions]


def spread(items, key, count, size=1):
    """`count` runs of `size` items, evenly over the order of `key`.

    They stand for an epoch over the whole corpus, with batches as well grouped as they would be there.
    """
    ordered = sorted(items, key=key)
    starts = (int((number + 0.5) / count * (len(ordered) - size)) for number in range(count))
    return [item for start in starts for item in ordered[start : start + size]]


def save_random_bert(folder):
    texts = [text for pair in pairs_of([*qamr(), *squad()]) for text in pair[:2]]
    texts += [joined(text) for task in ("sdp", "ner", "te") for each in examples(task) for text in each.texts]
    specials = {f"{name.lower()}_token": f"[{name}]" for name in ("PAD", "UNK", "CLS", "SEP")}
    tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    trainer = trainers.WordPieceTrainer(special_tokens=list(specials.values()), show_progress=False)
    tokenizer.train_from_iterator(texts, trainer)
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, model_max_length=512, **specials).save_pretrained(
        folder
    )
    BertModel(BertConfig()).save_pretrained(folder)
    return str(folder)
