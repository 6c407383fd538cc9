"""Scores as a table for the terminal, and as a chart."""

from collections.abc import Iterator, Sequence

from django.template.loader import render_to_string
from django.utils import translation

from devctl.devices import Json
from devctl.text import clip
from smarthome.chat.comparison.scores import Score

HEADINGS = {
    "provider": "Provider", "model": "Model", "right": "Right", "declined": "Declined", "wrong": "Wrong",
    "failed": "Failed", "median_ms": "Median ms", "p95_ms": "95% ms", "input_tokens": "Tokens in",
    "output_tokens": "Tokens out",
}  # fmt: skip
TEXT_COLUMNS = 2
# Told apart by lightness as well as by hue: (the bar, the figure on it)
COLOURS = {
    "right": ("#14705c", "#fff"), "declined": ("#cfd6dc", "#1c2226"), "wrong": ("#f08a4b", "#1c2226"),
    "failed": ("#30363d", "#fff"),
}  # fmt: skip
BAR_LEFT, BAR_WIDTH, FIRST_ROW, ROW_HEIGHT = 220, 400, 84, 48


def table(scores: Sequence[Score]) -> str:
    summaries = [each.summary() for each in scores]
    rows = [[*HEADINGS.values()], *([shown(each[name]) for name in HEADINGS] for each in summaries)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(widths[at]) if at < TEXT_COLUMNS else cell.rjust(widths[at]) for at, cell in enumerate(row)
        )
        for row in rows
    )


def shown(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else clip(str(value or "-"), 30)


def mistakes(scores: Sequence[Score]) -> Iterator[str]:
    """What each provider would have done wrong, and why any failed."""
    for score in scores:
        for result in score.results:
            if result.verdict == "wrong":
                case = result.case
                yield f"{score.provider}, row {case.row}: {clip(case.sentence, 100)}"
                yield f"  expected  {clip(case.expected, 300)}\n  would do  {clip(result.did, 300)}"
        for reason in dict.fromkeys(str(each.trial.notice) for each in score.results if each.trial.failed):
            yield f"{score.provider} failed: {clip(reason, 300)}"
        if unsent := score.sentences - len(score.results):
            yield f"{score.provider} kept failing, so the last {unsent} sentences were not sent."


def chart(scores: Sequence[Score], title: str) -> str:
    """One SVG file that needs no other: a stacked bar for each provider."""
    rows = [chart_row(score, FIRST_ROW + ROW_HEIGHT * number) for number, score in enumerate(scores)]
    legend = [{"name": name, "fill": COLOURS[name][0], "x": BAR_LEFT + 100 * at} for at, name in enumerate(COLOURS)]
    height = FIRST_ROW + ROW_HEIGHT * len(rows) + 8
    with translation.override("en"):  # numbers are coordinates here
        return render_to_string(
            "chat/compare_chart.svg", {"title": clip(title, 90), "rows": rows, "legend": legend, "height": height}
        )


def chart_row(score: Score, y: int) -> Json:
    summary, bars, x = score.summary(), [], float(BAR_LEFT)
    for verdict, count in score.counts.items():
        width = BAR_WIDTH * count / score.sentences
        fill, ink = COLOURS[verdict]
        if count:
            place = {"x": round(x, 1), "width": round(width, 1), "middle": round(x + width / 2, 1)}
            bars.append({"verdict": verdict, "count": count, "fill": fill, "ink": ink, **place})
        x += width
    tokens = summary["input_tokens"] + summary["output_tokens"]
    texts = {"model": clip(summary["model"], 30), "median": shown(summary["median_ms"]), "tokens": shown(tokens)}
    return {"provider": score.provider, "y": y, "bars": bars, **texts}
