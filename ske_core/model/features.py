"""What the network is told about words and phrases, beside the text itself."""

import struct

import numpy as np

from ske_core.candidates import occurrences
from ske_core.documents import Bools, Floats, Ints, TaggedDocument
from ske_core.text.keys import plain, word_key
from ske_core.text.tagger import TAGS
from ske_core.text.word_cache import by_word_type

_LOWER, _CAPITAL, _UPPER, _MIXED = range(4)
_WORD_TYPE = np.dtype([("key", "<i8"), ("case", "u1")])
_MAX_TITLE_TOKENS = 60
_FREQUENCY_STEPS = np.array([2, 3, 4, 6, 9])
_TRAIT_SIZES = (len(TAGS), 4, 3, len(_FREQUENCY_STEPS) + 1)
_TRAIT_OFFSETS = np.cumsum((0, *_TRAIT_SIZES[:-1]))
TRAIT_VALUES = sum(_TRAIT_SIZES)
PHRASE_FEATURES = 11
RELATIVES = 4


def title_tokens(document: TaggedDocument) -> Bools:
    """Which tokens are the title: a short first field, whatever its name, with more text after it."""
    field = document.tokens.field
    first: Bools = field == field[:1]
    return first & (not first.all() and first.sum() <= _MAX_TITLE_TOKENS)


def word_traits(words: list[str], tags: Ints, sentence: Ints, in_title: Bools) -> Ints:
    """For each word, rows of one embedding table: its tag, letter case, tie to the title and frequency.

    Capitals that a house style explains (in a title, at a sentence's start, throughout a sentence) are not shown.
    """
    sentence = sentence - sentence[0]
    types = np.frombuffer(b"".join(map(_word_type, words)), _WORD_TYPE)
    case, stem = types["case"], np.sort(types["key"]).searchsorted(types["key"])
    opens = np.concatenate([[True], sentence[1:] != sentence[:-1]])
    shouting = (np.bincount(sentence, case == _UPPER) > 0.5 * np.bincount(sentence))[sentence]
    styled = shouting | ((case == _CAPITAL) & (opens | in_title))
    traits = [
        np.where(in_title & (tags < 4), tags % 2, tags),  # A title's capitals also make common nouns look proper.
        case * ~styled,
        (np.bincount(stem, in_title)[stem] > 0).astype(np.int64) + in_title,
        _FREQUENCY_STEPS.searchsorted(np.bincount(stem)[stem], side="right"),
    ]
    result: Ints = np.array(traits).T + _TRAIT_OFFSETS
    return result


def phrase_features(begin: Ints, end: Ints, phrase: Ints, in_title: Bools) -> tuple[Floats, Ints]:
    """For each phrase of a window: where and how often it stands, and its relatives' numbers, or -1.

    The relatives are its commonest extensions by a word to the left and to the right, and itself without its first
    and without its last word.
    """
    size, length = len(in_title), end - begin
    count, first, last = occurrences(phrase)

    # Tables by length and first token + 1. `ranked` orders phrases by count, and gives their number + 1 back.
    base = len(count) + 1
    ranked = np.zeros((length.max() + 2, size + 2), np.int64)
    ranked[length, begin + 1] = count[phrase] * base + phrase + 1
    around = np.zeros_like(ranked)
    for row in range(length.max() - 1, 0, -1):
        longer = np.maximum(ranked[row + 1], around[row + 1])
        around[row, 1:] = np.maximum(longer[1:], longer[:-1])
    neighbours = np.array(
        [
            ranked[length + 1, begin],
            ranked[length + 1, begin + 1],
            ranked[length - 1, begin + 2],
            ranked[length - 1, begin + 1],
            around[length, begin + 1],
        ]
    )
    order = phrase.argsort(kind="stable")
    best = np.maximum.reduceat(neighbours[:, order], count.cumsum() - count, axis=1)

    alone = np.bincount(phrase, neighbours[RELATIVES] == 0)
    enclosing = best[RELATIVES] // base
    columns = [
        np.log(count),
        count > 1,
        begin[first] / size,
        np.log1p(begin[first]) / 5,
        (begin[last] - begin[first]) / size,
        np.bincount(phrase, in_title[begin]) > 0,
        alone / count,
        np.log1p(alone),
        np.log1p(enclosing),
        enclosing / count,
        length[first] / 3,
    ]
    return np.minimum(columns, 4).T, best[:RELATIVES].T % base - 1


@by_word_type
def _word_type(word: str) -> bytes:
    return struct.pack("<qB", hash(word_key(word)), _case(plain(word)))


def _case(word: str) -> int:
    if word == word.lower():
        return _LOWER
    if word == word.upper():
        return _UPPER
    return _CAPITAL if all(part[1:] == part[1:].lower() for part in word.split("-")) else _MIXED
