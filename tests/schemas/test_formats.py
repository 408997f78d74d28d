import io

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemas.keyphrases import Result, common_kind, kind_of, results_of, results_table
from schemas.spans import SpansRow, distinct_keys, spans_rows, spans_table
from schemas.versions import open_parquet, to_parquet
from ske_core.candidates import prepare
from ske_core.documents import Document, Keyphrase, Occurrence
from ske_core.errors import StorageError
from ske_core.evaluation.gold import GoldPhrase

TEXTS = st.lists(st.sampled_from(["neural networks ", "data. ", "x" * 70]) | st.text(max_size=5), max_size=8).map(
    "".join
)


def stored(table):
    return open_parquet(io.BytesIO(to_parquet(table)), "shard")[0].read()


@given(st.lists(st.dictionaries(st.sampled_from(["title", "body"]), TEXTS), max_size=4))
def test_tagged_documents_come_back_from_a_shard_unchanged(records):
    written = [prepare(Document(str(at), fields, ("gold",) if at else None)) for at, fields in enumerate(records)]
    table = stored(spans_table([SpansRow(document, "file", 1, {"year": 2020}) for document in written]))
    for before, row in zip(written, spans_rows(table), strict=True):
        after = row.tagged
        assert (after.document, row.kept) == (before.document, {"year": 2020})
        assert np.array_equal(after.tags, before.tags)
        for part in ("tokens", "spans"):
            for name in getattr(before, part).__slots__:
                assert list(getattr(getattr(after, part), name)) == list(getattr(getattr(before, part), name))
    assert sorted(distinct_keys(table)) == sorted(key for document in written for key in document.spans.keys)


def test_results_come_back_from_a_shard_unchanged():
    phrase, gold = (
        Keyphrase("Soil", "soil", 0.25, (Occurrence("title", 0, 4),)),
        GoldPhrase("soils", "soil", True, True, False),
    )
    results = [
        Result("a", [phrase], [gold], {"combined": [["soil"]]}, {"year": 1}),
        Result("b", [], [], None, {"year": None}),
    ]
    assert list(results_of(stored(results_table(results, {"year": "integer"})))) == results


@pytest.mark.parametrize(
    ("values", "column"),
    [([1, 2], [1, 2]), ([1, 2.5], [1.0, 2.5]), ([1999, "n.d."], ["1999", "n.d."]), ([{"a": 1}], ['{"a": 1}'])],
)
def test_a_kept_column_takes_a_type_that_loses_no_value(values, column):
    results = [Result("", [], [], None, {"kept": value}) for value in values]
    found = results_table(results, {"kept": common_kind(map(kind_of, values))})["kept"].to_pylist()
    assert list(map(repr, found)) == list(map(repr, column))


def test_a_newer_format_is_refused():
    sink = io.BytesIO()
    pq.write_table(pa.table({"id": ["a"]}).replace_schema_metadata({"ske": '{"format_version": 2}'}), sink)
    with pytest.raises(StorageError, match="upgrade SKE"):
        open_parquet(sink, "shard")
