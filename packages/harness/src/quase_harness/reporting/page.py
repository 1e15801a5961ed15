"""The report as one HTML page, which has no script and loads nothing."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from rich.filesize import decimal

from quase_harness.progress import duration
from quase_harness.reporting import charts, tables
from quase_harness.reporting.layout import Placed, Report


def html(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader(__package__ or ""),
        autoescape=True,
        undefined=StrictUndefined,
        lstrip_blocks=True,
    )
    environment.filters |= {"size": decimal, "duration": duration}
    gains = [cell.result["gain"] for cell in report.placed if "gain" in cell.result]
    strongest = max([1.0, *(abs(gain["mean"]) for gain in gains)])
    anchors = {id(cell): f"cell-{number}" for number, cell in enumerate(report.placed, 1)}

    def shade(cell: Placed) -> str:
        """Blue for a gain and orange for a loss, on one scale for all grids."""
        gain = cell.result.get("gain", {}).get("mean", 0)
        return f"rgb({'0 114 178' if gain > 0 else '213 94 0'} / {0.55 * abs(gain) / strongest:.2f})"

    environment.globals |= {
        "tables": tables,
        "charts": charts,
        "shade": shade,
        "anchor": lambda cell: anchors[id(cell)],
    }
    return environment.get_template("page.html").render(report=report, gains=gains)
