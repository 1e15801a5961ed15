"""transformers' Trainer, with the harness's batch size, on text that is tokenised ahead of time."""

from random import Random
from tempfile import TemporaryDirectory

import transformers
from torch.utils.data import SequentialSampler

from quase_harness.runtime import Runtime
from quase_harness.timing.measuring import timed


class InOrder(transformers.Trainer):
    """`group_by_length` would hardly group so few items. They come sorted, which is better still."""

    def _get_train_sampler(self, *_):
        return SequentialSampler(self.train_dataset)


def trainer(backbone, items, batch, *, tuned):
    """An item is two texts and a label's number or an answer's characters."""
    tokenizer, runtime = transformers.AutoTokenizer.from_pretrained(backbone), Runtime.choose()
    rows = []
    for first, second, target in items if tuned else Random(0).sample(items, 2 * batch):
        row = tokenizer(first, second, truncation=True)
        if isinstance(target, int):
            rows.append({**row, "label": target})
        else:
            start, end = (row.char_to_token(at, sequence_index=1) for at in (target[0], target[1] - 1))
            rows.append({**row, "start_positions": start, "end_positions": end})
    if "label" in rows[0]:
        model = transformers.AutoModelForSequenceClassification.from_pretrained(backbone, num_labels=3)
    else:
        model = transformers.AutoModelForQuestionAnswering.from_pretrained(backbone)
    with TemporaryDirectory() as folder:
        arguments = transformers.TrainingArguments(
            folder,
            num_train_epochs=1,
            per_device_train_batch_size=batch,
            bf16=tuned and runtime.precision == "bf16",
            use_cpu=runtime.kind == "cpu",
            save_strategy="no",
            disable_tqdm=True,
        )
        loop = (InOrder if tuned else transformers.Trainer)(
            model, arguments, train_dataset=rows, processing_class=tokenizer
        )
    return timed(len(rows), loop.train)
