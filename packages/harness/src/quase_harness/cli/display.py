"""Each command's document, for a person at a terminal."""

from collections import Counter
from collections.abc import Mapping, Sequence
from textwrap import indent

from rich.filesize import decimal

from quase_harness.cli.terminal import Document, cell, console, grid, line, new_table, notes
from quase_harness.progress import duration
from quase_harness.request import BY_SOURCE

_CORPORA_IN_FULL = 4
_ROWS = 40


def run(result: Document) -> None:
    source = f"{result['source']} → " if result["source"] else ""
    sizes = result["sizes"]
    line(f"{source}{result['encoder']} → {result['task']} ({result['corpus']})", "bold")
    line(
        f"{result['backbone']['name']}, {result['tune']}; "
        f"{sizes['train']:,} training and {sizes['test']:,} test items"
    )
    if result["status"] != "done":
        line("Not applicable: every QA pair would leak the task's data.", "yellow")
        notes(result)
        return

    table = new_table("", result["metric"], "std", "by seed")
    names = {
        "baseline": "without QA data",
        "score": f"with {result['source']}" if source else result["encoder"],
    }
    for key, name in names.items():
        if arm := result.get(key):
            table.add_row(name, cell(arm["mean"]), cell(arm["std"]), "  ".join(map(cell, arm["runs"])))
    console.print(table)
    if also := result["score"]["also"]:
        line(
            f"Also: {cell(also)}"
            + (f"; without QA data {cell(result['baseline']['also'])}" if source else "")
        )
    if gain := result.get("gain"):
        colour = {"helps": "green", "hurts": "red"}.get(gain["verdict"], "yellow")
        interval = f"95% interval {gain['low']:+.2f} to {gain['high']:+.2f}"
        line(
            f"Gain {gain['mean']:+.2f} ({interval}, p = {gain['p']:.2g}): {gain['verdict']}", f"bold {colour}"
        )
        line(f"The interval covers {gain['covers']}.")
    pretrain(result)


def pretrain(result: Document) -> None:
    for source, qa in (result.get("qa") or {}).get("by_source", {}).items():
        line(f"QA on {source} dev: EM {qa['em']:.2f}, F1 {qa['f1']:.2f}")
    if speed := result.get("pairs_per_second"):
        line(f"Pre-trained on {result['qa_data']['pairs']:,} QA pairs, at {speed:,.0f} a second")
    line(f"Model: {result['model']}")
    notes(result)


def matrix(document: Document) -> None:
    counts = ", ".join(f"{count:,} {status}" for status, count in document["counts"].items())
    if document.get("dry_run"):
        _plan(document)
    else:
        from quase_harness.reporting import Report, writer

        print(writer("table", None)(Report(document["cells"])))
        line("For learning curves, examples and costs: harness report --output report.html", "dim")
    line(f"Cells: {counts}", "bold")


def _plan(plan: Document) -> None:
    def totals(steps: Sequence[Document]) -> list[str]:
        return [
            duration(sum(step["seconds"] for step in steps)),
            decimal(sum(step["bytes"] for step in steps)),
        ]

    to_do = [step for step in plan["steps"] if not step["cached"]]
    longest = sorted(to_do, key=lambda step: -step["seconds"])[:_ROWS]
    if longest:
        table = new_table(
            "step to run" if len(to_do) <= _ROWS else f"the {_ROWS} longest steps to run", "time", "disk"
        )
        for step in longest:
            table.add_row(step["label"], *totals([step]))
        console.print(table)
    table = new_table("kind of step", "cached", "to run", "time", "disk")
    for kind, count in Counter(step["kind"] for step in plan["steps"]).items():
        steps = [step for step in to_do if step["kind"] == kind]
        table.add_row(kind, cell(count - len(steps)), cell(len(steps)), *totals(steps))
    console.print(table)
    for error, count in Counter(each["error"] for each in plan["cells"] if "error" in each).items():
        line(f"{count:,} cell(s) are left out: {error}", "yellow")
    line(
        "{:,} steps to run: roughly {} on this device, and {} of disk".format(len(to_do), *totals(to_do)),
        "bold",
    )


def rank(document: Document) -> None:
    line(f"Sources for {document['task']} ({document['corpus']}), the most promising first", "bold")
    options = [each["options"] for each in document["ranking"]]
    table = new_table("source", "encoder", "LogME", "over no QA data")
    for each in document["ranking"]:
        own = {
            name: value
            for name, value in each["options"].items()
            if name not in ("source", "encoder", *BY_SOURCE)
            and any(other.get(name) != value for other in options)
        }
        source = each["source"] + (f" ({cell(own)})" if own else "")
        table.add_row(source, each["encoder"], f"{each['logme']:.4f}", f"{each['gain']:+.4f}")
    if options:
        console.print(table)
        line("This is a guess from frozen features. `harness run` measures the gain, on the same encoder.")
    for each in document["unranked"]:
        line(f"{each['source']} is not ranked: {each['error']}", "yellow")
    notes(document)


