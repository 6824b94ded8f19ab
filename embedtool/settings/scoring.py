"""What `evaluate` scores models on."""

from dataclasses import dataclass
from pathlib import Path

from embedtool.settings.base import Settings, setting


@dataclass(frozen=True, kw_only=True)
class Scoring(Settings):
    """Test files, and how they are used."""

    similarity: tuple[str, ...] = setting(
        (), "Word pairs with people's ratings, such as WordSim-353.", Path, multiple=True, metavar="FILE"
    )
    analogies: tuple[str, ...] = setting(
        (), "Analogies, four words a line, such as questions-words.txt.", Path, multiple=True, metavar="FILE"
    )
    analogy_words: int = setting(30_000, "Ask and answer analogies within the vocabulary's first N words.", int, min=4)
    top: int = setting(10, "Words of each topic that count in coherence and diversity.", int, min=2, max=100)
    queries: str | None = setting(
        None, "Queries for retrieval scores: one a line, or a table or JSON Lines with ids.", Path, metavar="FILE"
    )
    qrels: str | None = setting(None, "Query, document and grade on each line.", Path, metavar="FILE")
    latent_weight: float | None = setting(None, "As in `embedtool search`.", float, min=0, max=1)
