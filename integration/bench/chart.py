"""A bar chart as SVG."""
from dataclasses import dataclass
from xml.sax.saxutils import escape

WIDTH, LABELS, VALUES, TITLE, ROW, BAR = 740, 260, 130, 40, 28, 18
# Each has a contrast of over 4:1 against both white and near-black, since an image cannot know its page's theme.
GREY, BLUE = "#747b85", "#2b7bde"


@dataclass
class Bar:
    label: str
    seconds: float
    ours: bool


def bar_chart(title: str, bars: list[Bar]) -> str:
    """Shortest first, on a linear scale. Each of the others is also given as a multiple of ours."""
    bars = sorted(bars, key=lambda bar: bar.seconds)
    ours = next(bar.seconds for bar in bars if bar.ours)
    height = TITLE + ROW * len(bars)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}"'
        f' role="img" font-family="system-ui, sans-serif" font-size="14" fill="{GREY}">',
        f"  <title>{escape(title)}</title>",
        f'  <text x="{WIDTH // 2}" y="20" text-anchor="middle" font-weight="bold">{escape(title)}</text>',
    ]
    for row, bar in enumerate(bars):
        top, length = TITLE + ROW * row, (WIDTH - LABELS - VALUES) * bar.seconds / bars[-1].seconds
        value = f"{bar.seconds:.3f} s" if bar.ours else f"{bar.seconds:.2f} s ({bar.seconds / ours:.0f}×)"
        lines += [
            f'  <g fill="{BLUE}" font-weight="bold">' if bar.ours else "  <g>",
            f'    <text x="{LABELS - 10}" y="{top + 14}" text-anchor="end">{escape(bar.label)}</text>',
            f'    <rect x="{LABELS}" y="{top}" width="{length:.1f}" height="{BAR}"/>',
            f'    <text x="{LABELS + length + 8:.1f}" y="{top + 14}">{value}</text>',
            "  </g>",
        ]
    return "\n".join([*lines, "</svg>\n"])
