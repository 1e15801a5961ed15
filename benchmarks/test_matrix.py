"""The sample matrix and planning a large one, each through the command line."""

SAMPLE = ("matrix", "--sample", "--seeds=1")


def test_sample_matrix(measured):
    assert measured(*SAMPLE)["counts"] == {"done": 91}


def test_planning_10_000_cells(command, measured):
    sizes = [f"--train-size={size}" for size in range(1, 111)]
    command("matrix", "--sample", "--dry-run")  # reads the files
    assert len(measured("matrix", "--sample", "--dry-run", *sizes)["cells"]) == 10_010
