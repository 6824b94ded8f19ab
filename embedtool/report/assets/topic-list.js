// The list of topics, which can be sorted and filtered. Its rows and buttons are made once, so they keep the focus.

function topicRow(topic) {
  const ends = content.two_sided ? [firstWords(topic.words, 4), firstWords(topic.others, 4)] : [firstWords(topic.words, 10)];
  const name = topic.label && [element("strong", {}, element("bdi", {}, topic.label)), " "];
  const open = (event) => {
    choose("topic", topic.number);
    if (event.detail) reveal(byId("topic-card")); // the keyboard stays in the list, and so does the view
  };
  return element(
    "tr",
    { "data-topic": topic.number, onclick: open },
    element("td", {}, element("button", { "aria-label": `${topicNoun} ${topicTitle(topic, 3)}` }, topic.number)),
    element("td", { class: "text", dir: "auto" }, name, ends.filter(Boolean).join("  ↔  ")),
    element("td", {}, percent(topic.share)),
    isScored && element("td", {}, topic.npmi.toFixed(2)),
  );
}

// A column's first press sorts it in its usual direction, and the next one reverses it.
function sortingHeading(rows, name, key, usual) {
  const sort = () => {
    const direction = heading.ariaSort === usual ? { ascending: "descending", descending: "ascending" }[usual] : usual;
    for (const other of heading.parentNode.children) other.ariaSort = other === heading ? direction : null;
    const compare = (a, b) => (typeof a === "string" ? a.localeCompare(b) : a - b) * (direction === "ascending" ? 1 : -1);
    const sorted = [...content.topics].sort((a, b) => compare(key(a), key(b)));
    byId("topic-list").tBodies[0].append(...sorted.map((topic) => rows.get(topic)));
  };
  const heading = element("th", { scope: "col" }, element("button", { onclick: sort }, name));
  return heading;
}

function filterTopics(rows) {
  const wanted = byId("filter").value.split(/[\s,]+/).filter(Boolean);
  const spellings = wanted.map((typed) => [plainSpelling(typed), findWord(typed)]);
  const kept = content.topics.filter((topic) => {
    const held = [String(topic.number), topic.label ?? "", ...wordLists(topic).flatMap(([, list]) => list.map(([word]) => word))];
    const text = plainSpelling(held.join(" "));
    return spellings.every(([plain, known]) => text.includes(plain) || held.includes(known));
  });
  for (const [topic, row] of rows) row.classList.toggle("filtered", !kept.includes(topic));
  byId("filter-count").textContent = wanted.length ? `${whole(kept.length)} of ${whole(rows.size)}` : "";
  const body = byId("topic-list").tBodies[0];
  moveTabStop(body, body.querySelector("tr:not(.filtered) button"));
}

function scrollListTo(row) {
  const list = row.closest(".list");
  const header = list.querySelector("thead").offsetHeight;
  if (row.offsetParent) list.scrollTop = clamp(list.scrollTop, row.offsetTop + row.offsetHeight - list.clientHeight, row.offsetTop - header);
}

function topicListTable() {
  const wordsOf = (list) => list.map(([word]) => word).join(" ");
  const header = ["topic", "label", "share", "npmi", "words", content.two_sided ? "opposite_words" : "distinctive_words"];
  return [header, ...content.topics.map((topic) => [topic.number, topic.label, topic.share, topic.npmi, wordsOf(topic.words), wordsOf(topic.others)])];
}

function showTopicList({ topics }) {
  const rows = new Map(topics.map((topic) => [topic, topicRow(topic)]));
  const headings = [
    fill(sortingHeading(rows, "#", (topic) => topic.number, "ascending"), { "aria-sort": "ascending" }, []),
    fill(sortingHeading(rows, "Words", (topic) => topicName(topic, 3), "ascending"), { class: "text" }, []),
    sortingHeading(rows, "Share", (topic) => topic.share, "descending"),
    isScored && sortingHeading(rows, "NPMI", (topic) => topic.npmi, "descending"),
  ];
  const head = element("thead", {}, oneTabStop(element("tr", {}, headings)));
  replace(byId("topic-list"), head, oneTabStop(element("tbody", {}, [...rows.values()])));
  byId("filter").addEventListener("input", () => filterTopics(rows));
  watchers.topic.push((topic) => scrollListTo(rows.get(topic)));
  offerTable(byId("topic-list-card"), topicListTable, () => `${topicNoun}s`);
}
