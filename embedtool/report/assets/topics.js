// The topic that is chosen. A model whose dimensions are not topics, such as LSA, shows them in the same way.

const topicNoun = content.has_topics ? "Topic" : "Dimension";
const isScored = content.topics.some((topic) => "npmi" in topic);
const firstWords = (weighted, count) => weighted.slice(0, count).map(([word]) => word).join(", ");
const topicName = (topic, count) => topic.label ?? firstWords(topic.words, count);
const topicTitle = (topic, count) => `${topic.number}: ${topicName(topic, count)}`;
const weightText = (weight) => (content.has_topics ? percent(weight) : weight.toFixed(3));

// The lists that describe a topic, each as its heading and its items.
function wordLists({ words, others }) {
  const titles = content.two_sided ? ["Positive end", "Negative end"] : ["Top words", "Distinctive words"];
  return [[titles[0], words], [titles[1], others]].filter(([, list]) => list.length);
}

function documentLists({ number }) {
  const titles = content.two_sided ? ["Documents at the positive end", "Documents at the negative end"] : ["Top documents"];
  return (content.top_documents?.[number] ?? []).map((list, end) => [titles[end], list]);
}

function wordBars([title, weighted]) {
  return bars(title, weighted.map(([word, value]) => ({ label: word, value, shown: weightText(value), choose: () => openWord(word) })));
}

function documentList([title, documents]) {
  const items = documents.map(({ row, id, weight }) => {
    const figure = element("span", {}, weightText(weight), content.has_topics && " this topic");
    const excerpt = content.excerpts?.[row];
    const heading = element("p", { class: "note" }, element("bdi", {}, id), figure);
    return element("li", { class: "document" }, heading, excerpt && element("p", { dir: "auto" }, excerpt));
  });
  return element("div", {}, element("h4", {}, title), element("ol", {}, items));
}

function topicRemarks(topic) {
  const twin = content.summary.duplicate_topics?.find(([number]) => number === topic.number);
  return [
    `${percent(topic.share)} of the ${content.has_topics ? "tokens trained on" : "matrix's squared norm"}`,
    isScored && `coherence (NPMI) ${topic.npmi.toFixed(2)}`,
    content.summary.dead_topics?.includes(topic.number) && "dead: it has almost no tokens",
    twin && `nearly the same as topic ${twin[1]}`,
  ].filter(Boolean);
}

function markTopic(topic) {
  for (const node of document.querySelectorAll("[data-topic]")) {
    node.classList.toggle("chosen", Number(node.dataset.topic) === topic.number);
  }
}

function describeTopic(topic) {
  replace(byId("topic-title"), `${topicNoun} ${topic.number}: `, element("bdi", {}, topicName(topic, 3)));
  replace(
    byId("topic"),
    element("p", { class: "note" }, topicRemarks(topic).join(" · ")),
    element("div", { class: "pair" }, wordLists(topic).map(wordBars)),
    documentLists(topic).map(documentList),
  );
}

function topicTable(topic) {
  const words = wordLists(topic).flatMap(([title, list]) => list.map(([word, weight]) => [title, word, weight]));
  const documents = documentLists(topic).flatMap(([title, list]) => list.map(({ id, weight }) => [title, id, weight]));
  return [["list", "item", "weight"], ...words, ...documents];
}

function showTopics({ topics, summary, has_topics: hasTopics }) {
  byId("topics").hidden = !topics.length;
  if (!topics.length) return;
  byId("topics-title").textContent = `${topicNoun}s`;
  byId("topics-note").textContent = [
    topics.length < summary.dimensions && `These are the ${whole(topics.length)} largest of ${whole(summary.dimensions)}.`,
    hasTopics && "Distinctive words are those that other topics seldom use.",
    hasTopics && "Diversity is the share of all the topics' top ten words that are different.",
    isScored && "Coherence (NPMI) runs from −1 to 1, and is above 0 when the top words share documents more often than by chance.",
    content.two_sided && "Each dimension sets one group of words against another.",
  ].filter(Boolean).join(" ");
  watchers.topic.push(markTopic, describeTopic);
  offerTable(byId("topic-card"), () => topicTable(chosen.topic));
  showTopicList(content);
  showTopicMap(content);
}
