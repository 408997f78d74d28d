"""Mines candidate phrases: every run of tokens, nested ones included, that matches a pattern of tags."""

from collections.abc import Sequence

import numpy as np

from ske_core.documents import Bools, Document, Ints, Spans, TaggedDocument, Tokens
from ske_core.errors import InputError
from ske_core.text.keys import plain, word_key
from ske_core.text.tagger import TAGS, shipped_tagger
from ske_core.text.tokenizer import tokenize
from ske_core.text.word_cache import by_word_type

MAX_TOKENS = 6
MAX_PHRASE_CHARS = 100
MAX_DOCUMENT_CHARS = 16_000_000

# What a token can be in a phrase.
_OTHER, _NOUN, _GERUND, _MODIFIER, _NUMBER, _ENDING, _POSSESSIVE, _SLASH, _OF = range(9)
_PAPER_ROLES = dict.fromkeys(("NN", "NNS", "NNP", "NNPS"), _NOUN) | {"VBG": _GERUND}
_PAPER_ROLES |= dict.fromkeys(("JJ", "JJR", "JJS", "VBN"), _MODIFIER)
_ROLES = {
    "paper": np.array([_PAPER_ROLES.get(tag, _OTHER) for tag in TAGS]),
    "wide": np.array([(_PAPER_ROLES | {"FW": _NOUN, "CD": _NUMBER}).get(tag, _OTHER) for tag in TAGS]),
}
_JOINERS = {"of": _OF, "'s": _POSSESSIVE, "'": _POSSESSIVE, "/": _SLASH}
_AUXILIARIES = frozenset(["being", "been", "having", "had", "doing", "done"])
_BY_TAG, _NOUN_IF_MODIFIER, _NOUN_OR_NOTHING, _LETTER = -1, -2, -3, -4
_FOLLOWS_A_PRONOUN = np.array([tag.startswith(("VB", "MD", "RB")) for tag in TAGS])
_START, _HEAD, _OPEN, _NUMBERED, _AFTER_OF, _SECOND_HEAD, _SECOND_OPEN, _DEAD = range(8)


def _automaton(moves: dict[int, dict[int, int]]) -> Ints:
    return np.array([[moves.get(state, {}).get(role, _DEAD) for role in range(_OF + 1)] for state in range(_DEAD + 1)])


def _noun_phrase(head: int, opened: int) -> dict[int, int]:
    return {_NOUN: head, _GERUND: head, _MODIFIER: opened, _NUMBER: opened}


def _inside(head: int, opened: int) -> dict[int, int]:
    return _noun_phrase(head, opened) | dict.fromkeys((_ENDING, _POSSESSIVE, _SLASH), opened)


_AUTOMATA = {
    # (JJ|JJR|JJS|VBG|VBN)* (NN|NNS|NNP|NNPS|VBG)+. A leading gerund leaves both parts open.
    "paper": _automaton(
        {
            _START: {_NOUN: _HEAD, _GERUND: _SECOND_HEAD, _MODIFIER: _START},
            _SECOND_HEAD: {_NOUN: _HEAD, _GERUND: _SECOND_HEAD, _MODIFIER: _START},
            _HEAD: {_NOUN: _HEAD, _GERUND: _HEAD},
        }
    ),
    # Also modifiers after nouns, numbers, possessives, a slash, and one "of" between two noun phrases.
    "wide": _automaton(
        {
            _START: _noun_phrase(_HEAD, _OPEN),
            _OPEN: _inside(_HEAD, _OPEN),
            _HEAD: _inside(_HEAD, _OPEN) | {_NUMBER: _NUMBERED, _OF: _AFTER_OF},
            _NUMBERED: _inside(_HEAD, _OPEN),
            _AFTER_OF: _noun_phrase(_SECOND_HEAD, _SECOND_OPEN) | {_NUMBER: _DEAD},
            _SECOND_HEAD: _inside(_SECOND_HEAD, _SECOND_OPEN),
            _SECOND_OPEN: _inside(_SECOND_HEAD, _SECOND_OPEN),
        }
    ),
}
_ACCEPTS = np.array([state in (_HEAD, _NUMBERED, _SECOND_HEAD) for state in range(_DEAD + 1)])
_WORD_TYPE = np.dtype([("hash", "<u8"), ("shift", "<u8"), ("role", "i1")])
_BASE = 0x9E3779B97F4A7C15


