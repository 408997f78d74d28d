"""Splits text into tokens and sentences, keeping offsets into the string as it was given."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
import regex

from ske_core.documents import Ints, Tokens

MAX_WORD_CHARS = 60
OVERLONG = "\N{OBJECT REPLACEMENT CHARACTER}"
"""Stands for a token past `MAX_WORD_CHARS`, so that no cache or model ever holds one."""

# Every repeat below is possessive or bounded, which keeps the scan linear.
_MARKUP = r"""</?[A-Za-z][\w:.-]{0,40}+
    (?:\s{1,9}+[\w:-]{1,40}+=(?:"[^"<>]{0,400}+"|'[^'<>]{0,400}+'|[^\s<>]{1,400}+)){0,12}+\s?/?>"""
_NOT_PROSE = r"""
    (?i:https?://|ftp://|www\.|doi:\ ?(?=10\.)|arxiv:(?=\d))[^\s<>"]*[^\s<>".,;:!?)\]]
  | (?=[a-z][\w-]{0,40}+\.)(?:[\w-]{1,40}+\.){1,3}(?:com|org|net|io|edu|gov)/[^\s<>"]*[^\s<>".,;:!?)\]]
  | &lt;/?[A-Za-z][\w:.-]{0,40}+&gt; | \x1b\[[\d;]{0,20}+[A-Za-z]
  | [\w.+-]{1,64}+@[\w-]{1,63}+(?:\.[\w-]{1,63}+){1,8}
  | &(?:[A-Za-z]{2,8}+|\#\d{1,7}+|\#x[0-9A-Fa-f]{1,6}+);
  | \$\$[^$]{1,400}+\$\$ | \$(?!\s)[^$]{1,200}+(?<!\s)\$(?!\d)
  | \\\((?s:.){1,200}?\\\) | \\\[(?s:.){1,400}?\\\]
  | \\(?:cite[a-z]{0,6}|[a-z]{0,4}ref|label|begin|end|url|math[a-z]{2,4})(?:\[[^\]]{0,40}+\]){0,2}\{[^{}]{0,200}+\}
  | \\[A-Za-z]++
  | (?i:et\s{1,9}+al\b\.?|e\.g\b\.?|i\.e\b\.?|(?:etc|cf|viz|vs|resp|approx)\.)
  | (?:[Ff]igs?|Eqs?|Refs?|Sec|Vol|No|pp)\.(?=\s?[\d(\[])
"""
_ABBREVIATION = r"""
    (?:\p{L}\.){2,6}(?![\p{L}\p{N}]) | \p{Lu}\.(?=\s{1,3}\p{Ll})
  | (?:Mrs?|Ms|Dr|Prof|St|Mt|Gen|Gov|Sen|Rep|Ph\.D)\.(?=\s) | (?:Inc|Corp|Ltd|Co|Jr|spp?|subsp|var)\.(?!\s++\p{Lu})
"""
# "ontology-based" is two tokens, so that "ontology" can be a phrase of its own.
_ENDING = r"""(?i:based|driven|related|specific|aware|oriented|induced|mediated|enabled|assisted|aided|inspired
    |dependent|derived|associated|centric|like|guided|infected|resistant)(?![\p{L}\p{N}])"""
_HYPHEN = r"[-\u2010\u2011\u2013]"
_CLITIC = r"['\u2019](?i:s|re|ve|ll|d|m)(?![\p{L}\p{N}])"
_PART = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u00ad\u200c\u200d\u2060\ufeff]*+"
LINE_WRAP = r"(?:(?<=\p{Ll})[-\u2010]|(?<=\u00ad))[\ \t]?\r?\n[\ \t]{0,12}+(?=\p{Ll})"
_JOINT = rf"""
    {LINE_WRAP} | {_HYPHEN}(?!{_ENDING}) | _++ | (?!{_CLITIC})['\u2019]
  | \.(?=[\p{{Ll}}\d]|NET\b|JS\b) | (?<=\d),(?=\d) | (?<=[\p{{Lu}}\d])[/&](?=[\p{{Lu}}\d])
"""
_SUFFIX = r"(?:\+\+|(?<!\p{L}\p{L})\#(?!\w)|\+(?![\w+])|(?<=(?<![\w*])\p{Lu})\*(?![\w*]))"
_TOKEN = regex.compile(
    rf"""(?=[^\ ])(
        [A-Za-z]{{3,}}+(?=[\ ,]) | (?!et\ )[a-z]++(?=\ ) | [,(](?=[\ \w]) | \.(?=\ )  # The commonest, for speed.
      | {_MARKUP} | {_NOT_PROSE} | {_ABBREVIATION}
      | (?<![\w.])\.(?i:net)\b
      | {_PART}(?:(?:{_JOINT}){_PART}){{0,40}}+(?:{_SUFFIX}(?:(?<=\+\+)\d++)?)?
      | (?<=[\p{{L}}\p{{N}}+\#]){_HYPHEN}{_ENDING} | {_CLITIC}
      | \.++ | -++ | [^\s\p{{Cf}}]
    )""",
    regex.VERBOSE,
)
_IS_MARKUP = regex.compile(_MARKUP, regex.VERBOSE)
_IS_OPAQUE = regex.compile(rf"{_MARKUP} | {_NOT_PROSE} | \p{{Cs}} | {OVERLONG}", regex.VERBOSE)
_PARAGRAPH_BREAK = regex.compile(r"\n[^\S\n]*+\n|\r\r|[\f\u2029]")
_SENTENCE_ENDS = frozenset([".", "..", "...", "!", "?", "…", "。", "\uff01", "\uff1f", "•"])


