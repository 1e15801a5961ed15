import gzip
import json

import datasets
import pytest

import quase_harness
from quase_harness.data import Example, Skipped
from quase_harness.errors import FileError
from quase_harness.registry import installed

PAIRS = "premise\thypothesis\tlabel\n"


@pytest.fixture
def read(write):
    def read(task, text, name="file.txt"):
        records = installed().tasks[task].read(write(name, text))
        return [each for each in records if isinstance(each, Example | Skipped)]

    return read


def roles(*cells, frameset="01"):
    return "".join(
        f"doc 0 {n} w{n} X * - {frameset if n == 0 else '-'} - - * {cell} -\n" for n, cell in enumerate(cells)
    )


def conllu(word, deps, number=1, misc="_"):
    return f"{number}\t{word}\t_\t_\t_\t_\t_\t_\t{deps}\t{misc}\n"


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


def test_conll_2005_has_its_lemmas_before_its_roles(read):
    text = "Mia NNP (S* - (A0*) *\nleft VBD * leave (V*) *\n-LRB- X *) sing * (V*)\n\nHi UH (S*) -\n"
    first, second = read("srl", text)
    assert (first.texts, first.given) == ([["Mia", "left", "("]], [1, 2])
    assert (first.target, second.target) == ([[(0, 1, "A0"), (1, 2, "V")], [(2, 3, "V")]], [])


def test_reading_and_writing_a_graph_adds_no_edge(read):
    rows = [("a", "_"), ("b", "4:nmod:near|3.1:obj"), ("c", "_"), ("d", "0:root"), ("e", "2:x|4:y")]
    text = conllu("ab", "_", "1-2") + "".join(conllu(*row, number) for number, row in enumerate(rows, 1))
    (example,) = read("sdp", text)
    assert example.target == [(-1, 3, "root"), (1, 4, "x"), (3, 1, "nmod:near"), (3, 4, "y")]
    assert read("sdp", installed().tasks["sdp"].write(example, 1)) == [example]


@pytest.mark.parametrize("frame", ["", "\t_"])
def test_an_sdp_column_belongs_to_the_kth_predicate(read, frame):
    text = f"#SDP 2015\n#22000001\n1\tMia\t_\tX\t-\t-{frame}\t_and_c\n2\tleft\t_\tX\t+\t+{frame}\t_\n"
    (example,) = read("sdp", text)
    assert (example.target, example.split) == ([(-1, 1, "top"), (1, 0, "_and_c")], "dev")


def test_a_mark_that_touches_a_word_splits_it_and_comments_are_dropped(read):
    (example,) = read("re", '1\t"The "<e1>old men</e1>" doves<e2>moles</e2>."\nOther\nComment: a hint\n')
    assert example.texts == [["The", '"', "old", "men", '"', "doves", "moles", "."]]
    assert (example.given, example.target) == ([(2, 4), (6, 7)], "Other")


def test_every_form_of_brackets_gives_the_same_clusters(read):
    cells = [("her", "(1|(1)"), ("self", "1)"), ("left", ""), (".", "")]
    forms = [
        "".join(f"d 0 {n} {word} X * {cell or '-'}\n" for n, (word, cell) in enumerate(cells)),
        "".join(f"d\t0\t{n}\t{word}\t_\t{cell}\n" for n, (word, cell) in enumerate(cells)),
        "".join(f"{n}\t{word}\t{cell.replace('|', '') or '_'}\n" for n, (word, cell) in enumerate(cells)),
        "".join(
            conllu(w, "_", n, f"Entity={c.replace('|', '')}" if c else "_")
            for n, (w, c) in enumerate(cells, 1)
        ),
    ]
    for form in forms:
        (example,) = read("coref", f"#begin document (d); part 0\n{form}#end document\n")
        assert (example.target, example.given) == ([[(0, 1), (0, 2)]], [4])


def test_an_inverted_role_is_turned_round_and_an_unaligned_node_has_no_edge(read):
    graph = "(m / man~e.0,1 :ARG0-of (l / leave~e.2 :time (t / then) :polarity -~e.1))"
    (example,) = read("amr-probe", f"# header\n\n# ::tok old man left\n{graph}\n")
    assert (example.target, example.given) == ([":ARG0"], [((2, 3), (0, 2))])


def test_numbered_labels_are_matched_by_name(tmp_path):
    def labels(task, rows, **features):
        dataset = datasets.Dataset.from_list(rows)
        dataset.cast(datasets.Features({**dataset.features, **features})).to_parquet(tmp_path / "a.parquet")
        return quase_harness.inspect(tmp_path / "a.parquet", task=task)

    for names in (["entailment", "neutral"], ["neutral", "entailment"]):
        numbers = [names.index("neutral")] * 2 + [names.index("entailment"), -1]
        rows = [{"premise": "a", "hypothesis": "b", "label": number} for number in numbers]
        found = labels("te", rows, label=datasets.ClassLabel(names=names))
        assert (found["labels"], sum(found["skipped"].values())) == ({"entailment": 1, "neutral": 2}, 1)
    tags = datasets.List(datasets.ClassLabel(names=["O", "B-PER"]))
    assert labels("ner", [{"tokens": ["Mia", "left"], "ner_tags": [1, 0]}], ner_tags=tags)["labels"] == {
        "PER": 1
    }


