"""An experiment's document as tables and paragraphs."""

from quase_harness.jobs import Facts
from quase_harness.reporting.layout import grouped
from quase_harness.reporting.tables import Parts, Table


def parts_of(experiment: Facts) -> Parts:
    rows = grouped(experiment["figures"], lambda each: each["row"])
    figures = Table(
        f"{experiment['name']}: {experiment['title']}",
        ["", *dict.fromkeys(each["column"] for each in experiment["figures"])],
        [[name, *map(_beside, row)] for name, row in rows.items()],
        note="Measured here, with the published figure in brackets. A margin is that of a 95% interval.",
    )
    claims = [
        Table(
            f"{claim['verdict'].capitalize()}: {claim['claim']}",
            ["evidence", "outcome", "by"],
            [
                [each["what"], each["outcome"], _measured(each, "difference", "+")]
                for each in claim["evidence"]
            ],
            names=2,
        )
        if claim["evidence"]
        else f"Not tested: {claim['claim']}"
        for claim in experiment["claims"]
    ]
    differences = experiment["differences"]
    return [
        figures if rows else figures.title,
        *claims,
        *([f"Unlike in the paper, {'; '.join(differences)}."] if differences else []),
        *experiment["notes"],
        *(f"Failed: {error}" for error in experiment["errors"]),
    ]


def _beside(figure: Facts) -> str:
    published = figure["published"]
    shown = f"{published:g}" if isinstance(published, float) else published
    return (_measured(figure, "measured") or "-") + ("" if published is None else f" ({shown})")


def _measured(figure: Facts, name: str, sign: str = "") -> str:
    value, margin = figure[name], figure["margin"]
    if margin is not None:
        return f"{value:+.1f} ± {margin:.1f}"
    return f"{value:{sign}.1f}" if isinstance(value, float) else "" if value is None else str(value)
