"""OntoNotes, which both SRL and coreference read."""

from quase_harness.corpus import Corpus, DataFile

ONTONOTES = Corpus(
    {
        split: DataFile(f"ontonotes/{folder}")
        for split, folder in {"train": "train", "dev": "development", "test": "test"}.items()
    },
    licence="LDC's agreement for OntoNotes 5.0 (LDC2013T19)",
    citation="Pradhan, Moschitti, Xue, Uryupina and Zhang. CoNLL-2012 Shared Task: Modeling Multilingual "
    "Unrestricted Coreference in OntoNotes. CoNLL 2012.",
    how_to_get="Get OntoNotes 5.0 from the LDC, and run the CoNLL-2012 scripts that add its words to their "
    "skeletons. Each split is a folder that holds the English *gold_conll files, at any depth.",
)
