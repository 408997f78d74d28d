import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.direct.direct_runner import BundleBasedDirectRunner
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.testing.test_stream import TestStream as Stream
from apache_beam.testing.util import assert_that, equal_to

from pipelines import ExtractKeyphrases
from tests.support.corpus import RECORDS, rows


def test_records_become_the_commands_rows_and_failures_go_apart(sample_run):
    expected = [{"id": row["id"], "keyphrases": row["keyphrases"]} for row in rows(sample_run)]
    with beam.Pipeline(FnApiRunner()) as pipeline:
        found = pipeline | beam.Create([*RECORDS, {"n": 1}, 5]) | ExtractKeyphrases("ske-fast")
        assert_that(found.results, equal_to(expected), label="results")
        assert_that(found.failures | beam.Map(lambda failure: failure["record"]), equal_to([{"n": 1}, 5]))


def test_a_stream_keeps_its_windows():
    stream = Stream().advance_watermark_to(0).add_elements(["Soil"]).advance_watermark_to(70).add_elements(["Rain"])
    with beam.Pipeline(BundleBasedDirectRunner(), PipelineOptions(streaming=True)) as pipeline:
        texts = pipeline | stream.advance_watermark_to_infinity() | beam.WindowInto(beam.window.FixedWindows(60))
        found = (texts | ExtractKeyphrases("ske-fast")).results
        pairs = found | beam.Map(
            lambda row, window=beam.DoFn.WindowParam: (row["keyphrases"][0]["key"], int(window.start))
        )
        assert_that(pairs, equal_to([("soil", 0), ("rain", 60)]))
