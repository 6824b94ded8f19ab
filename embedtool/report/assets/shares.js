// A section for each field of the metadata: all topics' shares by its groups, and the chosen topic's with their intervals.

const ESTIMATES = ["share", "low", "high", "difference", "difference_low", "difference_high"];
const inPoints = (share) => (100 * share).toFixed(1).replace("-", "−");

// The columns of `embedtool prevalence`.
function sharesTable(field, topics) {
  const row = (topic) => (name, group) => {
    const estimates = ESTIMATES.map((column) => field.topics[topic.number][column][group]);
    return [topic.number, topic.label, field.scale === "number" ? Number(name) : name, field.documents[group], ...estimates];
  };
  return [["topic", "label", "group", "documents", ...ESTIMATES], ...topics.flatMap((topic) => field.names.map(row(topic)))];
}

function groupRows(field, estimates) {
  const withInterval = (text, low, high) =>
    element("td", {}, text, " ", element("span", { class: "note" }, present(low) ? `(${inPoints(low)} to ${inPoints(high)})` : "(no interval)"));
  return field.names.map((name, group) => {
    const [share, low, high, difference, ...ends] = ESTIMATES.map((column) => estimates[column][group]);
    return element(
      "tr",
      {},
      element("td", { class: "text", dir: "auto" }, name),
      element("td", {}, whole(field.documents[group])),
      withInterval(`${inPoints(share)}%`, low, high),
      group === field.baseline ? element("td", {}, element("span", { class: "note" }, "baseline")) : withInterval(`${difference > 0 ? "+" : ""}${inPoints(difference)}`, ...ends),
    );
  });
}

function sharesNote({ step, controls, names, group_count: groups }) {
  return [
    "A share is the mean over a group's documents, and the parts of a split document count as one.",
    step && `Groups are steps of ${step}, each named by its start.`,
    controls.length > 0 && `Shares are adjusted for ${controls.join(", ")}.`,
    names.length < groups && `These are the ${names.length} largest of ${whole(groups)} groups.`,
    "Differences are in percentage points, and intervals are 95%. These allow for which documents were sampled, and not for the topics changing with the seed.",
    "Among many differences, one in twenty will exclude zero by chance.",
  ].filter(Boolean).join(" ");
}

const card = (title, ...children) => element("div", { class: "card" }, element("div", { class: "toolbar" }, element("h3", {}, title)), ...children);

function showOverview(field, place, detail) {
  const open = (event) => {
    const row = event.target.closest("[data-topic]");
    if (!row) return;
    choose("topic", row.dataset.topic);
    reveal(detail);
  };
  const [chart, title] = [element("div", { class: "chart overview", onclick: open, tabindex: -1 }), `Topics by ${field.name}`];
  const cut = content.topics.length > MOST_OVERVIEW_TOPICS && `The chart has the ${MOST_OVERVIEW_TOPICS} largest topics. `;
  const overview = card(title, chart, element("p", { class: "note" }, cut, "Each row is darkest where its topic is highest. Choose a row to see its intervals."));
  place.prepend(overview);
  drawToWidth(chart, (width) => replace(chart, overviewChart(field, width, title)));
  offerFigure(overview);
  offerTable(overview, () => sharesTable(field, content.topics));
}

function showChosenShares(field, place) {
  const options = content.topics.map((topic) => element("option", { value: topic.number }, topicTitle(topic, 4)));
  const menu = element("select", { "aria-label": "Topic", onchange: () => choose("topic", menu.value) }, options);
  const [chart, body] = [element("div", { class: "chart" }), element("tbody")];
  const headings = [field.name, "Documents", "Share", "Difference"].map((name, at) => element("th", { scope: "col", class: at ? "" : "text" }, name));
  const table = element("table", { class: "groups" }, element("thead", {}, element("tr", {}, headings)), body);
  const detail = card("", menu, chart, element("div", { class: "list" }, table));
  place.append(detail);
  const draw = () => {
    if (!chosen.topic) return;
    const [estimates, title] = [field.topics[chosen.topic.number], `Topic ${topicTitle(chosen.topic, 3)}, by ${field.name}`];
    [menu.value, detail.querySelector("h3").textContent] = [chosen.topic.number, title];
    replace(chart, (field.positions ? trendChart : dotChart)(field, estimates, chart.clientWidth, title));
    replace(body, groupRows(field, estimates));
  };
  drawToWidth(chart, draw);
  watchers.topic.push(draw);
  offerFigure(detail);
  offerTable(detail, () => sharesTable(field, [chosen.topic]));
  return detail;
}

function showShares({ prevalence }) {
  for (const field of prevalence) {
    const columns = element("div", { class: "columns even" });
    const heading = element("h2", {}, "Shares by ", element("bdi", {}, field.name));
    byId("documents").before(element("section", { class: "shares" }, heading, element("p", { class: "note" }, sharesNote(field)), columns));
    showOverview(field, columns, showChosenShares(field, columns));
  }
}
