"""Find the keyphrases of one text, and highlight them."""

import argparse
import os
import sys

from pipelines.cli import options
from pipelines.cli.console import print_json, print_table, say
from ske_core.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", default="-", type=options.path, metavar="FILE", help="default: - (standard input)"
    )
    parser.add_argument("--json", action="store_true", help="print a JSON object for each phrase")
    options.add_model(parser)


def run(args: argparse.Namespace) -> None:
    from schemas.keyphrases import phrase_entry
    from ske_core.candidates import prepare
    from ske_core.documents import Document
    from ske_core.extraction import extract
    from ske_core.highlight import as_ansi
    from ske_core.text.language import looks_foreign

    model, selection = options.model_of(args)
    text = _read(args.file)
    tagged = prepare(Document("", {"text": text}), model.pattern)
    (phrases,) = extract(model.load(args.device), [tagged], selection)
    if args.json:
        for phrase in phrases:
            print_json(phrase_entry(phrase))
    else:
        if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
            print(as_ansi(text.rstrip(), "text", phrases), end="\n\n")
        print_table([[phrase.score, phrase.text] for phrase in phrases])
    if looks_foreign(tagged.tokens.words):
        say("The text is not English. Expect poor phrases.")


def _read(name: str) -> str:
    from pipelines.inputs.readers import refuse_binary
    from pipelines.inputs.rows import MAX_RECORD_BYTES, TOO_LARGE
    from pipelines.storage import absolute, storage_for

    if name == "-":
        if sys.stdin.isatty():
            say("Type or paste the text, then press Ctrl-D.")
        name, content = "standard input", sys.stdin.buffer.read(MAX_RECORD_BYTES + 1)
    else:
        with storage_for(name).open(absolute(name)) as file:
            content = file.read(MAX_RECORD_BYTES + 1)
    try:
        refuse_binary(content)
        if len(content) > MAX_RECORD_BYTES:
            raise InputError(TOO_LARGE)
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: invalid UTF-8 at byte {error.start + 1}; save it as UTF-8") from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
