"""Print benchmark results as Markdown tables."""


def print_heading(title, *columns):
    print(f"\n### {title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells):
    print("|", " | ".join(map(_format_cell, cells)), "|")


def format_ratio(ratio, target):
    """Format regviz's improvement `ratio` and whether it reaches `target`."""
    if ratio is None:
        return None
    return f"{ratio:.2f}× (target {target:g}×: {'met' if ratio >= target else 'MISSED'})"


def _format_cell(cell):
    if cell is None:
        return "–"
    if isinstance(cell, float):
        return f"{cell:,.0f}" if cell >= 100 else f"{cell:.1f}"
    return str(cell)
