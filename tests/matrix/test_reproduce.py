import json
import math
from pathlib import Path

import pytest

import quase_harness
from quase_harness import UsageError
from quase_harness.experiments.layout import Layout
from quase_harness.experiments.outcome import Claim, Evidence, Measured
from quase_harness.experiments.setups import Changes, differences, request_of
from quase_harness.experiments.sheet import Sheet
from quase_harness.grid.running import Cell, EncoderCell
from quase_harness.plan.planner import Planner
from quase_harness.registry import installed
from quase_harness.store import Store

TABLE = """
title = "Mine"
source = "qamr"
train_size = 30

[for.te]
encoder = "p-quase"

[for.ner]
encoder = "s-quase"
corpus = "conll2003"

[columns]
NER = { task = "ner" }
TE = { task = "te" }
both = { mean = ["NER", "TE"] }

[rows]
plain = { encoder = "bert", published = [50, 60, 55] }
QuASE = { published = { NER = 52.5 } }
gain = { difference = ["QuASE", "plain"] }
reduction = { error_reduction = ["QuASE", "plain"] }

[[claims]]
text = "It helps."
above = [["QuASE", "plain"]]
within = ["NER", "TE"]

[[claims]]
text = "It helps NER more."
above = [["NER", "TE"]]
within = ["gain"]
"""


@pytest.fixture
def small(backbone):
    return {"sample": True, "backbone": backbone(), "qa_pairs": 60, "device": "cpu", "precision": "fp32"}


def by_place(experiment):
    return {(each["row"], each["column"]): each for each in experiment["figures"]}


def test_a_table_has_the_figures_and_intervals_of_its_runs(write, small):
    options = {**small, "seeds": 2, "test_size": 40, "set": {"task.epochs": 3}}
    document = quase_harness.reproduce(write("mine.toml", TABLE), **options)
    figures = by_place(document["experiments"][0])
    run = quase_harness.run(source="qamr", encoder="s-quase", task="ner", train_size=30, **options)

    assert figures["plain", "NER"]["measured"] == pytest.approx(run["baseline"]["mean"])
    assert figures["QuASE", "NER"]["measured"] == pytest.approx(run["score"]["mean"])
    assert figures["gain", "NER"]["margin"] == pytest.approx(run["gain"]["high"] - run["gain"]["mean"])
    assert figures["gain", "TE"]["margin"] > 0
    assert [figures["QuASE", column]["published"] for column in ("NER", "TE")] == [52.5, None]
    assert "(52.5)" in document["text"]
    assert len(quase_harness.report()["cells"]) == 4  # and `run` found its own among them


def test_differences_means_and_error_reductions(write):
    layout = Layout(write("mine.toml", TABLE))
    measured = {
        ("plain", "NER"): Measured(60, 0),
        ("QuASE", "NER"): Measured(70, 3),
        ("plain", "TE"): Measured(90, 0),
        ("QuASE", "TE"): Measured(89, 4),
    }
    outcome = Sheet(layout, measured).outcome()
    figures = {place: each.measured for place, each in outcome.figures.items()}

    assert figures["gain", "both"] == Measured(4.5, 2.5)
    assert figures["reduction", "NER"] == Measured(25, 7.5)
    assert figures["reduction", "both"] == Measured(7.5, math.hypot(7.5, 40) / 2)
    assert [each.verdict for each in outcome.claims] == ["holds in part", "holds"]
    assert outcome.claims[1].evidence[0].difference == Measured(11, 5)

    del measured["QuASE", "TE"]
    outcome = Sheet(layout, measured).outcome()
    assert outcome.figures["gain", "both"].measured is None  # not the mean of what is left
    assert [each.verdict for each in outcome.claims] == ["holds", "not tested"]


@pytest.mark.parametrize(
    ("values", "verdict"),
    [
        ((2, 3), "holds"),
        ((2, 0.5), "holds in part"),
        ((2, -2), "mixed"),
        ((0.5, -2), "fails"),
        ((1,), "unclear"),
    ],
)
def test_verdicts(values, verdict):
    assert Claim("", [Evidence.positive("", Measured(each, 1)) for each in values]).verdict == verdict


