"""What a cell or a word that someone typed stands for: a label, a heading, a yes or a no."""

import re
import unicodedata

from kirkman import InputError
from kirkman._arguments import shown

Label = int | str

MAX_LABEL_LENGTH = 200

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,29}")
_FORMULA = re.compile(r"'*[=+\-@]")
_YES = {"yes", "y", "x", "1", "1.0", "true", "t", "premium", "host", "*", "✓", "✔", "✅", "☑"}
_NO = {"", "no", "n", "0", "0.0", "false", "f", "-", "–", "—", "n/a", "none", "free", "☐"}


def tidy(text: str) -> str:
    """`text` without differences that nobody can see: in spacing, or in how accents are stored."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.replace("\u200b", "").replace("\ufeff", ""))
    return " ".join(text.split())


def label(text: str) -> Label:
    """A name, or an integer if the text plainly spells one ("7", but not "007")."""
    if len(text) > MAX_LABEL_LENGTH:
        raise InputError(f"{shown(text)} is past the limit of {MAX_LABEL_LENGTH} characters a name")
    return int(text) if _INTEGER.fullmatch(text) else text


def folded(name: object) -> str:
    """What spellings share that differ in case, width, style of apostrophe or a final full stop."""
    return unicodedata.normalize("NFKC", str(name)).casefold().replace("’", "'").removesuffix(".")


def heading(text: str) -> str:
    """The words and numbers of a column's heading: "Round_1:" gives "round 1"."""
    return " ".join(re.findall(r"[^\W\d_]+|[0-9]+", folded(text[:MAX_LABEL_LENGTH])))


def is_mark(text: str) -> bool:
    """Whether `marked` understands the text."""
    word = _bare(text)
    return word in _YES or word in _NO


def marked(text: str, column: str) -> bool:
    """Whether a cell of a yes-or-no column says yes."""
    if not is_mark(text):
        raise InputError(f"{shown(text)} in the {column} column is unclear; write yes or no")
    return _bare(text) in _YES


def _bare(text: str) -> str:
    return text.casefold().removesuffix("\ufe0f")  # phones add this to a tick


def guarded(name: object) -> str:
    """A name as a CSV cell: an apostrophe in front keeps a spreadsheet from evaluating it."""
    text = tidy(str(name))
    return f"'{text}" if _FORMULA.match(text) and not _INTEGER.fullmatch(text) else text


def unguarded(cell: str) -> str:
    """The inverse of `guarded`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
