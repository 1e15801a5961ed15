"""Tiny, randomly initialised backbones with real tokenizers, made without a download."""

import string

import torch
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

from sample_world.world import documents

SENTENCES = [" ".join(each.words) for document in documents("train") for each in document.sentences]
SIZES = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 64}
LIMIT = 512

FAMILIES = {
    "bert": {},
    "distilbert": {"hidden_dim": 64},
    "roberta": {"type_vocab_size": 1, "max_position_embeddings": LIMIT + 2},
    "modernbert": {
        "local_attention": 8,
        # Like the real ones it ends in a global layer, or s-QuASE's copy would not reach the question.
        "layer_types": ["full_attention", "sliding_attention", "full_attention"],
        "max_position_embeddings": LIMIT,
        "cls_token_id": 0,
        "sep_token_id": 2,
    },
    "electra": {"embedding_size": 16},
    # These go through their own forward pass, with padding.
    "mpnet": {"max_position_embeddings": LIMIT + 2},
    "albert": {"embedding_size": 16},
}


def word_pieces():
    letters = string.ascii_lowercase + string.digits
    words = sorted({word for sentence in SENTENCES for word in sentence.lower().split()} | {"who", "what"})
    pieces = [
        "[CLS]",
        "[PAD]",
        "[SEP]",
        "[UNK]",
        *letters,
        *string.punctuation,
        *(f"##{each}" for each in letters),
    ]
    vocabulary = {piece: index for index, piece in enumerate(dict.fromkeys(pieces + words))}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = (
        normalizers.BertNormalizer(),
        pre_tokenizers.BertPreTokenizer(),
    )
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, cls_token="[CLS]", pad_token="[PAD]", sep_token="[SEP]", unk_token="[UNK]"
    )


def byte_pairs():
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer, tokenizer.decoder = (
        pre_tokenizers.ByteLevel(add_prefix_space=False),
        decoders.ByteLevel(),
    )
    specials, alphabet = ["<s>", "<pad>", "</s>", "<unk>"], pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=500, special_tokens=specials, initial_alphabet=alphabet, show_progress=False
    )
    tokenizer.train_from_iterator(SENTENCES, trainer)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0), add_prefix_space=False)
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, cls_token="<s>", pad_token="<pad>", sep_token="</s>", unk_token="<unk>"
    )


def save_backbone(family, folder, seed=0, **changes):
    tokenizer = byte_pairs() if family in ("roberta", "modernbert") else word_pieces()
    ids = {"vocab_size": len(tokenizer), "bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
    config = AutoConfig.for_model(
        family, initializer_range=0.1, **ids, **SIZES, **FAMILIES[family], **changes
    )
    torch.manual_seed(seed)
    AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
