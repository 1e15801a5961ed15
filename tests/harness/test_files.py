import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from quase_harness.corpus import Corpus, DataFile
from quase_harness.errors import UsageError
from quase_harness.files import DataFolder
from quase_harness.registry import installed

SHA256 = hashlib.sha256(b"words").hexdigest()


@pytest.fixture
def address(write):
    handler = partial(SimpleHTTPRequestHandler, directory=write("served/train.txt", "words").parent)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_missing_file_is_downloaded_once_and_not_into_the_data_folder(address, tmp_path, home):
    folder = DataFolder(tmp_path / "data")
    path = folder.locate(DataFile("c/train.txt", f"{address}/train.txt", SHA256), Corpus())
    assert (path, path.read_text()) == (home / "data/c/train.txt", "words")
    assert folder.locate(DataFile("c/train.txt", f"{address}/gone.txt", SHA256), Corpus()) == path


@pytest.mark.parametrize(
    ("name", "sha256", "cause"), [("gone.txt", SHA256, "404"), ("train.txt", "0" * 64, "hash")]
)
def test_a_failed_download_names_the_file_the_address_the_folder_and_the_sample(
    address, tmp_path, home, name, sha256, cause
):
    with pytest.raises(UsageError) as raised:
        DataFolder(tmp_path / "data").locate(DataFile("c/train.txt", f"{address}/{name}", sha256), Corpus())
    assert all(
        part in str(raised.value)
        for part in ("c/train.txt", address, str(tmp_path / "data"), "--sample", cause)
    )
    assert not (home / "data/c/train.txt").exists()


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
    corpora = [
        installed().sources["qamr"].corpus,
        *(installed().tasks[t].corpora[c] for t, c in (("ner", "wnut17"), ("te", "sick"))),
    ]
    files = [file for corpus in corpora for file in (*corpus.files.values(), *corpus.companions)]
    here = [file for file in files if (data / file.path).exists()]
    assert here
    assert [hashlib.sha256((data / file.path).read_bytes()).hexdigest() for file in here] == [
        f.sha256 for f in here
    ]
