"""LDA's settings."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from embedtool.models.topics.settings import TopicSettings
from embedtool.settings.base import setting


@dataclass(frozen=True, kw_only=True)
class LdaSettings(TopicSettings):
    seed_words: str | None = setting(
        None, "Named topics to grow from a few words: YAML, as in `health: [care, insurance]`.", Path, metavar="FILE"
    )
    iterations: int | None = setting(
        None, "Gibbs sweeps over the tokens.  [default: until the likelihood stops rising]", int, min=1
    )
    alpha: float | None = setting(
        None,
        "The prior on each topic in a document, to start with.  [default: by the documents' length]",
        float,
        min=1e-6,
        max=1e6,
    )
    beta: float = setting(
        0.01, "The prior on each word in a topic, to start with; unless given, up to 0.03.", float, min=1e-6, max=1e6
    )
    optimize_every: int = setting(10, "Sweeps between updates of the priors; 0 fixes them.", int, min=0)

    @cached_property
    def seeds(self) -> dict[str, list[str]]:
        """Each seeded topic's name and words."""
        from embedtool.models.lda.seeds import read_seeds  # loads Numba, which --help does without

        return read_seeds(Path(self.seed_words), self.topics) if self.seed_words else {}

    def named_words(self) -> list[str]:
        return [word for words in self.seeds.values() for word in words]
