from ske_core.text import word_cache


def test_a_full_cache_forgets_late_words_and_keeps_early_ones(monkeypatch):
    monkeypatch.setattr(word_cache, "MAX_WORD_TYPES", 10)
    computed = []
    upper = word_cache.by_word_type(lambda word: computed.append(word) or word.upper())
    words = ["the", *(f"rare{number}" for number in range(100)), "the", "rare20"]
    assert list(map(upper, words)) == [word.upper() for word in words]
    assert (computed.count("the"), computed.count("rare20")) == (1, 2)