def reproduce(document: Document) -> None:
    if document.get("dry_run"):
        matrix(document)
    elif "text" in document:
        print(document["text"], end="")
    else:
        table = new_table("experiment", "what it shows", justify="left")
        table.columns[0].no_wrap = True
        for each in document["experiments"]:
            table.add_row(each["name"], each["description"])
        console.print(table)


def report(document: Document) -> None:
    if "output" in document:
        line(f"Wrote a report on {len(document['cells']):,} cell(s) to {document['output']}")
    else:
        print(document["text"], end="")


def bench(document: Document) -> None:
    where = "{device}, {threads} threads, {precision}".format(**document)
    line(
        f"{document['backbone']} on {where}: {document['matmul_gflops']:,.0f} GFLOPS in matrix products",
        "bold",
    )
    table = new_table("what", "work", "a second", "of that rate", "peak memory")
    for case in document["cases"]:
        share, peaks = case["share_of_matmul"], case["peak_memory"]
        table.add_row(
            case["name"],
            case["work"],
            f"{case['per_second']:,.0f} {case['unit']}",
            f"{share:.0f}%" if share else "",
            decimal(peaks["host"]) + (f", GPU {decimal(peaks['gpu'])}" if "gpu" in peaks else ""),
        )
    console.print(table)
    notes(document)


def check(outcome: Document) -> None:
    for row in outcome["checks"]:
        line(
            f"{'ok    ' if row['passed'] else 'FAILED'} {row['plugin']} {row['check']}",
            None if row["passed"] else "red",
        )
        if not row["passed"]:
            line(indent(row["trace"] or row["cause"], " " * 7))


def list_cache(listing: Document) -> None:
    _entries(listing["entries"])
    line(f"{len(listing['entries']):,} entries, {decimal(listing['bytes'])}, in {listing['home']}", "bold")


def prune_cache(outcome: Document) -> None:
    _entries(outcome["removed"])
    verb = "Would remove" if outcome["dry_run"] else "Removed"
    line(f"{verb} {len(outcome['removed']):,} entries, {decimal(outcome['bytes'])}", "bold")


def _entries(entries: Sequence[Document]) -> None:
    table = new_table("id", "size", "last used", "what", justify="left")
    table.columns[0].no_wrap = True
    for each in sorted(entries, key=lambda each: -each["bytes"])[:_ROWS]:
        kind, _, name = each["id"].partition("/")
        table.add_row(f"{kind}/{name[:8]}", decimal(each["bytes"]), each["last_used"][:10], each["label"])
    if entries:
        console.print(table)
    if len(entries) > _ROWS:
        line(f"These are the {_ROWS} largest; --json gives all.", "dim")


def predict(document: Document) -> None:
    if "output" in document:
        line(f"Wrote {document['items']:,} predictions to {document['output']}")
    else:
        print(document["text"], end="")  # not through rich, which would turn tabs into spaces


def list_plugins(listing: Document) -> None:
    table = new_table("kind", "name", "package", "description", justify="left")
    for kind in ("source", "encoder", "task", "experiment"):
        for plugin in listing[f"{kind}s"]:
            table.add_row(kind, plugin["name"], plugin["package"], plugin["description"])
    console.print(table)
    for error in listing["errors"]:
        line(f"{error['package']}: {error['error']}", "red")


def list_data(listing: Document) -> None:
    corpora = listing["corpora"]
    if len(corpora) <= _CORPORA_IN_FULL:
        fetch_data(listing)
        return
    table = new_table("name", "used by", "files here", "licence", justify="left")
    for corpus in corpora:
        here = [file["state"] != "missing" for file in corpus["files"] if file["role"] != "other"]
        table.add_row(corpus["name"], corpus["used_by"], f"{sum(here)} of {len(here)}", corpus["licence"])
    console.print(table)
    line("For addresses, hashes and the citation: harness data list NAME")


def fetch_data(listing: Document) -> None:
    for corpus in listing["corpora"]:
        line(f"{corpus['name']} ({corpus['used_by']})", "bold")
        for key in ("licence", "citation", "how_to_get", "note"):
            if corpus[key]:
                line(f"  {key.replace('_', ' ').capitalize()}: {corpus[key]}")
        for file in corpus["files"]:
            state = "here, but not the published file" if file["state"] == "differs" else file["state"]
            line(f"  {file['role']}: {file['found'] or file['path']} ({state})")
            if file["make"]:
                line("    made from other files, which are downloaded", "dim")
            for key in ("url", "member", "sha256"):
                if file[key]:
                    line(f"    {key}: {file[key]}", "dim")


def inspect(figures: Document) -> None:
    for name, value in figures.items():
        if not isinstance(value, Mapping):
            line(f"{name}: {cell(value)}")
        elif name != "skipped_at" and (value or name == "skipped"):
            line(f"{name}:" if value else f"{name}: none")
            for key, each in value.items():
                places = figures["skipped_at"].get(key) if name == "skipped" else None
                line(f"  {key}: {cell(each)}" + (f" (first at {'; '.join(places)})" if places else ""))


def score(figures: Document) -> None:
    inspect({name: value for name, value in figures.items() if name != "per_label"})
    grid("label", figures.get("per_label", {}))
