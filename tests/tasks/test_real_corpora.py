"""The counts are those that the corpora's makers and copiers published."""

import gzip
import shutil

import pytest

import quase_harness
from quase_harness.data import Example
from quase_harness.registry import installed


@pytest.mark.parametrize(
    ("task", "name", "items", "tokens", "annotations", "others"),
    [
        ("ner", "wnut17/wnut17train.conll", 3394, 62_730, 1975, {"creative-work": 140}),
        ("ner", "wnut17/emerging.dev.conll", 1009, 15_733, 836, {}),
        ("ner", "wnut17/emerging.test.annotated", 1287, 23_394, 1079, {}),
        ("ner", "sec-fin/FIN5.txt", 1164, 41_010, 1168, {"documents": 5}),
        ("ner", "sec-fin/FIN3.txt", 303, 13_246, 318, {"documents": 3}),
        ("ner", "uner-ewt/en_ewt-ud-dev.iob2", 2001, 25_149, 966, {"documents": 318}),
        ("ner", "uner-ewt/en_ewt-ud-test.iob2", 2077, 25_097, 1088, {}),
        ("srl", "propbank-ewt/train.gold_conll.gz", 12_543, 204_586, 81_396, {"documents": 540}),
        ("srl", "propbank-ewt/dev.gold_conll.gz", 1974, 24_969, 9580, {"predicates": 4977}),
        ("srl", "propbank-ewt/test.gold_conll.gz", 2062, 25_009, 9329, {}),
        (
            "sdp",
            "ud-ewt/en_ewt-ud-train.conllu",
            12_544,
            204_577,
            215_933 - 141,
            {"edges in the file": 215_933},
        ),
        ("sdp", "ud-ewt/en_ewt-ud-dev.conllu", 2001, 25_147, 26_390 - 11, {"multiword tokens": 359}),
        (
            "sdp",
            "ud-ewt/en_ewt-ud-test.conllu",
            2077,
            25_094,
            26_237 - 4,
            {"empty nodes": 2, "documents": 316},
        ),
        ("sdp", "sdp-sample/dm.wsj.sdp", 89, 1968, 1478 + 88, {"top": 88}),
        ("re", "semeval2010/TRAIN_FILE.TXT", 8000, None, 8000, {"Other": 1410}),
        ("re", "semeval2010/TEST_FILE_FULL.TXT", 2717, None, 2717, {"Other": 454}),
        ("coref", "ontogum/train.gold_conll.gz", 177, 177_410, 23_320, {"clusters": 5311, "singleton": 7}),
        ("coref", "ontogum/test.gold_conll.gz", 30, 28_397, 3581, {"sentences": 1464}),
        ("coref", "ontogum/conllu", 30, 28_119, 3818, {"sentences": 1575, "clusters": 857}),
        ("coref", "ontogum/conll", 237, 177_410 + 28_119 + 28_397, 23_320 + 3818 + 3581, {}),
        ("coref", "litbank/conll", 100, 210_532, 29_103, {"singleton": 5763, "sentences": 8562}),
        ("coref", "litbank/litbank_tenfold_splits/0/dev.ids", 10, 20_438, 3053, {"clusters": 776}),
        ("te", "sick/SICK_train.txt", 4500, None, 4500, {"neutral": 2536}),
        ("te", "sick/SICK_test_annotated.txt", 4927, None, 4927, {"contradiction": 720, "neutral": 2793}),
        ("te", "mnli/mnli_train.tsv", 19_999, None, 19_999, {"entailment": 6709}),
        ("te", "mnli/mnli_val.tsv", 4998, None, 4998, {"neutral": 1551}),
        ("te", "nli-new-protocols/train.tsv", 8500, None, 8500, {"neutral": 2854}),
        ("mrc", "squad/dev-v1.1.json", 10_570, None, 10_570, {"documents": 48, "answers": 34_726}),
        ("mrc", "squad/dev-v2.0.sample.json", 626, None, 626, {"unanswerable": 333}),
        (
            "amr-probe",
            "amr-bio/alignment-release-training-bio.head.txt",
            610,
            21_578,
            7020,
            {"nodes": 13_210},
        ),
        ("amr-probe", "amr-bio/alignment-release-dev-bio.txt", 500, 17_169, 5572, {"aligned nodes": 6553}),
        ("amr-probe", "amr-bio/alignment-release-test-bio.txt", 500, 16_995, 5247, {"edges": 10_754}),
    ],
)
def test_the_real_files_have_their_published_counts(data, task, name, items, tokens, annotations, others):
    found = quase_harness.inspect(data / name, task=task, data_dir=data)
    assert (found["items"], found["annotations"], found["skipped"]) == (items, annotations, {})
    assert tokens in (None, found["tokens"])
    assert {key: (found | found["counts"] | found["labels"])[key] for key in others} == others


def examples(task, path):
    return [each for each in installed().tasks[task].read(path) if isinstance(each, Example)]


def test_the_layouts_of_mnli_give_the_same_pairs(data):
    true, *others = (
        examples("te", data / f"nli-new-protocols/val.{suffix}") for suffix in ("jsonl", "tsv", "txt")
    )
    assert len(true) == 1268
    assert others == [true, true]
    for path in data.glob("mnli/format-samples/*/*"):
        if "test" not in path.name:
            assert {each.target for each in examples("te", path)} <= {
                "entailment",
                "neutral",
                "contradiction",
            }


def test_the_join_of_propbank_and_ud_gives_the_converted_documents(data, tmp_path):
    source, parts = data / "propbank-ewt/source-sample", tmp_path / "propbank-ewt/parts"
    shutil.copytree(source / "gold_skel", parts / "gold_skel")
    words = "".join(path.read_text() for path in sorted(source.glob("ud-r2.2/*/*")))
    for split in ("train", "dev", "test"):
        (parts / f"en_ewt-ud-{split}.conllu").write_text(words)
    quase_harness.fetch_data("propbank-ewt", data_dir=tmp_path)

    def documents(path):
        return gzip.decompress(path.read_bytes()).decode().split("#end document\n")[:-1]

    made = documents(tmp_path / "propbank-ewt/dev.gold_conll.gz")
    whole = [
        each for split in ("train", "dev") for each in documents(data / f"propbank-ewt/{split}.gold_conll.gz")
    ]
    assert len(made) == 9
    assert set(made) <= set(whole)


def test_ontogums_documents_are_gathered_by_split(data, tmp_path):
    make = installed().tasks["coref"].corpora["ontogum"].files["dev"].make
    (tmp_path / "dev.conll").write_text("".join(make(lambda file: data / file.path)))
    made, converted = (
        examples("coref", path) for path in (tmp_path / "dev.conll", data / "ontogum/dev.gold_conll.gz")
    )
    assert made == converted