def check_size(document: Document) -> None:
    if (size := sum(map(len, document.fields.values()))) > MAX_DOCUMENT_CHARS:
        raise InputError(f"the text is over the limit of {MAX_DOCUMENT_CHARS:,} characters (it has {size:,}); split it")


def prepare(document: Document, pattern: str = "wide") -> TaggedDocument:
    """Tokenise, tag and mine one document."""
    return prepare_all([document], pattern)[0]


def prepare_all(documents: Sequence[Document], pattern: str) -> list[TaggedDocument]:
    """A step at a time: taking turns would push each step's code and tables out of the processor's caches."""
    for document in documents:
        check_size(document)
    tokens = [tokenize(document.fields.values()) for document in documents]
    tags = [shipped_tagger().tag(each.words, each.sentence) for each in tokens]
    spans = [mine(each, own, pattern) for each, own in zip(tokens, tags, strict=True)]
    return list(map(TaggedDocument, documents, tokens, tags, spans))


def mine(tokens: Tokens, tags: Ints, pattern: str = "wide") -> Spans:
    """Every span of up to `MAX_TOKENS` tokens that matches the pattern.

    Under the wide pattern, a phrase of several words that matches once is found wherever its key stands, so that
    one slip of the tagger does not cost it an occurrence.
    """
    size = len(tokens)
    types = np.frombuffer(b"".join(map(_word_type, tokens.words)), _WORD_TYPE)
    roles = _roles(tokens, tags, types["role"], pattern)
    usable = types["role"] != _OTHER
    edge = usable & ((types["role"] < _ENDING) | (pattern == "paper"))
    # Row n of each table describes the spans of n + 1 tokens, by their first token.
    matches, allowed = np.zeros((2, MAX_TOKENS, size), np.bool_)
    hashes = np.zeros((MAX_TOKENS, size), np.uint64)
    state, unbroken, running = np.full(size, _START), edge, np.zeros(size, np.uint64)
    for extra in range(min(MAX_TOKENS, size)):
        count = size - extra
        state = _AUTOMATA[pattern][state[:count], roles[extra:]]
        unbroken = unbroken[:count] & usable[extra:] & (tokens.sentence[:count] == tokens.sentence[extra:])
        hashes[extra, :count] = running = running[:count] * types["shift"][extra:] + types["hash"][extra:]
        allowed[extra, :count] = (
            unbroken & edge[extra:] & (tokens.end[extra:] - tokens.start[:count] <= MAX_PHRASE_CHARS)
        )
        matches[extra, :count] = _ACCEPTS[state]
    matches &= allowed
    if pattern == "wide":
        allowed[0] = False
        allowed &= ~matches
        matches[allowed] = _among(hashes[allowed], hashes[matches])
    begin, extra_tokens = matches.T.nonzero()
    return _number(tokens, begin, begin + extra_tokens + 1, hashes[extra_tokens, begin])


def with_ranges(tokens: Tokens, spans: Spans, ranges: Sequence[tuple[int, int]]) -> Spans:
    """The spans and further token ranges, for rankers that find phrases of their own."""
    stems = list(map(word_key, tokens.words))
    numbers = {key: number for number, key in enumerate(spans.keys)}
    added = [(b, e, numbers.setdefault(" ".join(filter(None, stems[b:e])), len(numbers))) for b, e in ranges]
    columns = [np.array([spans.begin, spans.end, spans.phrase]), np.array(added, np.int64).reshape(-1, 3).T]
    begin, end, phrase = np.concatenate(columns, axis=1)
    once = np.unique(begin * (len(tokens) + 1) + end, return_index=True)[1]
    return _number(tokens, begin[once], end[once], phrase[once])


