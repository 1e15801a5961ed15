"""Users' text, made to stay text in each format that the harness writes."""

import re

_LATEX = {
    **{each: f"\\{each}" for each in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # These would be read as an argument of the line break before them.
    "[": "{[}",
    "*": "{*}",
    "→": r"$\rightarrow$",
}


def markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", _one_line(text))


def latex(text: str) -> str:
    return _one_line(text).translate(str.maketrans(_LATEX))


def spreadsheet(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def terminal(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "\ufffd", _one_line(text))


def _one_line(text: str) -> str:
    return " ".join(text.split())
