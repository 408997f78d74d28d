"""From tagged documents to keyphrases: the one path of the library, the pipeline and the index."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ske_core.documents import Keyphrase, TaggedDocument
from ske_core.errors import InputError, ModelError
from ske_core.rankers.base import Ranker
from ske_core.selection import Selection, select

_In = TypeVar("_In")
_Out = TypeVar("_Out")


@dataclass(frozen=True, slots=True)
class Failure:
    """Why one document has no result."""

    reason: str


def extract(ranker: Ranker, documents: Iterable[TaggedDocument], selection: Selection) -> Iterator[list[Keyphrase]]:
    """Each document's keyphrases, lazily and in order."""
    # Not `itertools.tee`, which keeps 57 items at a time: they may be books.
    taken: deque[TaggedDocument] = deque()

    def take(document: TaggedDocument) -> TaggedDocument:
        taken.append(document)
        return document

    for ranking in ranker.rank(map(take, documents)):
        yield select(taken.popleft(), ranking, selection)


def attempt(work: Callable[[_In], _Out], item: _In) -> _Out | Failure:
    """`work`'s result, or why it has none."""
    try:
        return work(item)
    except (ModelError, OSError):
        raise  # Not the document's fault: the next one would fail too.
    except Exception as error:  # noqa: BLE001
        return Failure(str(error) if isinstance(error, InputError) else f"processing failed ({error!r:.200})")


def isolating(work: Callable[[Sequence[_In]], Iterable[_Out]], items: Sequence[_In]) -> list[_Out | Failure]:
    """`work`'s result for each item. If it raises, it is tried on each half, until only the culprits fail."""
    outcome = attempt(lambda batch: list[_Out | Failure](work(batch)), items)
    if not isinstance(outcome, Failure):
        return outcome
    if len(items) <= 1:
        return [outcome]
    middle = len(items) // 2
    return isolating(work, items[:middle]) + isolating(work, items[middle:])