@pytest.mark.parametrize("name", [task.name for task in installed().tasks if task.name != "mrc"])
def test_what_predict_writes_is_read_back(read, name):
    task = installed().tasks[name]
    examples = read(name, task.sample["dev"].read_text())
    texts = [[json.dumps(task.record(each)) for each in examples]]
    if task.write(examples[0], 1):
        texts.append([task.write(each, number) for number, each in enumerate(examples, 1)])
    for lines in texts:
        again = read(name, "\n".join(lines))
        assert [(each.texts, each.target, each.given) for each in again] == [
            (each.texts, each.target, each.given) for each in examples
        ]


@pytest.mark.parametrize("source", [source.name for source in installed().sources])
def test_mrc_reads_every_source(source):
    path = installed().sources[source].sample["train"]
    found = quase_harness.inspect(path, task="mrc", corpus=source)
    assert found["items"] == quase_harness.inspect(path, source=source)["questions"]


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


@pytest.mark.parametrize("task", [task.name for task in installed().tasks])
def test_files_as_people_save_them_read_the_same(read, task):
    text = installed().tasks[task].sample["dev"].read_text()
    clean = read(task, text)
    assert clean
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
        ("srl", "Ana B-ARG0\n", "line 1: expected CoNLL-2012's columns, or CoNLL-2005's"),
        ("srl", "d 0 0 [WORD] X * - - - - * -\n", "line 1: this is a skeleton"),
        ("sdp", conllu("Mia", "9:nsubj"), "line 1: '9:nsubj' is not a head"),
        ("sdp", conllu("Mia", "_") * 2, "line 2: expected word number 2"),
        ("sdp", "1 Mia\n", "line 1: expected a word's number and 9 more"),
        ("sdp", "1\tMia\t_\t_\t-\t+\n", "line 1: expected 6 or 7 columns and 1 for"),
        ("re", '1\t"<e1>Mia</e1> left"\nOther\n', "line 1: the text must mark"),
        (
            "re",
            '1\t"<e1>a</e1> <e2>b</e2>"\n2\t"<e1>a</e1> <e2>b</e2>"\n',
            "line 1: .*not followed by its label",
        ),
        ("coref", "d 0 0 Mia X (1)\n", "line 1: expected a line `#begin document`"),
        (
            "coref",
            "#begin document\nd 0 0 Mia X (1\n",
            "line 2: a mention of 1 opens here and is never closed",
        ),
        ("coref", "#begin document\nd 0 0 Mia X 1)\n", "line 2: this closes a mention"),
        ("coref", "#begin document\nd 0 0 Mia X one\n", "line 2: expected brackets"),
        ("coref", '{"sentences": [["Mia"]], "clusters": [[[0, 0]]]}', "line 1: .*its end is exclusive"),
        ("amr-probe", "# ::tok a\n(a / b~e.3)\n", "line 1: the span .* does not lie within 1"),
        ("amr-probe", "# ::tok a\n(a / b :ARG0 (\n", "line 1: this is not a PENMAN graph"),
        ("ner", '{"tokens": ["Mia"], "ner_tags": [1]}', "line 1: tags.0: the label 1 is a number"),
        ("ner", '{"tokens": ["Mia"], "tags": []}', "line 1: there are 1 tokens and 0 tags"),
        (
            "srl",
            '{"tokens": ["a", "b"], "frames": [{"predicate": 1, "arguments": [[0, 2, "A"]]}]}',
            "overlap",
        ),
        ("srl", roles("(V*)", "(ARG1*", "*"), "line 2: ARG1 opens in column 12 and is never closed"),
        ("srl", roles("(V*)", "*)"), "line 2: column 12 closes a role that was never opened"),
        ("srl", roles("(V*", "(ARG1*)"), "line 2: ARG1 opens in column 12 before V is closed"),
        ("srl", roles("(V*)", frameset="-"), "line 1: this sentence has 0 words with a frameset and 1 role"),
        ("srl", roles("(V*)") * 2, "line 2: expected word number 1"),
        ("te", "a,b,c\n", "line 1: the file needs a header"),
        ("te", PAIRS + "a\tb\n", "line 2: expected 3 columns"),
        ("te", PAIRS + "a\t\tneutral\n", "line 2: hypothesis: it is empty"),
        ("te", PAIRS + "a\tb\t1\n", "line 2: the label 1 is a number"),
    ],
)
def test_a_bad_file_is_named_with_its_line_and_cause(write, task, text, message):
    with pytest.raises(FileError, match=f"bad.txt.*{message}"):
        quase_harness.inspect(write("bad.txt", text), task=task)


def test_a_gzip_file_cut_short_is_refused(read):
    with pytest.raises(FileError, match="ended before"):
        read("ner", gzip.compress(b"Ana\tO\n" * 100)[:-10], "file.gz")
