from ske_core.text import tagger
from ske_core.text.tagger import TAGS, Tagger
from ske_core.training.tagger import agreement, train_tagger
from tests.support.corpus import RECORDS, prepared


def test_the_shipped_tagger_tells_a_noun_from_its_verb():
    tags = prepared("We model the data with a new model.").tags
    assert [TAGS[tag] for tag in tags] == ["PRP", "VBP", "DT", "NNS", "IN", "DT", "JJ", "NN", "."]


def test_blocks_do_not_change_the_tags(monkeypatch):
    text = " ".join(record["abstract"] for record in RECORDS)
    whole = prepared(text).tags.tolist()
    monkeypatch.setattr(tagger, "_BLOCK", 7)
    assert prepared(text).tags.tolist() == whole


def test_a_trained_tagger_learns_its_sentences(tmp_path):
    sentences = [(["dogs", "run", "."], ["NNS", "VBP", "."]), (["the", "run", "ends"], ["DT", "NN", "VBZ"])] * 64
    train_tagger(sentences, tmp_path / "tagger.safetensors", passes=15)
    assert agreement(Tagger(tmp_path / "tagger.safetensors"), sentences) == 1
