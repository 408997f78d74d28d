"""Scores one shard of `spans/` into a shard of `keyphrases/`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pipelines.storage.folder import Folder
from pipelines.work.frequencies import corpus_ranker
from pipelines.work.models import ModelRef
from pipelines.work.shards import finished, publish, stem_of
from schemas.keyphrases import Result, results_table
from schemas.records import Reject
from schemas.spans import SpansRow, spans_rows
from schemas.tally import Tally
from schemas.versions import fingerprint
from ske_core.evaluation.gold import locate_gold
from ske_core.evaluation.protocols import SKE
from ske_core.extraction import Failure, extract, isolating
from ske_core.rankers.base import Ranker
from ske_core.selection import Selection


@dataclass(frozen=True, slots=True)
class Scoring:
    """`name` and `identity` are those of the model as the user named it; `model` may be a staged copy."""

    name: str
    identity: str
    model: ModelRef
    selection: Selection

    def fingerprint(self) -> str:
        return fingerprint(self.identity, self.selection)


@dataclass(frozen=True, slots=True)
class ScoreTask:
    """`kept` gives each kept column's kind; `frequencies` names the corpus's table, for `tfidf`."""

    spans_file: str
    records: int
    kept: Mapping[str, str]
    frequencies: str | None


@dataclass(frozen=True, slots=True)
class ScoreShard:
    output: Folder
    scoring: Scoring

    def __call__(self, task: ScoreTask) -> Tally:
        settings = fingerprint(self.scoring.fingerprint(), task.kept, task.frequencies)
        name = f"keyphrases/{stem_of(task.spans_file)}-{settings}.parquet"
        if tally := finished(self.output, name):
            return tally
        table, notes = self.output.read_table(task.spans_file)
        ranker = corpus_ranker(self.output, task.frequencies) if task.frequencies else self.scoring.model.load()
        results, rejects = score_rows(list(spans_rows(table)), ranker, self.scoring.selection)
        tally = Tally.from_notes(notes)
        for result in results:
            tally.metric_sums.update(SKE.count(result.answer()))
        return publish(self.output, name, results_table(results, task.kept), tally, rejects)


def score_rows(rows: Sequence[SpansRow], ranker: Ranker, selection: Selection) -> tuple[list[Result], list[Reject]]:
    def work(batch: Sequence[SpansRow]) -> Iterator[Result]:
        for row, phrases in zip(batch, extract(ranker, (row.tagged for row in batch), selection), strict=True):
            document = row.tagged.document
            yield Result(
                document.id, phrases, locate_gold(document, row.tagged.spans.keys), document.gold_stems, row.kept
            )

    results, rejects = [], []
    for row, outcome in zip(rows, isolating(work, rows), strict=True):
        if isinstance(outcome, Failure):
            beginning = " ".join(
                [row.tagged.document.id, *(text[:200] for text in row.tagged.document.fields.values())]
            )
            rejects.append(Reject.of(row.file, row.line, outcome.reason, beginning))
        else:
            results.append(outcome)
    return results, rejects
