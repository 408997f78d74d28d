"""SKE as one step of your own Beam pipeline. Run: python examples/beam_pipeline.py"""

import apache_beam as beam
from apache_beam.runners.portability.fn_api_runner import FnApiRunner

from pipelines import ExtractKeyphrases

RECORDS = [
    {"id": "a", "title": "Coral bleaching", "abstract": "Marine heatwaves cause coral bleaching on shallow reefs."},
    {"id": "b", "headline": "This record has no text field that SKE knows."},
]

with beam.Pipeline(FnApiRunner()) as pipeline:
    found = pipeline | beam.Create(RECORDS) | ExtractKeyphrases("ske-fast", top_k=2)
    found.results | "Results" >> beam.Map(lambda row: print(row["id"], [entry["text"] for entry in row["keyphrases"]]))
    found.failures | "Failures" >> beam.Map(lambda failure: print(failure["record"]["id"], failure["reason"]))
