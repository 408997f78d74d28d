"""Prints the quality tables: every ranker through the real pipeline, beside the peers and the published figures."""

import argparse
import contextlib
import io
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.datasets import BENCHMARKS, HELD_OUT_FIELD, dev_sets, read
from benchmarks.processes import peer
from benchmarks.published import MU_2020, ORTIZ_2010
from benchmarks.tables import dev_cells, fractions, print_header, print_row
from pipelines import cli
from pipelines.results import Run
from ske_core.evaluation.gold import Answer, locate_gold
from ske_core.evaluation.protocols import SEMEVAL, SKE, Protocol
from ske_core.rankers import NAMES, Model
from ske_core.training.dev import DevSet

Figures = dict[str, Any]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--models", nargs="*", default=NAMES, help="names or folders")
    parser.add_argument("--tables", nargs="+", choices=_TABLES, default=list(_TABLES))
    parser.add_argument("--peers", type=Path, help="the environment that `make peers` made")
    parser.add_argument("--work", type=Path, default=Path("out/quality"), help="finished runs in it are reused")
    parser.add_argument("--flags", nargs=argparse.REMAINDER, default=[], help="further options of `ske extract`")
    args = parser.parse_args()
    for name in args.tables:
        _TABLES[name](args)


def _abstracts(args: argparse.Namespace) -> None:
    files = [args.data / "benchmarks" / f"{name}.test.jsonl.gz" for name in BENCHMARKS]
    files.append(args.data / "train" / f"{HELD_OUT_FIELD}.train.jsonl.gz")
    print_header("F1@5 / F1@10", *BENCHMARKS.values(), "Mean", "Economics")
    reports = {}
    for model in args.models:
        reports[Path(model).name] = [_ours(args, model, file, SKE) for file in files]
        _print_scores(f"`{Path(model).name}`", [(r["f1@5"], r["f1@10"]) for r in reports[Path(model).name]])
    for name in ("YAKE", "KeyBERT") if args.peers else ():
        _print_scores(name, [(r["f1@5"], r["f1@10"]) for r in (_theirs(args, name.lower(), file) for file in files)])
    for name, scores in MU_2020.items():
        _print_scores(f"{name}, published", [*scores, ()])
    print()
    print_header("", *BENCHMARKS.values(), "Economics")
    for number, (model, figures) in enumerate(reports.items()):
        shares = (
            {"candidate_coverage": "Candidate coverage", "overlapping_share": "Gold that overlaps"}
            if number == 0
            else {}
        )
        shares |= {"overlapping_recall@10": f"Of it, in `{model}`'s top 10"} if model.startswith("ske") else {}
        for key, label in shares.items():
            print_row(label, *(f"{report[key]:.1%}" for report in figures))
    print()


def _papers(args: argparse.Namespace) -> None:
    print_header("SemEval-2010", "F@5", "F@10", "P@15", "R@15", "F@15", "Published", "Readers' F@15", "Published")
    for model in args.models:
        report = _ours(args, model, args.data / "fulltext" / "semeval2010.test.jsonl.gz", SEMEVAL)
        *ours, readers = (
            f"{100 * report[key]:.2f}"
            for key in ("f1@5", "f1@10", "precision@15", "recall@15", "f1@15", "reader_f1@15")
        )
        published = [f"{value:.2f}" for value in ORTIZ_2010.get(model, ())] or ["", ""]
        print_row(f"`{Path(model).name}`", *ours, published[0], readers, published[1])


def _dev(args: argparse.Namespace) -> None:
    """What decides between the shipped models."""
    sets = {name: DevSet(documents) for name, documents in dev_sets(args.data).items()}
    print()
    print_header("", *sets, "Mean")
    for model in (model for model in map(Model.find, args.models) if model.kind == "span"):
        print_row(f"`{Path(model.name).name}`", *dev_cells(sets.values(), model.load()))


_TABLES = {"abstracts": _abstracts, "papers": _papers, "dev": _dev}


def _ours(args: argparse.Namespace, model: str, file: Path, protocol: Protocol) -> Figures:
    folder = args.work / file.name.split(".")[0]
    with contextlib.redirect_stderr(io.StringIO()) as said:
        failed = cli.main(
            ["extract", str(file), "--output", str(folder), "--model", model, "--top-k", "15", *args.flags]
        )
    if failed:
        sys.exit(said.getvalue())
    return protocol.evaluate(result.answer() for result in Run.open(str(folder)).results())


def _theirs(args: argparse.Namespace, name: str, file: Path) -> Figures:
    stored = args.work / f"{name}-{file.name.split('.')[0]}.jsonl"
    if not stored.exists():
        stored.parent.mkdir(parents=True, exist_ok=True)
        stored.write_text(peer(args.peers, name, file).output)
    pairs = zip(read(file), map(json.loads, stored.read_text().splitlines()), strict=True)
    return SKE.evaluate(Answer(phrases, locate_gold(document, [])) for document, phrases in pairs)


def _print_scores(name: str, scores: Sequence[Sequence[float]]) -> None:
    *benchmarks, other_field = scores
    mean = [sum(column) / len(column) for column in zip(*benchmarks, strict=True)] if all(benchmarks) else []
    print_row(name, *map(fractions, [*benchmarks, mean, other_field]))


if __name__ == "__main__":
    main()
