// The map of words. Common words are labelled first, and a word with no room for its label is a dot.

const MOST_ZOOM = 8;
const view = { zoom: 1, x: 0.5, y: 0.5, width: 0, height: 0, chosen: null, points: [], near: new Set(), dragged: false };

function drawWordMap() {
  const [width, height, taken, dots, labels] = [view.width * view.zoom, view.height * view.zoom, [], [], []];
  const urgency = ({ word }) => (word === view.chosen ? 2 : Number(view.near.has(word)));
  for (const point of [...view.points].sort((a, b) => urgency(b) - urgency(a))) {
    const [x, y] = [24 + point.x * (width - 48), 24 + point.y * (height - 48)];
    const [size, text] = [urgency(point) ? 13.5 : 12, shortened(point.word, 24)];
    const spot = freeSpot(taken, x, y, textWidth(text, size) * (urgency(point) ? 1.15 : 1) + 6, size + 2, width);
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
  // A button that is really disabled would drop the keyboard's focus.
  [byId("zoom-out").ariaDisabled, byId("zoom-in").ariaDisabled] = [view.zoom === 1, view.zoom === MOST_ZOOM];
  centreWordMap(view.x, view.y);
}

function centreWordMap(x, y) {
  const half = 0.5 / view.zoom;
  [view.x, view.y] = [clamp(x, half, 1 - half), clamp(y, half, 1 - half)];
  const corner = [(view.x - half) * view.width * view.zoom, (view.y - half) * view.height * view.zoom];
  byId("word-map").firstChild.setAttribute("viewBox", [...corner, view.width, view.height].join(" "));
}

// Mark a word, by its row in the look-up, and its neighbours. One that is off the map goes beside the nearest that is on it.
function markOnWordMap(row, neighbours = []) {
  if (!content.map) return;
  const [word, points] = [words[row], new Map(content.map.map((point) => [point.word, point]))];
  const closest = word === undefined || points.has(word) ? [] : nearest(row, 5, (other) => points.has(words[other]));
  if (closest.length) points.set(word, { ...points.get(closest[0].word), word });
  const names = closest.map((near) => near.word);
  replace(
    byId("word-map-note"),
    closest.length > 0 && [quoted(word), " is not among the words mapped. It is shown by the nearest that are: ", listed(names), "."],
  );
  Object.assign(view, { chosen: word, points: [...points.values()], near: new Set([...neighbours, ...names]) });
  drawWordMap();
  centreOnChosen();
}

function centreOnChosen() {
  const point = view.points.find(({ word }) => word === view.chosen);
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
  view.points = map;
  offerFigure(byId("word-map-card"));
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
