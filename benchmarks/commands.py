"""Time every command and its Python equivalent, on a stored corpus and some files. This adds corpora and versions.

python benchmarks/commands.py --corpus news --text more.jsonl --train timebank/ --test aquaint/
"""

import argparse
import logging
import os
import shlex
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path

import typer.main
from timing import CLI_COMMAND, time_call, time_commands

import eventdb
from eventdb.cli.main import app

QUERY = "SELECT * FROM current_events WHERE corpus = 'new-1' LIMIT 10000"


def generate_cases(
    corpora: list[str], text_path: Path, train_path: Path, test_path: Path
) -> Iterator[tuple[str, Callable[[], object] | None]]:
    """Yield each command with its Python equivalent. Where a repetition would be a no-op, they use different names."""
    db, corpus, corpus_options = eventdb.connect(), corpora[0], " ".join(f"--corpus {name}" for name in corpora)
    db.load(train_path, corpus="train")
    db.load(test_path, corpus="test")
    Path("short.txt").write_text("Talks about the ceasefire collapsed on Monday.")
    yield "tag short.txt", lambda: list(db.tag("short.txt"))
    yield f"tag {text_path} --output out.jsonl", lambda: db.tag(text_path).write(output="out.jsonl")
    yield f"load {text_path} --corpus new-1", lambda: db.load(text_path, corpus="new-2")
    db.models.show("starter")  # Imports the built-in model, which happens once.
    yield "tag --corpus new-1", lambda: db.tag(corpus="new-2")
    yield f"concordance government --corpus {corpus}", lambda: db.concordance("government", corpus=corpus)
    yield f'sql --csv "{QUERY}"', lambda: db.sql(QUERY)
    yield "corpora list", lambda: db.corpora.list()
    yield f"corpora show {corpus}", lambda: db.corpora.show(corpus)
    yield (
        f"corpora subset tenth-1 --corpus {corpus} --fraction 0.1",
        lambda: db.corpora.subset("tenth-2", corpus=corpus, fraction=0.1),
    )
    db.bootstrap("nouns", corpus=corpora, rounds=0)  # Sums the counts, which later versions share.
    yield f"bootstrap nouns {corpus_options}", lambda: db.bootstrap("nouns", corpus=corpora)
    yield "tag short.txt --model nouns", lambda: list(db.tag("short.txt", model="nouns"))
    yield "explain nouns protest", lambda: db.explain("nouns", "protest")
    yield "seeds show nouns", lambda: db.seeds.show("nouns")
    yield "seeds diff nouns", lambda: db.seeds.diff("nouns")
    yield "seeds export nouns", lambda: db.seeds.export("nouns")
    yield (
        "seeds revise nouns --reject year=NONEVENT --name child",
        lambda: db.seeds.revise("nouns", reject=["year=NONEVENT"], name="child"),
    )
    yield "train events --corpus train", lambda: db.train("events", corpus="train")
    yield "crossval --corpus train --folds 2", lambda: db.crossval(corpus="train", folds=2)
    yield "evaluate events --corpus test", lambda: db.evaluate("events", corpus="test")
    yield f"experiment modes {corpus_options} --test test", lambda: db.experiment("modes", corpus=corpora, test="test")
    yield "explain events protest", lambda: db.explain("events", "protest")
    db.tag(corpus="test", model="events")
    mention_id = db.sql("SELECT max(id) FROM mentions")[0]["max"]
    yield f"explain --mention {mention_id}", lambda: db.explain(mention=mention_id)
    yield "features tree events", lambda: db.features.tree("events")
    yield "features selected events", lambda: db.features.selected("events")
    for model in ("nouns", "events"):
        yield (
            f"report {model} --corpus test --output {model}.html",
            lambda model=model: db.report(model, corpus="test", output=f"{model}.html"),
        )
    yield "models list", lambda: db.models.list()
    yield "models show nouns", lambda: db.models.show("nouns")
    yield "models diff nouns child", lambda: db.models.diff("nouns", "child")
    yield "models reproduce nouns", lambda: db.models.reproduce("nouns")
    yield "models export nouns m.eventdb", lambda: db.models.export("nouns", "m.eventdb")
    db.models.import_("m.eventdb", "copy")  # Stores the counts, which later copies share.
    yield "models import m.eventdb --name copy-1", lambda: db.models.import_("m.eventdb", "copy-2")
    yield "models delete copy-1", lambda: db.models.delete("copy-2")
    first_id, second_id = (row["document"] for row in db.documents.list(corpus="new-1")[:2])
    yield "documents list --corpus new-1", lambda: db.documents.list(corpus="new-2")
    yield f"documents show --corpus new-1 {shlex.quote(first_id)}", lambda: db.documents.show(first_id, corpus="new-2")
    yield (
        "documents export --corpus new-1 --output d.jsonl",
        lambda: db.documents.export(corpus="new-2", output="d.jsonl"),
    )
    yield (
        f"documents delete --corpus new-1 {shlex.quote(first_id)}",
        lambda: db.documents.delete(first_id, corpus="new-2"),
    )
    yield (
        f"documents delete --purge --corpus new-1 {shlex.quote(second_id)}",
        lambda: db.documents.delete(second_id, corpus="new-2", purge=True),
    )
    yield "corpora rename new-1 old-1", lambda: db.corpora.rename("new-2", "old-2")
    yield "corpora delete old-1", lambda: db.corpora.delete("old-2")
    for name in ("url", "status", "migrate", "shell"):
        yield f"db {name}", lambda name=name: getattr(db.db, name)()
    yield "db backup all.dump", lambda: db.db.backup("all.dump")
    first_db, second_db = (eventdb.connect(home=home) for home in ("first", "second"))
    try:
        url, _ = first_db.db.url(), second_db.db.url()
        yield f"db restore all.dump --db {url}", lambda: second_db.db.restore("all.dump")
    finally:
        first_db.db.stop()
        second_db.db.stop()
    db.sql("CHECKPOINT", write=True)  # Otherwise the first stop would flush the writes of all other cases.
    yield "db stop", None


