import csv
import json
import os
import shutil
from statistics import fmean

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

import quase_harness
from quase_harness import markup
from quase_harness.breakdown import Scored, breakdown
from quase_harness.data import Example
from quase_harness.registry import installed
from quase_harness.reporting import Report

SCRIPT = "<script>document.title='x'</script>"
NAME = "=1+1 & 50%_|<b>{x}.conll"


@pytest.fixture(scope="module")
def study(tmp_path_factory, backbone):
    """A matrix with two sizes, a failed cell, and users' text that would be markup. Gives its folder."""
    folder = tmp_path_factory.mktemp("study")
    sample = installed().tasks["ner"].sample
    for split, name in (("train", NAME), ("test", "test.conll")):
        (folder / name).write_text(
            sample[split].read_text().replace("\n.\t", f"\n{SCRIPT}\t").replace("person", "<i>")
        )
    (folder / "matrix.toml").write_text(f"""
        source = ["qamr", "qanom"]
        encoder = ["bert", "s-quase"]
        task = ["ner", "re"]
        backbone = '{backbone()}'
        sample = true
        seeds = 1
        test_size = 60
        qa_pairs = 200
        set.task = {{ epochs = 8, batch_words = 60, learning_rate = 0.01 }}
        [for.ner]
        train = '{NAME}'
        test = 'test.conll'
        train_size = [60, 120]
        [for.re]
        source = "qamr"
        test = ['{NAME}', '{installed().tasks["re"].sample["test"]}']
    """)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HARNESS_HOME", str(folder / "home"))
        (folder / "matrix.json").write_text(json.dumps(quase_harness.matrix(folder / "matrix.toml")))
    return folder


@pytest.fixture
def report(study, monkeypatch):
    monkeypatch.setenv("HARNESS_HOME", str(study / "home"))
    return quase_harness.report


def test_the_store_the_matrix_file_and_its_json_give_the_same_rows(report, study):
    tables = [
        report(*files, format="csv")["text"]
        for files in ((), [study / "matrix.toml"], [study / "matrix.json"])
    ]
    assert len({tuple(sorted(text.splitlines())) for text in tables}) == 1
    rows = list(csv.DictReader(tables[0].splitlines()))
    cells = json.loads((study / "matrix.json").read_text())["cells"]
    assert sorted(float(row["gain"]) for row in rows if row["gain"]) == sorted(
        cell["gain"]["mean"] for cell in cells if "gain" in cell
    )
    assert [row["status"] for row in rows].count("failed") == 2


def test_means_are_over_the_columns_that_every_row_has(report):
    cells = report()["cells"]
    grid = Report(cells).grids[0]
    assert len(grid.columns) == 4
    assert grid.complete == ["ner 60", "ner 120"]
    assert "re (test=" in grid.note
    gains = [cell["gain"]["mean"] for cell in cells if (cell["source"], cell["task"]) == ("qamr", "ner")]
    assert grid.means["qamr"] == pytest.approx(fmean(gains))


def test_a_filter_corrects_for_fewer_cells(report):
    (cell,) = (cell for cell in report(source="qamr", task="re")["cells"] if "gain" in cell)
    assert cell["gain"]["p_corrected"] == cell["gain"]["p"]


def test_users_text_stays_text(report):
    assert NAME in report()["text"]
    assert r"=1+1 \& 50\%\_\textbar{}\textless{}b\textgreater{}\{x\}.conll" in report(format="latex")["text"]
    assert r"=1+1 \& 50%\_\|\<b\>{x}.conll" in report(format="markdown")["text"]
    assert [markup.spreadsheet(text) for text in ("=1+1", " @a", "a=1")] == ["'=1+1", "' @a", "a=1"]
    assert "\x1b" not in markup.terminal("\x1b[2J")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--format", "htm"], "Did you mean 'html'"),
        (["--task", "srl"], "no result for the task 'srl'"),
        (["--output", "report.pdf"], "Add --format"),
        (["matrix.json", "--format", "csv", "--output", "matrix.json"], "is being reported on"),
        (["test.conll"], "not valid JSON"),
    ],
)
@pytest.mark.usefixtures("report")
def test_a_mistake_is_named(harness, study, monkeypatch, arguments, message):
    monkeypatch.chdir(study)
    done = harness("report", *arguments)
    assert done.exit_code == 2
    assert message in done.stderr


def test_an_empty_store_says_what_to_run(harness):
    assert "harness matrix" in harness("report").stderr


def test_real_results_are_not_mixed_with_the_sample(run):
    run(encoder="bert")
    run(encoder="bert", sample=None, train=installed().tasks["ner"].sample["train"])
    assert [cell["sample"] for cell in quase_harness.report()["cells"]] == [False]
    assert [cell["sample"] for cell in quase_harness.report(sample=True)["cells"]] == [True]


def test_a_false_alarm_counts_as_broken_where_there_is_nothing_to_find():
    task = installed().tasks["ner"]
    examples = [
        Example([["Mia", "left"]], ["B-PER", "O"]),
        Example([["Ana"]], ["B-PER"]),
        Example([["Go"]], ["O"]),
    ]

    def scored(*predicted):
        return [
            Scored(
                predicted,
                list(map(task.metric.count, (each.target for each in examples), predicted, strict=True)),
            )
        ]

    found = breakdown(
        task, examples, scored(["B-PER", "O"], ["B-PER"], ["B-LOC"]), scored(["O", "O"], ["B-PER"], ["O"])
    )
    (fixed,), (broken,) = found["fixed"]["examples"], found["broken"]["examples"]
    assert fixed == {
        "texts": ["Mia left"],
        "gold": ["PER: Mia"],
        "baseline": [],
        "treatment": ["PER: Mia"],
        "seeds": 1,
    }
    assert (broken["gold"], broken["treatment"]) == ([], ["LOC: Go"])
    assert found["by_label"] == [
        {"label": "PER", "gold": 2, "score": 100, "baseline": pytest.approx(200 / 3)}
    ]
    assert [(each["from"], each["entries"], each["baseline"]) for each in found["by_length"]] == [
        (1, 2, 100),
        (2, 1, 0),
    ]


@pytest.fixture
def browser(tmp_path):
    if not (driver := shutil.which("chromedriver")):
        pytest.skip("chromedriver is not on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    flags = "headless disable-gpu disable-quic disable-background-networking disable-component-update"
    for flag in (
        *flags.split(),
        "host-resolver-rules=MAP * ~NOTFOUND",
        f"user-data-dir={tmp_path / 'profile'}",
    ):
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium refuses to run as root with it
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


def test_the_page_in_a_browser(report, browser, tmp_path):
    cells = report(output=tmp_path / "report.html")["cells"]
    browser.set_window_size(500, 800)
    browser.get((tmp_path / "report.html").as_uri())

    def find(selector):
        return browser.find_elements(By.CSS_SELECTOR, selector)

    assert browser.title == "quase report"
    assert not find("script, i, link, img")
    assert len(find(".heat a")) == len(find("details")) == len(cells)
    assert [len(chart.find_elements(By.CSS_SELECTOR, "circle")) for chart in find("#curves figure")] == [6]
    assert NAME in find(".failure")[0].text

    first = find(".heat a")[0]
    first.click()
    (opened,) = find("details[open]")
    assert first.text.split()[0] in opened.text
    for part in (
        "F1 by label",
        "<i>",
        "F1 by length",
        "Fixed",
        SCRIPT,
        "Pre-training s-quase on qamr",
        "SHA-256",
    ):
        assert part in opened.text
    assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    assert not browser.get_log("browser")
