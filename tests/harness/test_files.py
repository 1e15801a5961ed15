import hashlib
import json
import shutil
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

import quase_harness
from quase_harness.corpus import Corpus, DataFile
from quase_harness.errors import UsageError
from quase_harness.files import DataFolder
from quase_harness.registry import installed

SHA256 = hashlib.sha256(b"words").hexdigest()


class Handler(SimpleHTTPRequestHandler):
    def copyfile(self, source, outputfile):
        outputfile.write(source.read(2 if self.path.endswith("?cut") else -1))


@pytest.fixture
def address(write):
    handler = partial(Handler, directory=write("served/train.txt", "words").parent)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def publish(monkeypatch):
    """Gives the source `squad` other files."""
    return lambda file, **more: monkeypatch.setattr(
        installed().sources["squad"], "corpus", Corpus({"train": file}, **more)
    )


def test_a_missing_file_is_downloaded_once_and_not_into_the_data_folder(address, tmp_path, home):
    folder = DataFolder(tmp_path / "data")
    path = folder.locate(DataFile("c/train.txt", f"{address}/train.txt", SHA256), Corpus())
    assert (path, path.read_text()) == (home / "data/c/train.txt", "words")
    assert folder.locate(DataFile("c/train.txt", f"{address}/gone.txt", SHA256), Corpus()) == path


@pytest.mark.parametrize(
    ("name", "sha256", "cause"),
    [("gone.txt", SHA256, "404"), ("train.txt", "0" * 64, "hash"), ("train.txt?cut", None, "IncompleteRead")],
)
def test_a_failed_download_is_explained_and_leaves_nothing(
    harness, publish, address, home, name, sha256, cause
):
    publish(DataFile("c/train.txt", f"{address}/{name}", sha256))
    done = harness("data", "fetch", "squad")
    assert done.exit_code == 2
    assert all(
        part in done.stderr for part in ("c/train.txt", address, str(home / "data"), "--sample", cause)
    )
    assert not [path for path in home.rglob("*") if path.is_file()]
    publish(DataFile("c/train.txt", f"{address}/train.txt", SHA256))
    assert harness("data", "fetch", "squad").exit_code == 0


def test_no_network_is_explained(publish):
    with socket.socket() as deaf:  # bound, so that nothing else has the port, but not listening
        deaf.bind(("127.0.0.1", 0))
        publish(DataFile("c/train.txt", f"http://127.0.0.1:{deaf.getsockname()[1]}/train.txt"))
        with pytest.raises(UsageError, match=r"(?s)downloading .* failed.*--sample"):
            quase_harness.fetch_data("squad")


@pytest.mark.parametrize("kind", ["zip", "gztar", "bztar"])
def test_files_and_folders_are_taken_from_an_archive_that_is_downloaded_once(
    publish, address, write, tmp_path, kind
):
    write("packed/top/train.txt", "words")
    write("packed/top/pages/a.txt", "page")
    archive = tmp_path / shutil.make_archive(tmp_path / "served/all", kind, tmp_path / "packed", "top")
    file = partial(
        DataFile, url=f"{address}/{archive.name}", sha256=hashlib.sha256(archive.read_bytes()).hexdigest()
    )
    publish(file("c/train.txt", member="top/train.txt"), others=[file("c/pages", member="top/pages")])
    quase_harness.fetch_data("squad", data_dir=tmp_path / "mine")
    assert [path.name for path in (tmp_path / "mine/c").iterdir()] == ["train.txt"]
    archive.unlink()
    quase_harness.fetch_data("squad", all=True, data_dir=tmp_path / "mine")
    assert (tmp_path / "mine/c/pages/a.txt").read_text() == "page"


def test_the_listing_says_which_files_are_here(harness, publish, write, tmp_path):
    publish(
        DataFile("c/train.txt", "http://127.0.0.1/train.txt", SHA256), licence="Free", citation="Norby 2020"
    )
    arguments = ("data", "list", "squad", "--data-dir", tmp_path)
    for content, state in ((None, "missing"), ("other", "differs"), ("words", "here")):
        if content:
            write("c/train.txt", content)
        assert json.loads(harness(*arguments, "--json").stdout)["corpora"][0]["files"][0]["state"] == state
    assert all(part in harness(*arguments).stdout for part in ("Free", "Norby 2020", SHA256, "127.0.0.1"))
    assert "wnut17" in harness("data", "list").stdout


def test_every_corpus_has_its_terms_and_an_address_or_directions():
    for corpus in quase_harness.list_data()["corpora"]:
        assert corpus["licence"]
        assert corpus["citation"]
        assert corpus["how_to_get"] or all(file["url"] or file["make"] for file in corpus["files"])


def test_a_run_with_no_data_option_downloads_source_and_task(address, run, write, monkeypatch):
    def served(path):
        name = f"{path.parent.name}/{path.name}"
        write(f"served/{name}", path.read_bytes())
        return DataFile(name, f"{address}/{name}", hashlib.sha256(path.read_bytes()).hexdigest())

    source, task = installed().sources["qamr"], installed().tasks["ner"]
    source_files, task_files = (
        {split: served(path) for split, path in each.sample.items()} for each in (source, task)
    )
    sentences = served(source.sample["train"].with_name("wiki-sentences.tsv"))
    monkeypatch.setattr(source, "corpus", Corpus(source_files, [sentences]))
    monkeypatch.setattr(task, "corpora", {"served": Corpus(task_files)})
    result = run(sample=None)
    assert (result["corpus"], result["sample"]) == ("served", False)
    assert all("home/data" in file["path"] for file in result["files"].values())


def test_the_pinned_hashes_are_those_of_the_real_files(data):
    states = [
        file["state"]
        for corpus in quase_harness.list_data(data_dir=data)["corpora"]
        for file in corpus["files"]
    ]
    assert "here" in states
    assert "differs" not in states
