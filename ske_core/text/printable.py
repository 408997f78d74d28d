"""Users' text, made safe to show: it cannot move a cursor, set a colour or turn the line's direction."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Line breaks and tabs stay."""
    return _CONTROLS.sub("\ufffd", re.sub("\r\n?|\f", "\n", text))


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))
