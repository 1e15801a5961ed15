"""s-QuASE Model V as a careful user would train it with plain transformers.

bf16 where the harness uses it, fused AdamW, batches grouped by length and padded to their longest,
tokenised ahead of time. There is a row for each QA pair.
"""

import torch
from torch import nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer, BertConfig, BertModel


def blocks(config, count, attention):
    sizes = {key: getattr(config, key) for key in ("hidden_size", "num_attention_heads", "intermediate_size")}
    return BertModel(
        BertConfig(vocab_size=1, num_hidden_layers=count, attn_implementation=attention, **sizes)
    ).encoder


def run(encoder, states, mask):
    bias = torch.zeros_like(mask, dtype=states.dtype).masked_fill(~mask, -1e4)[:, None, None]
    return encoder(states, attention_mask=bias).last_hidden_state


class ModelV(nn.Module):
    def __init__(self, backbone, attention):
        super().__init__()
        self.bert = AutoModel.from_pretrained(
            backbone, attn_implementation=attention, add_pooling_layer=False
        )
        config, width = self.bert.config, self.bert.config.hidden_size
        self.sentence, self.question, self.interaction = (
            blocks(config, count, attention) for count in (2, 2, 1)
        )
        self.u, self.v, self.w = (nn.Parameter(0.02 * torch.randn(width)) for _ in range(3))
        self.project = nn.Sequential(
            nn.Linear(4 * width, width), nn.Tanh(), nn.LayerNorm(width), nn.Dropout(0.2)
        )
        self.segments = nn.Parameter(0.02 * torch.randn(2, width))
        self.join = nn.Sequential(nn.LayerNorm(width), nn.Dropout(0.1))
        self.output = nn.Linear(width, 2)

    def forward(self, sentences, questions, answers):
        s, q = (self.bert(**batch).last_hidden_state for batch in (sentences, questions))
        s_mask, q_mask = (batch["attention_mask"].bool() for batch in (sentences, questions))
        a = ((q * self.w + self.v) @ s.mT + (q @ self.u)[..., None]).masked_fill(~s_mask[:, None], -1e4)
        c = a.softmax(-1) @ s
        g = a.amax(-1).masked_fill(~q_mask, -1e4).softmax(-1)[:, None] @ q
        h_q = run(self.question, self.project(torch.cat([q, c, q * c, q * g], dim=-1)), q_mask)
        h_s = run(self.sentence, s, s_mask)
        both = self.join(torch.cat([h_q + self.segments[0], h_s + self.segments[1]], dim=1))
        z = run(self.interaction, both, torch.cat([q_mask, s_mask], dim=1))[:, q.shape[1] :]
        return functional.cross_entropy(self.output(z).float().masked_fill(~s_mask[..., None], -1e4), answers)


class PlainLoop:
    def __init__(self, backbone, contexts, runtime, *, attention, batch_pairs, steps):
        self.runtime = runtime
        self.model = ModelV(backbone, attention).to(runtime.device).train()
        self.optimiser = torch.optim.AdamW(self.model.parameters(), lr=1e-5, weight_decay=0, fused=True)
        tokenizer = AutoTokenizer.from_pretrained(backbone)
        pairs = [(context.text, question) for context in contexts for question in context.questions]
        # The whole corpus is sorted, by sentence length in steps of four and then by question length,
        # which leaves little padding on either side. The timed batches are spread evenly over that order.
        pairs.sort(
            key=lambda pair: (len(tokenizer.tokenize(pair[0])) // 4, len(tokenizer.tokenize(pair[1].text)))
        )
        starts = (int((step + 0.5) / steps * (len(pairs) - batch_pairs)) for step in range(steps))
        self.batches = [self.collate(tokenizer, pairs[start : start + batch_pairs]) for start in starts]

    def collate(self, tokenizer, pairs):
        options = {"padding": True, "truncation": True, "return_tensors": "pt"}
        sentences = tokenizer([text for text, _ in pairs], max_length=128, **options)
        questions = tokenizer([question.text for _, question in pairs], max_length=24, **options)
        spans = (question.answers[0] for _, question in pairs)
        answers = [
            [sentences.char_to_token(row, at) for at in (start, end - 1)]
            for row, (start, end) in enumerate(spans)
        ]
        return [each.to(self.runtime.device) for each in (sentences, questions, torch.tensor(answers))]

    def __call__(self):
        """Train on the timed batches, and return the number of pairs."""
        for batch in self.batches:
            with self.runtime.autocast():
                loss = self.model(*batch)
            loss.backward()
            nn.utils.clip_grad_norm_(self.model.parameters(), 1.0, foreach=True)
            self.optimiser.step()
            self.optimiser.zero_grad()
        assert loss.isfinite()  # also waits for a GPU
        return sum(len(answers) for _, _, answers in self.batches)
