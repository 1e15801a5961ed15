"""The geometry of the page's line charts. The template draws them as SVG."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle

from quase_harness.reporting.layout import Placed, Report, grouped

WIDTH, HEIGHT = 360, 220
LEFT, RIGHT, TOP, BOTTOM = 44, WIDTH - 24, 12, HEIGHT - 42

_COLOURS = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
)  # told apart without red and green
_GREY = "#777"
_BASELINE = "without QA"


@dataclass(frozen=True)
class Line:
    name: str
    colour: str
    dashes: str
    points: Sequence[tuple[float, float, float]]
    """Each as x, y and the score."""


@dataclass(frozen=True)
class Chart:
    title: str
    x_name: str
    x_ticks: Sequence[tuple[float, str]]
    y_ticks: Sequence[tuple[float, str]]
    lines: Sequence[Line]


def learning_curves(report: Report) -> list[Chart]:
    """For each task that ran at several training sizes, and each encoder on it."""
    charts = []
    baselines = {
        (cell.task, cell.result["baseline"]["mean"]) for cell in report.placed if "gain" in cell.result
    }
    done = (  # an encoder that another chart shows as its baseline needs none of its own
        cell
        for cell in report.placed
        if cell.done and ("gain" in cell.result or (cell.task, cell.value) not in baselines)
    )
    for (task, encoder), cells in grouped(done, lambda cell: (cell.task, cell.encoder)).items():
        if len(sizes := {cell.result["sizes"]["train"] for cell in cells}) > 1:
            ticks = {math.log(size): f"{size:,}" for size in sorted(sizes)}
            title = f"{task} with {encoder}: {cells[0].result['metric']}"
            charts.append(_chart(title, "training items", ticks, _curves(cells)))
    return charts


def _curves(cells: Sequence[Placed]) -> dict[str, dict[float, float]]:
    def backbone(cell: Placed) -> str:
        return str(cell.result["backbone"]["name"])

    several = len(set(map(backbone, cells))) > 1
    series: dict[str, dict[float, float]] = {}
    for cell in cells:
        baseline = f"{_BASELINE} ({backbone(cell)})" if several else _BASELINE
        for name, arm in ((baseline, "baseline"), (cell.row, "score")):
            if arm in cell.result:
                series.setdefault(name, {})[math.log(cell.result["sizes"]["train"])] = cell.result[arm][
                    "mean"
                ]
    return series


def by_length(cell: Placed) -> Chart | None:
    bins = cell.result["breakdown"]["by_length"]
    if len(bins) < 2:
        return None
    ticks = {
        float(at): "-".join(map(str, sorted({each["from"], each["to"]}))) for at, each in enumerate(bins)
    }
    arms = {_BASELINE: "baseline", cell.row: "score"}
    series = {
        name: dict(zip(ticks, (each[arm] for each in bins), strict=True))
        for name, arm in arms.items()
        if arm in bins[0]
    }
    return _chart(f"{cell.result['metric']} by length", "words", ticks, series)


def _chart(
    title: str, x_name: str, ticks: Mapping[float, str], series: Mapping[str, Mapping[float, float]]
) -> Chart:
    scores = [score for line in series.values() for score in line.values()]
    step = next((step for step in (1, 2, 5, 10, 20) if max(scores) - min(scores) <= 5 * step), 100)
    low, high = math.floor(min(scores) / step), math.ceil(max(scores) / step)
    low -= low == high

    def x(value: float) -> float:
        return round(LEFT + 12 + (RIGHT - LEFT - 24) * (value - min(ticks)) / (max(ticks) - min(ticks)), 1)

    def y(score: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (score / step - low) / (high - low), 1)

    styles = cycle([(colour, dashes) for dashes in ("", "2 3", "8 2 2 2") for colour in _COLOURS])
    lines = [
        Line(
            name,
            *((_GREY, "5 4") if name.startswith(_BASELINE) else next(styles)),
            [(x(at), y(score), score) for at, score in sorted(line.items())],
        )
        for name, line in series.items()
    ]
    x_ticks = [(x(at), name) for at, name in ticks.items()]
    return Chart(
        title, x_name, x_ticks, [(y(at * step), str(at * step)) for at in range(low, high + 1)], lines
    )
