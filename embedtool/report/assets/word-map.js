// The map of words. Common words are labelled first, and a word with no room for its label is a dot.

const MOST_ZOOM = 8;
const view = { zoom: 1, x: 0.5, y: 0.5, width: 0, height: 0, chosen: null, near: new Set(), dragged: false };

function freeSpot(taken, x, y, width, height) {
  const overlaps = (spot) => (other) =>
    2 * Math.abs(spot.x - other.x) < width + other.width && 2 * Math.abs(spot.y - other.y) < height + other.height;
  const steps = [[0, 0], [0, -0.5], [0, 0.5], [0.35, 0], [-0.35, 0], [0, -1], [0, 1], [0.35, 1], [-0.35, -1]];
  const inside = clamp(x, width / 2, view.width * view.zoom - width / 2);
  const spots = steps.map(([across, down]) => ({ x: inside + across * width, y: y + down * height, width, height }));
  const fits = (spot) => spot.x >= width / 2 && spot.x <= view.width * view.zoom - width / 2;
  return spots.find((spot) => fits(spot) && !taken.some(overlaps(spot)));
}

function drawWordMap() {
  const [width, height, taken, dots, labels] = [view.width * view.zoom, view.height * view.zoom, [], [], []];
  const urgency = ({ word }) => (word === view.chosen ? 2 : Number(view.near.has(word)));
  for (const point of [...content.map].sort((a, b) => urgency(b) - urgency(a))) {
    const [x, y] = [24 + point.x * (width - 48), 24 + point.y * (height - 48)];
    const [size, text] = [urgency(point) ? 13.5 : 12, point.word.length > 24 ? `${point.word.slice(0, 23)}…` : point.word];
    const spot = freeSpot(taken, x, y, textWidth(text, size) * (urgency(point) ? 1.15 : 1) + 6, size + 2);
    const properties = {
      class: `word group-${point.group} ${["", "near", "chosen"][urgency(point)]}`,
      onclick: () => view.dragged || openWord(point.word),
    };
    if (spot) {
      taken.push(spot);
      labels.push(shape("text", { ...properties, x: spot.x, y: spot.y, "font-size": size }, text));
    } else {
      dots.push(shape("circle", { ...properties, cx: x, cy: y, r: 2 }, shape("title", {}, point.word)));
    }
  }
  // Where labels are this dense, dots under them would only blur the letters.
  const clear = dots.filter((dot) => {
    const [x, y] = [dot.cx.baseVal.value, dot.cy.baseVal.value];
    return !taken.some((spot) => 2 * Math.abs(spot.x - x) < spot.width && 2 * Math.abs(spot.y - y) < spot.height);
  });
  replace(byId("word-map"), picture(view.width, view.height, "Map of words", clear, labels));
  byId("word-map").classList.toggle("zoomed", view.zoom > 1);
  [byId("zoom-out").disabled, byId("zoom-in").disabled] = [view.zoom === 1, view.zoom === MOST_ZOOM];
  centreWordMap(view.x, view.y);
}

function centreWordMap(x, y) {
  const half = 0.5 / view.zoom;
  [view.x, view.y] = [clamp(x, half, 1 - half), clamp(y, half, 1 - half)];
  const corner = [(view.x - half) * view.width * view.zoom, (view.y - half) * view.height * view.zoom];
  byId("word-map").firstChild.setAttribute("viewBox", [...corner, view.width, view.height].join(" "));
}

function markOnWordMap(word, neighbours) {
  if (!content.map) return;
  Object.assign(view, { chosen: word, near: new Set(neighbours) });
  drawWordMap();
  centreOnChosen();
}

function centreOnChosen() {
  const point = content.map.find(({ word }) => word === view.chosen);
  if (point) centreWordMap(point.x, point.y);
}

function zoomWordMap(factor) {
  const first = view.zoom === 1;
  view.zoom = clamp(view.zoom * factor, 1, MOST_ZOOM);
  drawWordMap();
  if (first) centreOnChosen();
}

function showWordMap({ map }) {
  const node = byId("word-map");
  byId("word-map-card").hidden = !map;
  byId("word-map-card").parentNode.classList.toggle("single", !map);
  if (!map) return;
  let start = null;
  fill(node, {
    onpointerdown: (event) => {
      [start, view.dragged] = [{ event, x: view.x, y: view.y }, false];
    },
    onpointermove: (event) => {
      if (!start || !event.buttons) return;
      const [dx, dy] = [event.clientX - start.event.clientX, event.clientY - start.event.clientY];
      view.dragged ||= Math.hypot(dx, dy) > 4;
      centreWordMap(start.x - dx / view.width / view.zoom, start.y - dy / view.height / view.zoom);
    },
  }, []);
  byId("zoom-in").addEventListener("click", () => zoomWordMap(2));
  byId("zoom-out").addEventListener("click", () => zoomWordMap(0.5));
  drawToWidth(node, (width) => {
    Object.assign(view, { width, height: Math.round(map.length > 60 ? clamp(width * 0.72, 480, 700) : 360) });
    drawWordMap();
  });
}
