"""What `export` writes."""

from dataclasses import dataclass

from embedtool.settings.base import Settings, setting


@dataclass(frozen=True, kw_only=True)
class Exporting(Settings):
    """Which of a folder's arrays goes in the file."""

    rows: str | None = setting(
        None,
        "Whose vectors go in csv or projector.  [default: documents for csv, if there are any; otherwise words]",
        ("words", "documents"),
    )
    matrix: str | None = setting(
        None, "The matrix that goes in matrix-market.  [default: documents]", ("documents", "cooccurrence")
    )