def run_benchmark(corpora: list[str], **paths: Path) -> None:
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # psql exits at the end of its input.
    logging.disable(logging.WARNING)
    untimed_names = {
        f"{name} {subcommand}".strip()
        for name, command in typer.main.get_command(app).commands.items()
        for subcommand in getattr(command, "commands", [""])
    }
    print("| Command | Command line | Python |\n|---|---|---|")
    for command, function in generate_cases(corpora, **paths):
        cli_seconds = time_commands([*CLI_COMMAND, *shlex.split(command)])
        if function is None:  # `db stop` needs a running server.
            db = eventdb.connect()
            db.db.url()
            function = db.db.stop
        print(f"| `{command}` | {cli_seconds:.2f} | {time_call(function)[1]:.2f} |", flush=True)
        untimed_names = {name for name in untimed_names if not command.startswith(name)}
    for report_path in sorted(Path().glob("*.html")):
        print(f"{report_path}: {report_path.stat().st_size / 1e6:.1f} MB")
    if untimed_names:
        sys.exit(f"Not timed: {', '.join(sorted(untimed_names))}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--corpus", dest="corpora", action="append", required=True, help="stored text to bootstrap from"
    )
    parser.add_argument("--text", dest="text_path", type=os.path.abspath, required=True, help="text to load and tag")
    parser.add_argument(
        "--train", dest="train_path", type=os.path.abspath, required=True, help="labelled text to train on"
    )
    parser.add_argument(
        "--test", dest="test_path", type=os.path.abspath, required=True, help="labelled text to evaluate on"
    )
    options = vars(parser.parse_args())
    with tempfile.TemporaryDirectory() as temporary_directory, chdir(temporary_directory):
        run_benchmark(**options)
