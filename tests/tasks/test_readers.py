import gzip

import pytest

import quase_harness
from quase_harness.data import Skipped
from quase_harness.errors import FileError
from quase_harness.registry import installed

PAIRS = "premise\thypothesis\tlabel\n"


@pytest.fixture
def read(write):
    return lambda task, text, name="file.txt": list(installed().tasks[task].read(write(name, text)))


def roles(*cells, frameset="01"):
    return "".join(
        f"doc 0 {n} w{n} X * - {frameset if n == 0 else '-'} - - * {cell} -\n" for n, cell in enumerate(cells)
    )


def test_document_markers_are_no_words(read):
    examples = read("ner", "-DOCSTART- -X- O O\n\nAna NNP I-NP I-PER\n-DOCSTART- -X- O O\nleft VBD I-VP O")
    assert [(each.texts, each.document) for each in examples] == [([["Ana"]], "1"), ([["left"]], "2")]


@pytest.mark.parametrize("separator", ["\t", " "])
def test_hashtags_are_words_and_comments_are_not(read, separator):
    (example,) = read(
        "ner", "# sent_id = 1\n# text = #oslo is #\n" + "#oslo|B-LOC\nis|O\n#|O\n".replace("|", separator)
    )
    assert (example.texts, example.target) == ([["#oslo", "is", "#"]], ["B-LOC", "O", "O"])


@pytest.mark.parametrize(
    "tags",
    [
        "I-PER I-PER B-PER O I-LOC",
        "B-PER I-PER B-PER O B-LOC",
        "B-PER E-PER S-PER O S-LOC",
        "B-PER L-PER U-PER O U-LOC",
    ],
)
def test_every_tag_scheme_gives_the_same_entities(read, tags):
    (example,) = read("ner", "".join(f"w {tag}\n" for tag in tags.split()))
    assert example.target == ["B-PER", "I-PER", "B-PER", "O", "B-LOC"]


def test_a_frame_has_its_predicate_and_its_spans(read):
    (example,) = read("srl", roles("(V*)", "(ARG1*", "*)", "*", "(C-ARG1*)"))
    assert (example.given, example.target) == ([0], [[(0, 1, "V"), (1, 3, "ARG1"), (4, 5, "C-ARG1")]])


def test_unlabelled_pairs_are_counted_and_labels_go_by_name(read):
    records = read("te", PAIRS + 'a\tb\tNeutral\n"a\tb\tNEUTRAL\na\tb\t-\na\tb\tentailment\n')
    assert [getattr(each, "target", Skipped) for each in records] == [
        "neutral",
        "neutral",
        Skipped,
        "entailment",
    ]
    assert records[1].texts[0] == '"a'


def test_a_spreadsheets_quotes_are_not_text(read):
    (example,) = read("te", PAIRS + '"Yes, ""Ana"" left"\t"Ana" or "Mia"\t"Neutral."\n')
    assert (example.texts, example.target) == (['Yes, "Ana" left', '"Ana" or "Mia"'], "neutral")


@pytest.mark.parametrize("task", ["ner", "srl", "te"])
def test_files_as_people_save_them_read_the_same(read, task):
    text = installed().tasks[task].sample["dev"].read_text()
    clean = read(task, text)
    assert read(task, "\ufeff" + text.replace("\n", "\r\n")) == clean
    assert read(task, "\n" + text.replace("\n", " \t\n").rstrip()) == clean
    assert read(task, gzip.compress(text.encode()), "file.txt.gz") == clean


@pytest.mark.parametrize(
    ("task", "text", "message"),
    [
        ("ner", "Ana\tB-PER\nleft\n", "line 2: expected a word and its tag"),
        ("ner", "Ana\tB-PER\nleft\tVERB\n", "line 2: the last column must be a tag"),
        ("ner", "Ana B-PER\nNew York B-LOC\n", "line 2: this line has 3 columns"),
        ("ner", "Ana\tO\n".encode("utf-16"), "line 1: this is not UTF-8"),
        ("ner", "\n\n", "found nothing to use"),
        ("srl", "Ana B-ARG0\n", "line 1: expected at least 12"),
        ("srl", roles("(V*)", "(ARG1*", "*"), "line 2: ARG1 opens in column 12 and is never closed"),
        ("srl", roles("(V*)", "*)"), "line 2: column 12 closes a role that was never opened"),
        ("srl", roles("(V*", "(ARG1*)"), "line 2: ARG1 opens in column 12 before V is closed"),
        ("srl", roles("(V*)", frameset="-"), "line 1: this sentence has 0 words with a frameset and 1 role"),
        ("srl", roles("(V*)") * 2, "line 2: expected word number 1"),
        ("te", "a,b,c\n", "line 1: expected a tab-separated header"),
        ("te", PAIRS + "a\tb\n", "line 2: expected 3 tab-separated columns"),
        ("te", PAIRS + "a\t\tneutral\n", "line 2: the column hypothesis is empty"),
        ("te", PAIRS + "a\tb\t1\n", "line 2: the label 1 is a number"),
    ],
)
def test_a_bad_file_is_named_with_its_line_and_cause(write, task, text, message):
    with pytest.raises(FileError, match=f"bad.txt.*{message}"):
        quase_harness.inspect(write("bad.txt", text), task=task)


def test_a_gzip_file_cut_short_is_refused(read):
    with pytest.raises(FileError, match="ended before"):
        read("ner", gzip.compress(b"Ana\tO\n" * 100)[:-10], "file.gz")


@pytest.mark.parametrize(
    ("task", "name", "counts"),
    [
        ("ner", "wnut17/wnut17train.conll", {"items": 3394, "tokens": 62_730, "annotations": 1975}),
        ("ner", "wnut17/emerging.dev.conll", {"items": 1009, "tokens": 15_733, "annotations": 836}),
        ("ner", "wnut17/emerging.test.annotated", {"items": 1287, "tokens": 23_394, "annotations": 1079}),
        ("ner", "sec-fin/FIN5.txt", {"documents": 5, "items": 1164, "tokens": 41_010, "annotations": 1168}),
        (
            "ner",
            "uner-ewt/en_ewt-ud-dev.iob2",
            {"documents": 318, "items": 2001, "tokens": 25_149, "annotations": 966},
        ),
        (
            "srl",
            "propbank-ewt/train.gold_conll.gz",
            {"documents": 540, "items": 12_543, "annotations": 81_396},
        ),
        ("srl", "propbank-ewt/test.gold_conll.gz", {"items": 2062, "tokens": 25_009, "annotations": 9329}),
        (
            "te",
            "sick/SICK_test_annotated.txt",
            {"labels": {"contradiction": 720, "entailment": 1414, "neutral": 2793}},
        ),
    ],
)
def test_the_real_files_have_their_published_counts(data, task, name, counts):
    found = quase_harness.inspect(data / name, task=task)
    assert {key: found[key] for key in counts} == counts
