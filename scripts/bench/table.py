"""Results, and the Markdown tables that show them."""

from dataclasses import dataclass, field

from .process import Run

Figures = dict[str, float | str]


@dataclass
class Row:
    """One tool's result. Ratios are taken against the fastest `reference` row: a peer, or our own plain case."""

    tool: str
    seconds: float | None = None
    memory: int | None = None
    figures: Figures = field(default_factory=dict)
    note: str = ""
    reference: bool = False

    @classmethod
    def of(cls, tool: str, run: Run, figures: Figures | None = None, *, reference: bool = False) -> "Row":
        """The row of a measured run."""
        return cls(tool, run.seconds, run.memory, figures or {}, reference=reference)


@dataclass
class Table:
    """Rows that did the same job."""

    title: str
    rows: list[Row]

    def markdown(self) -> str:
        """The table under its title, without the columns that are empty."""
        times = [row.seconds for row in self.rows if row.reference and row.seconds]
        names = list(dict.fromkeys(name for row in self.rows for name in row.figures))
        header = ["Tool", "Time", "Speed-up", "Own memory", *names, "Note"]
        body = [cells(row, min(times, default=None), names) for row in self.rows]
        columns = [column for column in zip(header, *body, strict=True) if any(column[1:])]
        lines = ["| " + " | ".join(line) + " |" for line in zip(*columns, strict=True)]
        return "\n".join([f"### {self.title}", "", lines[0], "|---" * len(columns) + "|", *lines[1:], ""])


def cells(row: Row, reference_seconds: float | None, names: list[str]) -> list[str]:
    """A row's cells as text."""
    return [
        row.tool,
        f"{row.seconds:.{2 if row.seconds >= 1 else 3}f} s" if row.seconds else "",
        f"{reference_seconds / row.seconds:.2f}x" if row.seconds and reference_seconds else "",
        f"{row.memory / 2**20:,.0f} MiB" if row.memory else "",
        *(figure_text(row.figures.get(name, "")) for name in names),
        row.note,
    ]


def figure_text(value: float | str) -> str:
    """Four significant digits, or a whole number."""
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def verdict(holds: bool) -> str:
    """A check's outcome; a failure stands out."""
    return "yes" if holds else "NO"
