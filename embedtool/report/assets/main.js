// The heading, the figures, the settings and the methods; then every other part of the page.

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

function showHeading({ title, inputs, input_count: count, summary, topics }) {
  const mean = (name) => topics.length > 0 && name in topics[0] && sum(topics.map((topic) => topic[name])) / topics.length;
  const figures = [
    ["Documents", summary.documents, whole],
    ["Tokens", summary.tokens, whole],
    ["Vocabulary", summary.words, whole],
    [`${topicNoun}s`, summary.dimensions, whole],
    ["Mean coherence", mean("npmi"), (value) => value.toFixed(3)],
    ["Diversity", mean("diversity"), (value) => `${Math.round(100 * value)}%`],
  ];
  const more = count > inputs.length ? ` and ${whole(count - inputs.length)} more` : "";
  byId("kind").textContent = title;
  byId("origin").textContent = count ? `Made from ${inputs.join(", ")}${more}` : "";
  facts(byId("figures"), figures.filter(([, value]) => present(value)).map(([name, value, show]) => [name, show(value)]));
}

function showFacts(name, pairs, show) {
  byId(`${name}-card`).hidden = !pairs.length;
  facts(byId(name), pairs.map(([key, value]) => [key, show(value)]));
  offerTable(byId(`${name}-card`), () => [["name", "value"], ...pairs.map(([key, value]) => [key, typeof value === "number" ? value : show(value)])]);
}

function showDetails({ summary, settings, version, excerpts }) {
  const figures = Object.entries(FIGURES).filter(([key]) => present(summary[key]));
  const removed = Object.entries(summary.words_removed ?? {}).filter(([, count]) => count);
  const rows = [
    ...figures.map(([key, name]) => [name, summary[key].length ?? summary[key]]),
    ...removed.map(([filter, count]) => [filter === "numbers" ? "Numbers and lone letters removed" : `Words removed by --${filter.replaceAll("_", "-")}`, count]),
  ];
  showFacts("summary", rows, brief);
  showFacts("settings", Object.entries(settings), (value) => (value === true ? "yes" : [value].flat().join(", ")));
  const text = excerpts ? "holds excerpts of the documents" : "holds no running text of the documents";
  byId("footer").textContent = `Made with embedtool ${version}. This file works offline, and ${text}.`;
}

function showMethods({ methods: { text, references } }) {
  replace(byId("methods"), element("p", {}, text), references.map((reference) => element("p", { class: "note" }, reference)));
  byId("copy").addEventListener("click", () => {
    getSelection().selectAllChildren(byId("methods")); // where the page may not use the clipboard, the reader still can
    navigator.clipboard?.writeText([text, ...references].join("\n\n")).then(() => (byId("copy").textContent = "Copied"), () => {});
  });
}

// Buttons and not links, since the address is for what the reader has chosen.
function showContents() {
  const buttons = [...document.querySelectorAll("section:not([hidden]) > h2")].map((heading) => {
    const jump = () => {
      heading.focus({ preventScroll: true });
      heading.scrollIntoView();
    };
    heading.tabIndex = -1;
    return element("button", { class: "jump", onclick: jump }, heading.textContent);
  });
  replace(byId("contents"), buttons);
  oneTabStop(byId("contents"));
}

const PARTS = [showHeading, showDetails, showMethods, showWordMap, showLookup, showTopics, showShares, showDocumentMap, showCurve];
for (const show of [...PARTS, showContents, showChoices]) show(content);
