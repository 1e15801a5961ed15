"""The user's own questions."""

from qasrl_core.sources.base import RecordSource, sample_files


class Custom(RecordSource):
    name = "custom"
    description = "Your own contexts, questions and answers, given with --source-train"
    sample = sample_files(name, train="train.csv")