@pytest.mark.parametrize("paper", [False, True])
def test_every_built_in_cell_is_a_valid_request(paper, home):
    changes, planner = Changes(paper, None, {"device": "cpu"}), Planner(Store(home), download=False)
    corpora = set()
    for experiment in installed().experiments:
        for options in filter(None, changes.applied(experiment, experiment.cells(paper=paper))):
            (Cell if "task" in options else EncoderCell)(request_of(options), planner).check()
            corpora |= {options.get("corpus"), options.get("source")}
    licensed = {"conll2003", "conll2005", "ontonotes", "dm", "newsqa"}
    assert corpora & licensed == (licensed if paper else set())


def test_the_two_core_setup_fits_every_experiment(data, home):
    setup = Path(__file__).parents[2] / "matrices" / "two-core-setup.toml"
    changes, planner = Changes(False, setup, {"data_dir": data}), Planner(Store(home), download=False)
    for experiment in installed().experiments:
        for options in filter(None, changes.applied(experiment, experiment.cells(paper=False))):
            (Cell if "task" in options else EncoderCell)(request_of(options), planner).check()
            files = [*options.get("source_train", ()), options.get("train", data)]
            assert all(Path(str(each).rpartition("=")[2]).exists() for each in files)


def test_published_means_are_those_of_their_rows():
    """A check on the copying of the paper's figures."""
    checked = 0
    for name in ("quase-table-3", "quase-table-4"):
        layout = installed().experiments[name]._layout
        for row in layout.rows.values():
            for column, line in layout.columns.items():
                if line.mean:
                    mean = sum(map(row.published.get, line.mean)) / len(line.mean)
                    assert row.published[column] == pytest.approx(mean, abs=0.05)
                    checked += 1
    assert checked == 22


def test_a_setup_changes_and_skips_cells_and_that_is_told(write):
    setup = write(
        "setup.toml",
        """
        seeds = 2
        source_train = { qamr = "mine.tsv", squad = "unused.json" }

        [[change]]
        where = { experiment = "quase-table-1", task = ["te", "mrc"], train-size = "10%" }
        train_size = 500

        [[change]]
        where = { task = "re", encoder = "p-quase" }
        skip = true
        """,
    )
    mine, experiment = write("mine.tsv", ""), installed().experiments["quase-table-1"]
    published = experiment.cells(paper=False)
    changed = Changes(False, setup, {"seeds": 1}).applied(experiment, published)

    assert [each and each["train_size"] for each in changed] == [
        "10%",
        "10%",
        500,
        500,
        "10%",
        None,
        500,
        500,
    ]
    assert [each and each.get("source_train") for each in changed[3:5]] == [None, [str(mine)]]
    assert set(differences(published, changed)) == {
        "corpus is propbank-ewt, not conll2005 (srl)",
        "seeds is 1",
        "train_size is 500, not 10% (te, mrc)",
        "source_train is mine.tsv (srl, te, mrc)",
        "1 of its 8 figures are left out",
    }


def test_experiments_on_answers(harness, small):
    names = [
        "quase-table-6",
        "quase-table-8",
        "quase-figure-3",
        "quase-appendix-a2",
        "quase-appendix-c1-sources",
    ]
    done = harness(
        "reproduce", *names, "--sample", "--backbone", small["backbone"], "--qa-pairs", 60, "--json"
    )
    assert done.exit_code == 0, done.stderr
    models, questions, lengths, errors, sources = map(by_place, json.loads(done.stdout)["experiments"])
    options = {**small, "precision": "auto", "recipe": "paper"}
    s_quase = quase_harness.pretrain(source="qamr", encoder="s-quase", **options)
    p_quase = quase_harness.pretrain(source="qamr", encoder="p-quase", also_ask="squad", **options)

    assert models["Model V", "EM"]["measured"] == pytest.approx(s_quase["qa"]["em"])
    assert errors["all", "p-QuASE"]["measured"] == pytest.approx(p_quase["qa"]["f1"])
    assert errors["who", "p-QuASE"]["measured"] != errors["all", "p-QuASE"]["measured"]
    assert sources["QAMR", "asked SQuAD"]["measured"] == pytest.approx(
        p_quase["qa"]["by_source"]["squad"]["f1"]
    )
    assert lengths["QAMR, 1 to 19 words", "pairs a sentence, train"]["measured"] == pytest.approx(
        60 / s_quase["qa_data"]["contexts"]
    )
    assert lengths["QAMR, 40 or more words", "gap"]["measured"] is None
    assert all(each["measured"] for each in questions.values())


