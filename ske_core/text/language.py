"""Tells text that is plainly not English, so that a run can say how much of it there was."""

import regex

_SAMPLE_WORDS = 200
_ENGLISH = frozenset(["the", "of", "and", "to", "is", "are", "that", "for", "with", "this", "we", "by", "from", "was", "were", "which", "it", "be", "have", "has"])
_OTHER = frozenset(
    ["der", "die", "das", "und", "den", "ist", "mit", "von", "nicht", "ein", "eine", "im", "zu", "auf", "für", "wird", "werden", "sind", "le", "la", "les", "des", "et", "est", "une", "dans", "pour", "sur", "du", "qui", "au", "el", "los", "las", "del", "que", "en", "y", "por", "con", "para", "una", "se", "es", "il", "di", "che", "della", "per", "è", "não", "os", "da", "em", "um", "uma", "het", "een", "van", "voor", "zijn", "och", "att", "är", "som", "på", "av", "til", "og", "nie", "się", "jest", "że", "na", "ve", "bir", "için", "bu", "yang", "dan", "untuk", "dengan", "ja", "että"]
)
_LATIN, _LETTER = regex.compile(r"\p{Latin}"), regex.compile(r"\p{L}")


def looks_foreign(words: list[str]) -> bool:
    """Mostly in another script, or with more of other languages' function words than of English's."""
    sample = " ".join(words[:_SAMPLE_WORDS]).lower()
    if not sample.isascii() and 2 * len(_LATIN.findall(sample)) < len(_LETTER.findall(sample)):
        return True
    types = set(sample.split())
    return len(types & _OTHER) > max(len(types & _ENGLISH), 1)
