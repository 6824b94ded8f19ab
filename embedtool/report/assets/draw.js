"use strict";
// Building elements. Whatever came from the corpus goes in as a text node, and never as markup.

const content = JSON.parse(document.getElementById("content").textContent);
const byId = (id) => document.getElementById(id);
const whole = (value) => value.toLocaleString("en");
const brief = (value) => (Number.isInteger(value) ? whole(value) : String(Number(value.toPrecision(4))));
const percent = (share) => `${(100 * share).toFixed(Math.abs(share) < 0.00995 ? 2 : 1)}%`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const shortened = (text, most) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);
const present = (value) => value !== null && value !== undefined && value !== false;

// A key is a listener (onclick), a style variable (--length) or an attribute.
function fill(node, properties, children) {
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) node.style.setProperty(key, value);
    else node.setAttribute(key, value);
  }
  node.append(...children.flat().filter(present));
  return node;
}

const element = (tag, properties = {}, ...children) => fill(document.createElement(tag), properties, children);
const shape = (tag, properties = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), properties, children);
const picture = (width, height, label, ...children) =>
  shape("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": label }, ...children);
const svgText = (x, y, anchor, text, properties = {}) => shape("text", { x, y, "text-anchor": anchor, ...properties }, text);
const toolbar = (card) => card.querySelector(".toolbar");
const quoted = (text) => element("span", {}, "“", element("bdi", {}, text), "”");
const listed = (texts) => element("bdi", {}, texts.join(", "));

function replace(node, ...children) {
  node.replaceChildren();
  fill(node, {}, children);
}

// Items have a label, a value, the value as shown, and what choosing them does.
function bars(title, items, longest = Math.max(...items.map((item) => Math.abs(item.value)))) {
  const rows = items.map(({ label, value, shown, choose }) => {
    const length = `${(100 * Math.abs(value)) / (longest || 1)}%`;
    const properties = { class: "bar", "--length": length, title: label, onclick: choose };
    return element("li", {}, element("button", properties, element("bdi", {}, label), element("span", {}, shown)));
  });
  return element("div", {}, element("h4", {}, title), oneTabStop(element("ol", {}, rows)));
}

function facts(node, pairs) {
  replace(node, pairs.map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", { dir: "auto" }, value))));
}

// Pictures are drawn at their real size, so that their text is legible on a phone too.
function drawToWidth(node, draw) {
  let drawn = 0;
  const redraw = () => node.clientWidth && node.clientWidth !== drawn && draw((drawn = node.clientWidth));
  addEventListener("resize", redraw);
  redraw();
}

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `100px ${getComputedStyle(document.body).fontFamily}`;
const textWidth = (text, size) => (ruler.measureText(text).width * size) / 100;

function fitted(text, size, width) {
  let most = Math.min([...text].length, Math.ceil((4 * width) / size)); // no letter is narrower than a quarter of its size
  while (most > 1 && textWidth(shortened(text, most), size) > width) most--;
  return shortened(text, most);
}

// A place at or beside (x, y) for a label, which overlaps none that is `taken` and ends before `right`.
function freeSpot(taken, x, y, width, height, right) {
  const overlaps = (spot) => (other) =>
    2 * Math.abs(spot.x - other.x) < width + other.width && 2 * Math.abs(spot.y - other.y) < height + other.height;
  const steps = [[0, 0], [0, -0.5], [0, 0.5], [0.35, 0], [-0.35, 0], [0, -1], [0, 1], [0.35, 1], [-0.35, -1]];
  const inside = clamp(x, width / 2, right - width / 2);
  const spots = steps.map(([across, down]) => ({ x: inside + across * width, y: y + down * height, width, height }));
  return spots.find((spot) => spot.x >= width / 2 && spot.x <= right - width / 2 && !taken.some(overlaps(spot)));
}

// Scroll to a node, unless its top is in view with room below it.
function reveal(node) {
  const { top } = node.getBoundingClientRect();
  if (top < -80 || top > innerHeight - 160) node.scrollIntoView();
}
