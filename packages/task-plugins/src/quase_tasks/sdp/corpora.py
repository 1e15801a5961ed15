"""The corpora of dependency graphs."""

from dataclasses import replace

from quase_harness.corpus import Corpus, DataFile
from quase_tasks.shared.corpora import UD_EWT

CORPORA = {
    "ud-ewt": replace(
        UD_EWT,
        note="The graphs of ud-ewt are syntactic: they stand in for semantic dependencies.",
    ),
    "dm": Corpus(
        {"train": DataFile("dm/en.dm.sdp"), "test": DataFile("dm/en.id.dm.sdp")},
        licence="CC BY-NC-SA",
        citation="Oepen et al. SemEval 2015 Task 18: Broad-Coverage Semantic Dependency Parsing. 2015.",
        how_to_get="Take both files from sdp/2015/ in Open SDP 1.2, http://hdl.handle.net/11234/1-1956.",
    ),
}
