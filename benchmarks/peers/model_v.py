"""s-QuASE Model V: bf16, fused AdamW, and a row for each QA pair, tokenised ahead of time."""

import torch
from torch import nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer, BertConfig, BertModel

from quase_harness.runtime import Runtime
from quase_harness.timing.measuring import timed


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


def loop(backbone, pairs, batch, *, attention="eager", frozen=False, as_published=False):
    """The pairs come grouped by length, and a batch is padded to its longest.

    The authors' recipe is in fp32, and pads every sentence to 64 pieces and every question to 24.
    """
    runtime = Runtime.choose(precision="fp32" if as_published else "auto")
    model = ModelV(backbone, attention).to(runtime.device).train()
    if frozen:
        model.bert.requires_grad_(False).eval()
    trained = [each for each in model.parameters() if each.requires_grad]
    optimiser = torch.optim.AdamW(trained, lr=1e-5, weight_decay=0, fused=True)
    tokenizer = AutoTokenizer.from_pretrained(backbone)

    def collate(some):
        questions, texts, spans = zip(*some, strict=True)
        options = {
            "padding": "max_length" if as_published else True,
            "truncation": True,
            "return_tensors": "pt",
        }
        sentences = tokenizer(texts, max_length=64 if as_published else 384, **options)
        answers = [
            [sentences.char_to_token(row, at) or 0 for at in (start, end - 1)]
            for row, (start, end) in enumerate(spans)
        ]
        parts = (sentences, tokenizer(questions, max_length=24, **options), torch.tensor(answers))
        return [each.to(runtime.device) for each in parts]

    batches = [collate(pairs[at : at + batch]) for at in range(0, len(pairs), batch)]

    def train():
        for each in batches:
            with runtime.autocast():
                loss = model(*each)
            loss.backward()
            nn.utils.clip_grad_norm_(trained, 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
        assert loss.isfinite()

    return timed(len(pairs), train)
