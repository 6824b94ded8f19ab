// The map of topics: a circle for each, moved from its place just enough that none hides another.

function placeBubbles(topics, width, height) {
  const area = (0.46 * width * height) / sum(topics.map((topic) => topic.share));
  const largest = Math.sqrt((area * Math.max(...topics.map((topic) => topic.share))) / Math.PI);
  const shrink = Math.min(1, Math.min(width, height) / 4.5 / largest);
  const bubbles = topics.map((topic, at) => {
    const r = Math.max(shrink * Math.sqrt((area * topic.share) / Math.PI), 3);
    return { topic, r, x: width * (0.1 + 0.8 * topic.x) + Math.cos(at), y: height * (0.1 + 0.8 * topic.y) + Math.sin(at) };
  });
  for (let round = 0, moved = true; moved && round < 200; round++) {
    moved = false;
    bubbles.forEach((bubble, at) => {
      for (let other = 0; other < at; other++) moved = pushApart(bubble, bubbles[other]) || moved;
    });
    for (const bubble of bubbles) {
      bubble.x = clamp(bubble.x, bubble.r + 2, width - bubble.r - 2);
      bubble.y = clamp(bubble.y, bubble.r + 2, height - bubble.r - 2);
    }
  }
  return bubbles;
}

function pushApart(a, b) {
  const dx = a.x - b.x;
  const dy = a.y - b.y;
  const wanted = a.r + b.r + 3;
  if (dx * dx + dy * dy >= (wanted - 0.5) ** 2) return false;
  const distance = Math.hypot(dx, dy) || 1;
  const push = (wanted - distance) / distance / (a.r + b.r);
  [a.x, a.y] = [a.x + dx * push * b.r, a.y + dy * push * b.r];
  [b.x, b.y] = [b.x - dx * push * a.r, b.y - dy * push * a.r];
  return true;
}

// The topic's number, and as much of its name, or of its distinctive words, as the circle has room for.
function bubbleLabels({ topic, x, y, r }) {
  const size = clamp(r / 3.4, 9.5, 14);
  const fits = (lines) =>
    lines.every((line, at) => Math.hypot(textWidth(line, size) / 2, (Math.abs(at - (lines.length - 1) / 2) * 1.15 + 0.3) * size) < r);
  const name = (topic.label?.split(" ") ?? topic.others.map(([word]) => word)).slice(0, r > 2 * size ? 3 : 0);
  const lines = [String(topic.number), ...name.map((word) => fitted(word, size, 1.75 * r))];
  while (lines.length && !fits(lines)) lines.pop();
  const top = y - ((lines.length - 1) / 2) * 1.15 * size + 0.35 * size;
  return lines.map((line, at) => shape("text", { x, y: top + at * 1.15 * size, "font-size": size }, line));
}

function drawTopicMap(topics, width) {
  const height = Math.round(topics.length > 12 ? clamp(width * 0.78, 440, 600) : 340);
  const bubbles = placeBubbles(topics, width, height).map((bubble) => {
    const { topic, x, y, r } = bubble;
    const properties = {
      class: topic === chosen.topic ? "bubble chosen" : "bubble",
      "data-topic": topic.number,
      "--lightness": `${95 - 33 * clamp((topic.npmi ?? 0.25) / 0.6, 0, 1)}%`,
      onclick: () => openTopic(topic),
    };
    const hint = shape("title", {}, topicTitle(topic, 6));
    return shape("g", properties, hint, shape("circle", { cx: x, cy: y, r }), bubbleLabels(bubble));
  });
  replace(byId("topic-map"), picture(width, height, "Map of topics", bubbles));
}

function showTopicMap({ topics }) {
  byId("topic-map-card").hidden = !content.has_topics;
  if (!content.has_topics) return;
  byId("shade-note").hidden = !isScored;
  drawToWidth(byId("topic-map"), (width) => drawTopicMap(topics, width));
  offerFigure(byId("topic-map-card"));
}
