"""Penn Treebank tokens as the text that they stand for."""

_ESCAPES = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "``": '"',
    "''": '"',
    "`": "'",
}


def unescape(token: str) -> str:
    """A backbone never saw `-LRB-`, and questions are written with the real characters."""
    return _ESCAPES.get(token, token)


def unescape_text(text: str) -> str:
    return " ".join(map(unescape, text.split()))
