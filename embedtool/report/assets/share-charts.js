// Charts of topics' shares by group. A `field` has the groups' names, and their positions if they are numbers or dates.

const CHART_TEXT = 12; // pixels, as in report.css
const MOST_OVERVIEW_TOPICS = 60;
const percentTick = (share) => `${tickText(100 * share)}%`;
const widest = (texts) => Math.max(...texts.map((text) => textWidth(text, CHART_TEXT)));

function groupHint(field, { share, low, high }, group) {
  const interval = present(low[group]) ? ` (${percent(low[group])} to ${percent(high[group])})` : "";
  return shape("title", {}, `${field.names[group]}: ${percent(share[group])}${interval}, ${whole(field.documents[group])} documents`);
}

// From 0 to the highest interval, unless that of a tiny group would flatten all the rest. Such an interval runs off the chart.
function shareRange({ share, high }) {
  const [least, most] = [Math.min(0, ...share), Math.max(...share, 1e-6)];
  return [least, 1.05 * clamp(Math.max(...high.filter(present)), most, 3 * most)];
}

// The names of ordered groups along an axis, as many as have room.
function axisNames(names, x, y, right) {
  const room = widest(names) + 14;
  let last = -Infinity;
  const spaced = (group) => x(group) - last >= room && x(group) + room / 2 - 7 <= right && (last = x(group));
  return names.flatMap((name, group) => (spaced(group) ? svgText(x(group), y, "middle", name) : []));
}

function trendChart(field, estimates, width, label) {
  const [height, left, bottom, range] = [260, 46, 236, shareRange(estimates)];
  const along = scale(extent(field.positions, 0.04), left, width - 4);
  const [x, y] = [(group) => along(field.positions[group]), scale(range, bottom, 6)];
  const point = (values) => (group) => [x(group), y(clamp(values[group], ...range))];
  const groups = [...field.names.keys()];
  const runs = [[]]; // the band breaks at a group that has no interval
  for (const group of groups) present(estimates.low[group]) ? runs.at(-1).push(group) : runs.push([]);
  const outline = (run) => [...run.map(point(estimates.high)), ...run.map(point(estimates.low)).reverse()];
  return picture(
    width,
    height,
    label,
    runs.filter((run) => run.length).map((run) => shape("polygon", { class: "band", points: pointList(outline(run)) })),
    gridLines(ticks(range, 6), y, left, width, percentTick),
    axisNames(field.names, x, bottom + 18, width),
    shape("polyline", { points: pointList(groups.map(point(estimates.share))) }),
    groups.map((group) => shape("circle", { cx: x(group), cy: y(estimates.share[group]), r: 3 }, groupHint(field, estimates, group))),
  );
}

function dotChart(field, estimates, width, label) {
  const [step, range, left] = [field.names.length > 12 ? 18 : 28, shareRange(estimates), Math.min(widest(field.names), 0.4 * width) + 12];
  const [bottom, x] = [field.names.length * step + 4, scale(range, left, width - 16)];
  const grid = ticks(range, (width - left) / 60).flatMap((value) => [
    shape("line", { class: "grid", x1: x(value), x2: x(value), y1: 0, y2: bottom }),
    svgText(x(value), bottom + 16, "middle", percentTick(value)),
  ]);
  const rows = field.names.map((name, group) => {
    const y = (group + 0.5) * step;
    const [x1, x2] = [estimates.low[group], estimates.high[group]].map((end) => x(clamp(end, ...range)));
    const whisker = present(estimates.low[group]) && shape("line", { class: "whisker", x1, x2, y1: y, y2: y });
    const dot = shape("circle", { cx: x(estimates.share[group]), cy: y, r: 4.5 });
    return shape("g", {}, groupHint(field, estimates, group), svgText(left - 10, y + 4, "end", fitted(name, CHART_TEXT, left - 11)), whisker, dot);
  });
  return picture(width, bottom + 22, label, grid, rows);
}

// A row for each of the largest topics and a column for each group, darkest where the topic has its highest share.
function overviewChart(field, available, label) {
  const largest = new Set([...content.topics].sort((a, b) => b.share - a.share).slice(0, MOST_OVERVIEW_TOPICS));
  const [step, left, count] = [19, clamp(0.32 * available, 110, 200), field.names.length];
  const upright = !field.positions && widest(field.names) + 6 > (available - left) / count;
  const cell = Math.max((available - left) / count, upright ? 14 : 0);
  const [width, top] = [left + count * cell, upright ? Math.min(widest(field.names), 130) + 10 : 20];
  const x = (group) => left + (group + 0.5) * cell;
  const heading = (name, group) =>
    upright
      ? svgText(0, 0, "start", fitted(name, CHART_TEXT, top - 9), { transform: `translate(${x(group) + 4} ${top - 6}) rotate(-90)` })
      : svgText(x(group), top - 6, "middle", name);
  const rows = content.topics.filter((topic) => largest.has(topic)).map((topic, at) => {
    const [estimates, y] = [field.topics[topic.number], top + at * step];
    const most = Math.max(...estimates.share, 1e-9);
    const cells = estimates.share.flatMap((share, group) => {
      const place = { x: x(group) - cell / 2, y, width: cell, height: step - 2, "--lightness": `${98 - 40 * Math.max(share / most, 0)}%` };
      return [shape("rect", place, groupHint(field, estimates, group)), cell > 44 && svgText(x(group), y + 13, "middle", percent(share), { class: "value" })];
    });
    const properties = { class: topic === chosen.topic ? "row chosen" : "row", "data-topic": topic.number };
    return shape("g", properties, svgText(0, y + 13, "start", fitted(topicTitle(topic, 4), CHART_TEXT, left - 16), { class: "name" }), cells);
  });
  const headings = field.positions ? axisNames(field.names, x, top - 6, width) : field.names.map(heading);
  return picture(Math.floor(width), top + rows.length * step, label, headings, rows);
}
