// The training curve, or the singular values.

function ticks(low, high, count, leastStep = 0) {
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

function drawCurve(curve, width) {
  const [height, left, bottom] = [250, 54, 208];
  const [xs, ys] = [0, 1].map((axis) => extent(curve.points.map((point) => point[axis]), axis ? 0.08 : 0.02));
  if (content.kind === "lsa") ys[0] = 0;
  const x = (value) => left + ((value - xs[0]) / (xs[1] - xs[0])) * (width - left - 12);
  const y = (value) => bottom - ((value - ys[0]) / (ys[1] - ys[0])) * (bottom - 6);
  const label = (across, down, anchor, text) => shape("text", { x: across, y: down, "text-anchor": anchor }, text);
  const grid = ticks(...ys, 6).flatMap((value) => [
    shape("line", { x1: left, x2: width, y1: y(value), y2: y(value) }),
    label(left - 8, y(value) + 4, "end", String(Number(value.toPrecision(6)))),
  ]);
  const scale = ticks(...xs, width / 70, 1).map((value) => label(x(value), bottom + 18, "middle", whole(value)));
  const line = shape("polyline", { points: curve.points.map(([at, value]) => `${x(at)},${y(value)}`).join(" ") });
  const dots = (curve.points.length * 6 < width ? curve.points : []).map(([at, value]) =>
    shape("circle", { cx: x(at), cy: y(value), r: 2.5 }, shape("title", {}, `${curve.x} ${at}: ${brief(value)}`)),
  );
  const name = label((left + width) / 2, height - 4, "middle", curve.x);
  replace(byId("curve"), picture(width, height, `${curve.y} by ${curve.x}`, grid, scale, line, dots, name));
}

function showCurve({ curve }) {
  byId("curve-card").hidden = !curve;
  if (!curve) return;
  byId("curve-title").textContent = content.kind === "lsa" ? "Singular values" : `Training curve: ${curve.y}`;
  drawToWidth(byId("curve"), (width) => drawCurve(curve, width));
}
