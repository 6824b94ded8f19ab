// The map of documents. Each is a dot in the colour of its largest topic; `parts` are its largest, as [number, weight].

const COLOURS = 10; // as in report.css
const largestTopic = (point) => point.parts[0][0];
const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];
let chosenDocument = null;

// Each topic's name, on the middlemost of its documents. The chosen topic is placed first, and then the largest.
function clusterLabels(dots, width) {
  const clusters = content.topics.map((topic) => [topic, dots.filter(({ point }) => largestTopic(point) === topic.number)]);
  const urgency = ([topic, members]) => (topic === chosen.topic ? Infinity : members.length);
  const taken = [];
  return clusters.filter(([, members]) => members.length > 2).sort((a, b) => urgency(b) - urgency(a)).flatMap(([topic, members]) => {
    const { x, y } = nearestDot(members, median(members.map((dot) => dot.x)), median(members.map((dot) => dot.y)));
    const text = shortened(topic.label ?? firstWords(content.has_topics ? topic.others : topic.words, 2), 26);
    const spot = freeSpot(taken, x, y, 1.1 * textWidth(text, 12) + 8, 16, width);
    if (!spot) return [];
    taken.push(spot);
    return svgText(spot.x, spot.y + 4, "middle", text, { class: `cluster group-${topic.number % COLOURS}` });
  });
}

const nearestDot = (dots, x, y) => dots.reduce((a, b) => (Math.hypot(a.x - x, a.y - y) <= Math.hypot(b.x - x, b.y - y) ? a : b));

function drawDocumentMap() {
  const { points } = content.document_map;
  const width = byId("document-map").clientWidth;
  const height = Math.round(points.length > 60 ? clamp(width * 0.62, 400, 600) : 300);
  const dots = points.map((point) => ({ point, x: 14 + point.x * (width - 28), y: 18 + point.y * (height - 36) }));
  const circles = dots.map(({ point, x, y }) => {
    const marks = [largestTopic(point) === chosen.topic?.number && "member", point === chosenDocument && "picked"].filter(Boolean);
    const properties = { class: `dot group-${largestTopic(point) % COLOURS} ${marks.join(" ")}`, cx: x, cy: y, r: point === chosenDocument ? 6 : 3.2 };
    return shape("circle", properties, shape("title", {}, point.id));
  });
  const pick = ({ clientX, clientY, currentTarget }) => {
    const { left, top } = currentTarget.getBoundingClientRect();
    describeDocument(nearestDot(dots, clientX - left, clientY - top).point);
    drawDocumentMap();
    reveal(byId("document"));
  };
  replace(byId("document-map"), fill(picture(width, height, "Map of documents", circles, clusterLabels(dots, width)), { onclick: pick }, []));
}

function describeDocument(point) {
  chosenDocument = point;
  const items = point.parts.flatMap(([number, value]) => {
    const topic = topicsByNumber.get(String(number));
    return topic ? { label: topicTitle(topic, 3), value, shown: weightText(value), choose: () => openTopic(topic) } : [];
  });
  replace(byId("document"), element("h3", { dir: "auto" }, point.id), bars(`Its largest ${topicNoun.toLowerCase()}s`, items));
}

function showDocumentMap({ document_map: map }) {
  byId("documents").hidden = !map;
  if (!map) return;
  const noun = topicNoun.toLowerCase();
  byId("document-map-note").textContent = [
    map.points.length < map.total && `These are ${whole(map.points.length)} of the ${whole(map.total)} that have words, drawn at random.`,
    `Close documents have similar ${noun}s (t-SNE); long distances mean little.`,
    `A dot's colour and label are those of its largest ${noun}, and the chosen ${noun}'s dots are ringed. Choose a dot to see it.`,
  ].filter(Boolean).join(" ");
  describeDocument(map.points[0]);
  drawToWidth(byId("document-map"), drawDocumentMap);
  watchers.topic.push(drawDocumentMap);
  offerFigure(byId("document-map-card"));
  const rows = () => map.points.map(({ id, x, y, parts }) => [id, x, y, ...parts[0]]);
  offerTable(byId("document-map-card"), () => [["doc_id", "x", "y", noun, "weight"], ...rows()]);
}
