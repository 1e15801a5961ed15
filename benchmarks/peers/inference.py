"""Word vectors and entities. A `tuned` peer has bf16 weights and sorted batches."""

from random import Random

import torch
import transformers

from quase_harness.runtime import Runtime
from quase_harness.timing.measuring import timed

BATCH = 32


def _prepared(sentences, tuned):
    """The sentences come sorted."""
    runtime = Runtime.choose()
    ordered = sentences if tuned else Random(0).sample(sentences, len(sentences))
    return ordered, runtime.device, runtime.dtype if tuned else torch.float32


def word_features(backbone, sentences, *, tuned):
    sentences, device, dtype = _prepared(sentences, tuned)
    tokenizer = transformers.AutoTokenizer.from_pretrained(backbone)
    model = transformers.AutoModel.from_pretrained(backbone, dtype=dtype, add_pooling_layer=False).to(device)

    @torch.inference_mode()
    def encode(batch):
        inputs = tokenizer(batch, is_split_into_words=True, padding=True, return_tensors="pt")
        layers = model(**inputs.to(device), output_hidden_states=True).hidden_states[1:]
        mixed = torch.stack(layers[len(layers) // 3 :]).mean(0)
        for row in range(len(batch)):
            words = inputs.word_ids(row)
            yield mixed[row, [at for at, word in enumerate(words) if word not in (None, words[at - 1])]]

    def corpus():
        return [list(encode(sentences[at : at + BATCH])) for at in range(0, len(sentences), BATCH)]

    return timed(sum(map(len, sentences)), corpus)


def entities(backbone, sentences, *, tuned):
    sentences, device, dtype = _prepared(sentences, tuned)
    labels = {"id2label": dict(enumerate(["O", "B-name", "I-name"]))}
    model = transformers.AutoModelForTokenClassification.from_pretrained(backbone, dtype=dtype, **labels)
    model.classifier.bias.data[0] = 10  # like a trained model, it finds few entities to assemble
    pipeline = transformers.pipeline(
        "token-classification",
        model=model,
        tokenizer=transformers.AutoTokenizer.from_pretrained(backbone),
        device=device,
        aggregation_strategy="first",
    )
    texts = [" ".join(words) for words in sentences]
    return timed(sum(map(len, sentences)), lambda: pipeline(texts, batch_size=BATCH))
