// The heading, the figures and the settings; then every other part of the page.

const KINDS = {
  glove: "GloVe word vectors",
  lsa: "Latent semantic analysis",
  plsa: "Topic model · probabilistic latent semantic analysis",
  lda: "Topic model · latent Dirichlet allocation",
  vectors: "Imported word vectors",
};
const FIGURES = {
  tokens_kept: "Tokens trained on",
  empty_documents: "Documents with no word to train on",
  entries: "Non-zero cells in the matrix",
  explained: "Share of the matrix explained",
  iterations: "Iterations run",
  cost: "Final cost",
  log_likelihood: "Final log-likelihood per token",
  tempered_log_likelihood: "Final tempered log-likelihood per token",
  alpha_sum: "Final alpha, summed over topics",
  beta: "Final beta",
  dead_topics: "Dead topics",
  duplicate_topics: "Duplicate topics",
};

function showHeading({ kind, inputs, input_count: count, summary, topics }) {
  const mean = (name) => topics.length > 0 && name in topics[0] && sum(topics.map((topic) => topic[name])) / topics.length;
  const figures = [
    ["Documents", summary.documents, whole],
    ["Tokens", summary.tokens, whole],
    ["Vocabulary", summary.words, whole],
    [hasTopics ? "Topics" : "Dimensions", summary.dimensions, whole],
    ["Mean coherence", mean("npmi"), (value) => value.toFixed(3)],
    ["Diversity", mean("diversity"), (value) => `${Math.round(100 * value)}%`],
  ];
  const more = count > inputs.length ? ` and ${whole(count - inputs.length)} more` : "";
  byId("kind").textContent = KINDS[kind];
  byId("origin").textContent = count ? `Made from ${inputs.join(", ")}${more}` : "";
  facts(byId("figures"), figures.filter(([, value]) => present(value)).map(([name, value, show]) => [name, show(value)]));
}

function showDetails({ summary, settings, version, excerpts }) {
  const figures = Object.entries(FIGURES).filter(([key]) => present(summary[key]));
  const removed = Object.entries(summary.words_removed ?? {}).filter(([, count]) => count);
  const rows = [
    ...figures.map(([key, name]) => [name, brief(summary[key].length ?? summary[key])]),
    ...removed.map(([filter, count]) => [`Words removed by --${filter.replaceAll("_", "-")}`, whole(count)]),
  ];
  facts(byId("summary"), rows);
  byId("summary").parentNode.hidden = !rows.length;
  const chosen = Object.entries(settings).filter(([, value]) => present(value));
  facts(byId("settings"), chosen.map(([name, value]) => [name, value === true ? "yes" : String(value)]));
  const text = excerpts ? "holds excerpts of the documents" : "holds no running text of the documents";
  byId("footer").textContent = `Made with embedtool ${version}. This file works offline, and ${text}.`;
}

for (const show of [showHeading, showDetails, showTopics, showWordMap, showLookup, showCurve]) show(content);