def occurrences(phrase: Ints) -> tuple[Ints, Ints, Ints]:
    """From each span's phrase number: how many spans each phrase has, and which are its first and its last."""
    count, spans = np.bincount(phrase), np.arange(len(phrase))
    first, last = np.full(len(count), len(phrase)), np.zeros_like(count)
    np.minimum.at(first, phrase, spans)
    np.maximum.at(last, phrase, spans)
    return count, first, last


def stands_alone(begin: Ints, end: Ints) -> Bools:
    """Which spans, given in reading order, lie inside no other."""
    alone = np.ones(len(begin), np.bool_)
    alone[1:] = np.maximum.accumulate(end)[:-1] < end[1:]  # No earlier span reaches as far.
    alone[:-1] &= begin[1:] != begin[:-1]  # No longer one starts with it.
    return alone


def _roles(tokens: Tokens, tags: Ints, by_form: Ints, pattern: str) -> Ints:
    roles: Ints = _ROLES[pattern][tags]
    if pattern == "wide":
        roles[(by_form == _NOUN_IF_MODIFIER) & (roles == _MODIFIER)] = _NOUN
        roles[(by_form == _NOUN_OR_NOTHING) & (roles != _NOUN)] = _OTHER
        # "type I error" and "vitamin A" name a thing; "the data I use" does not.
        names = (by_form[1:] == _LETTER) & (roles[:-1] == _NOUN)
        names[:-1] &= ~_FOLLOWS_A_PRONOUN[tags[2:]]
        roles[1:][names] = _NOUN
        roles = np.where(by_form < 0, roles, by_form)
        apart = np.concatenate([[True], tokens.start[1:] != tokens.end[:-1]])
        roles[(roles == _SLASH) & apart[: len(roles)]] = _OTHER
    return roles


def _among(values: Ints, known: Ints) -> Bools:
    if not len(known):
        return np.zeros(len(values), np.bool_)
    known = np.sort(known)
    found: Bools = known.take(known.searchsorted(values), mode="clip") == values
    return found


def _number(tokens: Tokens, begin: Ints, end: Ints, labels: Ints) -> Spans:
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    order = first.argsort()
    stems = list(map(word_key, tokens.words))
    firsts = zip(begin[first[order]].tolist(), end[first[order]].tolist(), strict=True)
    return Spans(begin, end, order.argsort()[inverse], [" ".join(filter(None, stems[b:e])) for b, e in firsts])


@by_word_type
def _word_type(word: str) -> bytes:
    """A polynomial hash of the word's stems, so that `real-time` and `real time` hash alike, and its role."""
    value, shift = 0, 1
    for part in word_key(word).split():
        value = value * _BASE + hash(part)
        shift *= _BASE
    role = _role_by_form(plain(word), keyed=shift > 1)
    return (value % 2**64).to_bytes(8, "little") + (shift % 2**64).to_bytes(8, "little") + role.to_bytes(signed=True)


def _role_by_form(word: str, keyed: bool) -> int:
    if word.lower() in _JOINERS:
        return _JOINERS[word.lower()]
    if not keyed or word[0] == "'":
        return _OTHER
    if word.lower() in _AUXILIARIES:
        return _NOUN_OR_NOTHING
    if len(word) == 1 and word.isupper():
        return _LETTER
    if word.isalpha():
        return _NOUN if word[1:] != word[1:].lower() and word != word.upper() else _BY_TAG  # mRNA, PageRank
    if word[0] == "-":
        return _ENDING
    if not any(map(str.isalpha, word)):
        return _NUMBER
    return _NOUN_IF_MODIFIER if word.replace("-", "").replace("'", "").isalpha() else _NOUN  # 5G, C++, Node.js
