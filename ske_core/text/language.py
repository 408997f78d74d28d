"""Tells text that is plainly not English, so that a run can say how much of it there was."""

import regex

_SAMPLE_WORDS = 200
_FUNCTION_WORDS = {
    "English": "the of and to is are that for with this we by from was were which it be have has",
    "German": "der die das und den ist mit von nicht ein eine im zu auf für wird werden sind",
    "French": "le la les des et est une dans pour sur du qui au",
    "Spanish": "el los las del que en y por con para una se es",
    "Italian": "il di che della per è",
    "Portuguese": "não os da em um uma",
    "Dutch": "het een van voor zijn",
    "Nordic": "och att är som på av til og ja että",
    "Polish and Czech": "nie się jest że na",
    "Turkish": "ve bir için bu",
    "Indonesian": "yang dan untuk dengan",
}
_ENGLISH = frozenset(_FUNCTION_WORDS["English"].split())
_OTHER = frozenset(" ".join(_FUNCTION_WORDS.values()).split()) - _ENGLISH
_LATIN, _LETTER = regex.compile(r"\p{Latin}"), regex.compile(r"\p{L}")


def looks_foreign(words: list[str]) -> bool:
    """Mostly in another script, or with more of other languages' function words than of English's."""
    sample = " ".join(words[:_SAMPLE_WORDS]).lower()
    if not sample.isascii() and 2 * len(_LATIN.findall(sample)) < len(_LETTER.findall(sample)):
        return True
    types = set(sample.split())
    return len(types & _OTHER) > max(len(types & _ENGLISH), 1)
