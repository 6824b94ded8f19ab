"""A paragraph for a paper's methods section, made from the manifest, and the works that it cites."""

from collections.abc import Sequence

from embedtool.models.fitted import FittedModel
from embedtool.settings import VERSION
from embedtool.settings.base import Record
from embedtool.study.prevalence import Prevalence

_COHERENCE = (
    "Bouma, G. (2009). Normalized (pointwise) mutual information in collocation extraction. Proceedings of GSCL, 31–40."
)
_INTERVALS = (
    "MacKinnon, J. G. and White, H. (1985). Some heteroskedasticity-consistent covariance matrix estimators with "
    "improved finite sample properties. Journal of Econometrics 29, 305–325.",
    "Zou, G. Y. and Donner, A. (2008). Construction of confidence limits about effect measures: a general approach. "
    "Statistics in Medicine 27, 1693–1702.",
)


def describe(model: FittedModel, prevalences: Sequence[Prevalence]) -> Record:
    sentences, references = [_corpus(model), _vocabulary(model), *_fitting(model)], [*model.kind.references]
    if model.has_topics and model.folder.has("index"):
        sentences.append("Coherence is the NPMI (Bouma 2009) of each topic's top ten words in the training documents.")
        references.append(_COHERENCE)
    if prevalences:
        sentences += _shares(model, prevalences)
        references += _INTERVALS
    return {"text": " ".join(filter(None, sentences)), "references": sorted(references)}


def removals(model: FittedModel) -> dict[str, str]:
    """For each filter that took words out, by the name of its setting, what those words were."""
    settings, summary = model.folder.manifest.settings, model.folder.manifest.summary
    lists = [name for name in str(settings.get("stopwords")).split(",") if name != "auto"]
    reasons = {
        "stopwords": f"stop words ({', '.join(dict.fromkeys([*summary.get('stopword_languages', []), *lists]))})",
        "numbers": "bare numbers and lone letters",
        "min_count": f"words seen fewer than {settings.get('min_count')} times",
        "max_vocab": f"words beyond the {settings.get('max_vocab') or 0:,} commonest",
        "vocab": f"words that are not in {settings.get('vocab')}",
        "min_docs": f"words in fewer than {settings.get('min_docs')} documents",
        "max_doc_share": f"words in more than {100 * (settings.get('max_doc_share') or 1):g}% of the documents",
    }
    applied = summary.get("words_removed", {}) | {name: settings.get(name) for name in ("max_vocab", "vocab")}
    applied["min_count"] = (settings.get("min_count") or 1) > 1
    return {name: reason for name, reason in reasons.items() if applied.get(name)}


def _corpus(model: FittedModel) -> str:
    settings, summary = model.folder.manifest.settings, model.folder.manifest.summary
    if not summary.get("documents") or not summary.get("tokens"):
        return ""
    units = "paragraphs" if settings.get("document") == "paragraph" else "documents"
    if settings.get("split_every"):
        units = f"passages of at most {settings['split_every']:,} words"
    sentence = f"The corpus was read as {summary['documents']:,} {units}, with {summary['tokens']:,} tokens in all."
    steps = {
        "lower-cased": settings.get("tokenizer") not in (None, "whitespace") and not settings.get("keep_case"),
        f"matched by the pattern {settings.get('token_pattern')}": settings.get("token_pattern"),
        f"stemmed with the Snowball stemmer for {str(settings.get('stem')).title()}": settings.get("stem"),
        f"joined into phrases where their NPMI reached {settings.get('phrase_threshold')}": settings.get("phrases"),
    }
    taken = [step for step, applied in steps.items() if applied]
    return f"{sentence} Tokens were {_listed(taken)}." if taken else sentence


def _vocabulary(model: FittedModel) -> str:
    if removed := list(removals(model).values()):
        return f"We removed {_listed(removed)}, which left {len(model.words):,} distinct words."
    return f"The vocabulary has {len(model.words):,} words."


def _fitting(model: FittedModel) -> list[str]:
    about, kind = model.folder.manifest, model.kind
    size = f"{model.dimensions:,} {'topics' if model.has_topics else 'dimensions'}"
    if not kind.training:
        return [f"The vectors, of {size}, were read with embedtool {about.embedtool}."]
    own = [name for name in kind.training.settings.rules() if name != kind.training.settings.size_option]
    values = {name: about.settings.get(name) for name in own}
    if not model.has_documents:
        values["window"] = about.settings.get("window")
    values["iterations"] = about.summary.get("iterations")  # those that were run
    options = [
        name.replace("_", "-")
        + ("" if value is True else f" = {value:.4g}" if isinstance(value, float) else f" = {value}")
        for name, value in values.items()
        if value is not None and value is not False
    ]
    sentences = [f"With embedtool {about.embedtool} we estimated {size} by {kind.method or kind.title}."]
    if seeded := about.summary.get("topic_names"):
        sentences.append(f"The topics named {_listed(seeded)} were grown from seed words.")
    return [*sentences, f"The settings were {_listed(options)}."] if options else sentences


def _shares(model: FittedModel, prevalences: Sequence[Prevalence]) -> list[str]:
    def field(found: Prevalence) -> str:
        details = [f"{found.documents.sum():,} documents", found.groups.step and f"in steps of {found.groups.step}"]
        details.append(f"adjusted by linear regression for {_listed(found.controls)}" if found.controls else None)
        return f"by {found.groups.variable.name} ({', '.join(filter(None, details))})"

    version = "" if model.folder.manifest.embedtool == VERSION else f" with embedtool {VERSION}"
    return [
        f"Each topic's mean share was estimated{version} {_listed(list(map(field, prevalences)))}, with the parts of "
        "any split document weighted by their tokens and counted as one observation.",
        "The 95% intervals rest on HC2 standard errors (MacKinnon and White 1985) with a correction for skewness, and "
        "were combined for differences as by Zou and Donner (2008); they take the fitted topics as given, and are not "
        "adjusted for multiple comparisons.",
    ]


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