def is_markup(word: str) -> bool:
    """Whether a token is an HTML or XML tag."""
    return _IS_MARKUP.fullmatch(word) is not None


def is_opaque(word: str) -> bool:
    """Whether a token is markup, a link, a formula or the like: never part of a phrase."""
    return _IS_OPAQUE.fullmatch(word) is not None


def tokenize(texts: Iterable[str]) -> Tokens:
    """The tokens of a document's fields. A field's end and a blank line each end a sentence."""
    fields = [_tokenize_field(text) for text in texts] or [_tokenize_field("")]
    words, starts, ends, opens = zip(*fields, strict=True)
    return Tokens(
        words=list(chain.from_iterable(words)),
        field=np.repeat(np.arange(len(fields), dtype=np.int32), [len(part) for part in words]),
        start=np.concatenate(starts),
        end=np.concatenate(ends),
        sentence=np.concatenate(opens).cumsum(dtype=np.int32) - 1,
    )


def words_at(text: str, start: Ints, end: Ints) -> list[str]:
    """The words that `tokenize` gave for these offsets."""
    return [
        text[first:last] if last - first <= MAX_WORD_CHARS else OVERLONG
        for first, last in zip(start.tolist(), end.tolist(), strict=True)
    ]


def _tokenize_field(text: str) -> tuple[list[str], Ints, Ints, Ints]:
    parts = _TOKEN.split(text, concurrent=False)  # gap, token, gap, ..., gap
    lengths = np.fromiter(map(len, parts), np.int32, len(parts))
    bounds = lengths.cumsum(dtype=np.int32)
    words = parts[1::2]
    for index in (lengths[1::2] > MAX_WORD_CHARS).nonzero()[0].tolist():
        words[index] = OVERLONG
    opens = np.ones(len(words), np.int8)
    opens[1:] = np.fromiter(map(_SENTENCE_ENDS.__contains__, words), np.int8, len(words))[:-1]
    if "\n" in text or not text.isprintable():
        for index in (lengths[:-1:2] > 0).nonzero()[0].tolist():
            if (gap := parts[2 * index]) != " " and _PARAGRAPH_BREAK.search(gap):
                opens[index] = 1
    return words, bounds[:-1:2], bounds[1::2], opens
