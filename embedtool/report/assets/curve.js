// Axes, and the chart of the training curve or the singular values.

function ticks([low, high], count, leastStep = 0) {
  const rough = Math.max((high - low) / count, leastStep);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((multiple) => multiple * unit >= rough * 0.999);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => (first + at) * step);
}

function extent(values, margin) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const room = (high - low) * margin + (high === low ? Math.abs(low) * 0.05 || 1 : 0);
  return [low - room, high + room];
}

// The function that takes the values from `low` to `high` to the pixels from `start` to `end`.
const scale = ([low, high], start, end) => (value) => start + ((value - low) / (high - low)) * (end - start);
const tickText = (value) => String(Number(value.toPrecision(6)));
const pointList = (points) => points.map((point) => point.join(",")).join(" ");

function gridLines(values, y, left, right, show) {
  return values.flatMap((value) => [
    shape("line", { class: "grid", x1: left, x2: right, y1: y(value), y2: y(value) }),
    svgText(left - 8, y(value) + 4, "end", show(value)),
  ]);
}

function drawCurve(curve, width) {
  const [height, left, bottom] = [250, 54, 208];
  const [xs, ys] = [0, 1].map((axis) => extent(curve.points.map((point) => point[axis]), axis ? 0.08 : 0.02));
  if (curve.from_zero) ys[0] = 0;
  const [x, y] = [scale(xs, left, width - 12), scale(ys, bottom, 6)];
  const grid = gridLines(ticks(ys, 6), y, left, width, tickText);
  const axis = ticks(xs, width / 70, 1).map((value) => svgText(x(value), bottom + 18, "middle", whole(value)));
  const line = shape("polyline", { points: pointList(curve.points.map(([at, value]) => [x(at), y(value)])) });
  const dots = (curve.points.length * 6 < width ? curve.points : []).map(([at, value]) =>
    shape("circle", { cx: x(at), cy: y(value), r: 2.5 }, shape("title", {}, `${curve.x} ${at}: ${brief(value)}`)),
  );
  const name = svgText((left + width) / 2, height - 4, "middle", curve.x);
  replace(byId("curve"), picture(width, height, curve.title, grid, axis, line, dots, name));
}

function showCurve({ curve }) {
  byId("curve-card").hidden = !curve;
  if (!curve) return;
  byId("curve-title").textContent = curve.title;
  drawToWidth(byId("curve"), (width) => drawCurve(curve, width));
  offerFigure(byId("curve-card"));
  offerTable(byId("curve-card"), () => [[curve.x, curve.y], ...curve.points]);
}
