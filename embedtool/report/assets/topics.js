// The list of topics and the one that is chosen. LSA's dimensions are shown in the same way, without a map.

const hasTopics = content.kind === "lda" || content.kind === "plsa";
const topicWords = (topic, count) => topic.words.slice(0, count).map(([word]) => word).join(", ");
const topicLabel = (topic, count) => `${topic.number}: ${topicWords(topic, count)}`;
let chosenTopic = null;

function wordBars(title, words) {
  const shown = (value) => (hasTopics ? percent(value) : value.toFixed(3));
  const items = words.map(([word, value]) => ({ label: word, value, shown: shown(value), choose: () => openWord(word) }));
  return items.length > 0 && bars(title, items);
}

function documentList({ documents }) {
  const items = documents.map(({ row, id, weight }) => {
    const figure = element("span", {}, hasTopics ? `${percent(weight)} this topic` : weight.toFixed(3));
    const excerpt = content.excerpts?.[row];
    const heading = element("p", { class: "note" }, element("bdi", {}, id), figure);
    return element("li", { class: "document" }, heading, excerpt && element("p", { dir: "auto" }, excerpt));
  });
  return [element("h4", {}, "Top documents"), element("ol", {}, items)];
}

function topicRemarks(topic) {
  const twin = content.summary.duplicate_topics?.find(([number]) => number === topic.number);
  return [
    `${percent(topic.share)} of the ${hasTopics ? "text" : "matrix's squared norm"}`,
    "npmi" in topic && `coherence (NPMI) ${topic.npmi.toFixed(2)}`,
    content.summary.dead_topics?.includes(topic.number) && "dead: it has almost no tokens",
    twin && `nearly the same as topic ${twin[1]}`,
  ].filter(Boolean);
}

function chooseTopic(topic) {
  chosenTopic = topic;
  for (const node of document.querySelectorAll("[data-topic]")) {
    node.classList.toggle("chosen", Number(node.dataset.topic) === topic.number);
  }
  const titles = hasTopics ? ["Top words", "Distinctive words"] : ["Positive end", "Negative end"];
  replace(
    byId("topic"),
    element("h3", {}, `${hasTopics ? "Topic" : "Dimension"} ${topicLabel(topic, 3)}`),
    element("p", { class: "note" }, topicRemarks(topic).join(" · ")),
    element("div", { class: "pair" }, wordBars(titles[0], topic.words), wordBars(titles[1], topic.others)),
    topic.documents && documentList(topic),
  );
}

function openTopic(topic) {
  chooseTopic(topic);
  const [row, list] = [document.querySelector("tr.chosen"), byId("topic-list").parentNode];
  list.scrollTop = clamp(list.scrollTop, row.offsetTop + row.offsetHeight - list.clientHeight, row.offsetTop - 40);
  reveal(byId("topic"));
}

function listTopics(topics, order) {
  const scored = "npmi" in topics[0];
  const heading = (name, key) => {
    const sorted = key === order ? { "aria-sort": key === "number" ? "ascending" : "descending" } : {};
    const sort = { title: `Sort by ${key}`, onclick: () => listTopics(topics, key) };
    return element("th", sorted, key ? element("button", sort, name) : name);
  };
  const rows = [...topics].sort((a, b) => (order === "number" ? a.number - b.number : b[order] - a[order])).map((topic) => {
    const ends = [topicWords(topic, hasTopics ? 10 : 4), !hasTopics && topicWords({ words: topic.others }, 4)];
    const cells = [element("button", {}, topic.number), ends.filter(Boolean).join("  ↔  "), percent(topic.share)];
    if (scored) cells.push(topic.npmi.toFixed(2));
    const properties = { "data-topic": topic.number, class: topic === chosenTopic ? "chosen" : "", onclick: () => openTopic(topic) };
    return element("tr", properties, cells.map((cell) => element("td", {}, cell)));
  });
  const headings = [heading("#", "number"), heading("Words"), heading("Share", "share"), scored && heading("NPMI", "npmi")];
  replace(byId("topic-list"), element("thead", {}, element("tr", {}, headings)), element("tbody", {}, rows));
}

function showTopics({ topics, summary }) {
  byId("topics").hidden = !topics.length;
  if (!topics.length) return;
  byId("topics-title").textContent = hasTopics ? "Topics" : "Dimensions";
  byId("topics-note").textContent = [
    topics.length < summary.dimensions && `These are the ${whole(topics.length)} largest of ${whole(summary.dimensions)}.`,
    hasTopics && "Distinctive words are those that other topics seldom use.",
    hasTopics && "Diversity is the share of all the topics' top ten words that are different.",
    "npmi" in topics[0] && "Coherence (NPMI) runs from −1 to 1, and is above 0 when the top words share documents more often than by chance.",
    !hasTopics && "Each dimension sets one group of words against another.",
  ].filter(Boolean).join(" ");
  byId("topic-map-card").hidden = !hasTopics;
  byId("shade-note").hidden = !("npmi" in topics[0]);
  listTopics(topics, "number");
  chooseTopic(topics[0]);
  if (hasTopics) {
    byId("words").before(byId("topics"));
    drawToWidth(byId("topic-map"), (width) => drawTopicMap(topics, width));
  }
}