def test_experiments_on_qasrl(backbone):
    names = [*(f"qasrl-table-{number}" for number in (5, 6, 9, 11)), "quase-table-9"]
    document = quase_harness.reproduce(*names, sample=True, backbone=backbone(), device="cpu")
    assert len(document["cells"]) == 2  # the two parsers serve them all
    for experiment in document["experiments"]:
        assert not experiment["errors"]
        assert any(each["measured"] and each["published"] for each in experiment["figures"])
    assert document["experiments"][3]["claims"][0]["verdict"] == "holds"


def test_table_4_of_qasrl_finds_the_papers_misprint(data):
    (table,) = quase_harness.reproduce("qasrl-table-4", data_dir=data)["experiments"]
    wrong = [each["what"] for each in table["claims"][0]["evidence"] if each["outcome"] != "agrees"]
    assert wrong == ["Wikipedia train: verbs"]


def test_a_missing_corpus_of_the_paper_is_named(harness, tmp_path):
    done = harness("reproduce", "qasrl-table-4", "--paper", "--data-dir", tmp_path)
    assert done.exit_code == 1
    assert "qasrl-2015/newswire/train.qa is not in the data folder" in done.stdout


def test_a_dry_run_trains_nothing(small, home):
    plan = quase_harness.reproduce("quase-table-5", "quase-table-6", dry_run=True, **small)
    assert plan["counts"] == {"to do": 21}
    assert not (home / "steps" / "encoder").exists()


def test_a_stranger_adds_an_experiment(install, write, harness):
    file = write("theirs.toml", TABLE)
    install(
        "theirs",
        "from pathlib import Path\nfrom quase_harness import hookimpl\n"
        "from quase_harness.experiments.table import TableExperiment\n"
        f"@hookimpl\ndef register_experiments():\n    return [TableExperiment(Path({str(file)!r}))]\n",
    )
    listed = json.loads(harness("reproduce", "--json").stdout)["experiments"]
    assert {"name": "theirs", "package": "theirs", "description": "Mine"} in listed


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[50, 60, 55]", "[50, 60]", "a figure for each of: NER, TE, both"),
        ('["NER", "TE"] }', '["NER", "both"] }', "no earlier column 'both'"),
        ('above = [["QuASE", "plain"]]', 'above = [["QuASE", "plane"]]', "Did you mean 'plain'"),
        ("{ NER = 52.5 }", "{ SRL = 52.5 }", "no column 'SRL'"),
        ("train_size = 30", "train_sise = 30", "Did you mean 'train_size'"),
        ("[columns]", "[colums]", "mine.toml"),
        ('encoder = "p-quase"', "", "encoder"),
    ],
)
def test_mistakes_in_a_file_are_named(write, old, new, cause):
    with pytest.raises(UsageError, match=cause):
        quase_harness.reproduce(write("mine.toml", TABLE.replace(old, new)), dry_run=True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["quase-table-44"], "Did you mean 'quase-table-4'"),
        (["quase-table-1", "--paper", "--sample"], "--paper cannot go with --sample"),
        (["quase-table-1", "--format", "pdf"], "no format 'pdf'"),
        (["quase-table-1", "--setup", "none.toml"], "none.toml"),
        (["quase-table-5", "--source-train", "mine.tsv"], "whose file"),
    ],
)
def test_mistakes_in_the_command_are_named(harness, arguments, cause):
    done = harness("reproduce", *arguments)
    assert done.exit_code == 2
    assert cause in done.stderr
