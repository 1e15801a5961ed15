"""Generates the corpus behind `--sample`: news from an invented coast, with every layer of annotation.

The text and its labels are synthetic and model-labelled. Run `python -m sample_world` in `tools/`
to write the packages' sample files again.
"""
