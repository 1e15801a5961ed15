"""Gathers each context's questions, wherever in a file they stand."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing

from quase_harness.data import Context
from quase_harness.errors import RunError
from quase_harness.tables import questions_from_json, questions_to_json

_TABLES = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -65536; -- in KiB
    CREATE TABLE contexts (key BLOB UNIQUE, text, document, id, split, answered);
    CREATE TABLE questions (key BLOB, questions);
"""
_ADD_CONTEXT = """
    INSERT INTO contexts VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (key)
    DO UPDATE SET document = excluded.document, answered = 1 WHERE excluded.answered > answered
"""


def merged(pieces: Iterable[Context]) -> Iterator[Context]:
    """In the order of first appearance, each in the document of its first answerable question.

    The pieces wait in a temporary database on disk, so memory does not grow with the file.
    """
    try:
        with closing(sqlite3.connect("")) as database:
            database.executescript(_TABLES)
            for piece in pieces:
                _add(database, piece)
            database.execute("CREATE INDEX by_context ON questions (key)")
            for key, text, *about, _ in database.execute("SELECT * FROM contexts ORDER BY rowid"):
                rows = database.execute("SELECT questions FROM questions WHERE key = ? ORDER BY rowid", [key])
                yield Context(text, [each for (row,) in rows for each in questions_from_json(row)], *about)
    except sqlite3.OperationalError as error:
        raise RunError(f"Sorting the questions on disk failed: {error}. TMPDIR sets the folder.") from None


def _add(database: sqlite3.Connection, piece: Context) -> None:
    key = hashlib.sha256(f"{piece.id}\0{piece.split}\0{piece.text}".encode()).digest()[:16]
    answered = any(question.answers for question in piece.questions)
    database.execute(_ADD_CONTEXT, [key, piece.text, piece.document, piece.id, piece.split, answered])
    database.execute("INSERT INTO questions VALUES (?, ?)", [key, questions_to_json(piece.questions)])
