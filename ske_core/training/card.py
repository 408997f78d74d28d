"""The model card that is written beside the weights."""

from collections import Counter
from dataclasses import dataclass

from ske_core.training.dev import DevResult


@dataclass(frozen=True, slots=True)
class Provenance:
    """What only the caller knows: the model's name, the command that made it, and its data with the rights to it."""

    name: str
    command: str
    data: str


def describe_gold(census: Counter[str]) -> str:
    """How much of the gold an extractor can learn from."""
    gold = max(census["gold"], 1)
    return (
        f"{census['documents']:,} documents with {census['gold']:,} gold phrases: {census['absent'] / gold:.1%} are "
        f"absent from the text and {census['missed'] / gold:.1%} are missed by the miner. "
        f"{census['unusable']:,} documents have no gold among their candidates and are left out."
    )


def model_card(provenance: Provenance, method: str, census: Counter[str], dev: DevResult) -> str:
    return f"""# {provenance.name}

{method} Its settings are in `model.json`.

## Data

{provenance.data}

{describe_gold(census)}

## Command

```sh
{provenance.command}
```

## Figures

On {dev.documents:,} dev documents, under the `ske` protocol: F1@5 {dev.f1_at_5:.3f}, F1@10 {dev.f1_at_10:.3f}.

## Limits

English only. It finds phrases that stand in the text, in the style of its training labels; expect lower figures on
other kinds of text.
"""
