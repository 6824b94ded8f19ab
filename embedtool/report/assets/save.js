// Saving a card's figure as SVG, and its table as CSV.

const SVG_STYLES = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray", "stroke-linejoin", "opacity"];
const SVG_TEXT_STYLES = ["font-size", "font-weight", "text-anchor", "dominant-baseline", "paint-order"];
const CAPTION_HEIGHT = 30;

function offer(card, suffix, type, contents, name = () => card.querySelector("h3").textContent) {
  const save = () => {
    const href = URL.createObjectURL(new Blob([contents()], { type }));
    const download = `${shortened(`${content.name} ${name()}`.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-"), 80)}.${suffix}`;
    element("a", { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000); // some browsers read it only once the reader has chosen a folder
  };
  const format = suffix.toUpperCase();
  toolbar(card).append(element("button", { class: "tool save", title: `Save as ${format}`, onclick: save }, format));
}

const offerFigure = (card) => offer(card, "svg", "image/svg+xml", () => asSvg(card.querySelector("svg")));
// `rows` gives the header and then the rows, as they are at that moment.
const offerTable = (card, rows, name) => offer(card, "csv", "text/csv", () => asCsv(rows()), name);

// A file has no style sheet, so each shape takes its styles along as attributes.
function asSvg(figure) {
  const copy = figure.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  figure.querySelectorAll("*").forEach((original, at) => {
    const style = getComputedStyle(original);
    for (const name of ["class", "style"]) copies[at].removeAttribute(name);
    for (const name of [...SVG_STYLES, ...(original.tagName === "text" ? SVG_TEXT_STYLES : [])]) {
      copies[at].setAttribute(name, style.getPropertyValue(name));
    }
  });
  const [width, height] = [figure.width.baseVal.value, figure.height.baseVal.value + CAPTION_HEIGHT];
  const label = figure.getAttribute("aria-label");
  const caption = svgText(4, 18, "start", fitted(label, 14, width - 8), { "font-size": 14 });
  const file = picture(width, height, label, shape("rect", { width, height, fill: "white" }), caption, copy);
  fill(copy, { y: CAPTION_HEIGHT }, []);
  fill(file, { "font-family": getComputedStyle(figure).fontFamily }, []);
  return new XMLSerializer().serializeToString(file).replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, "\ufffd"); // not in XML
}

// As in `embedtool export`, text that a spreadsheet would run as a formula gets an apostrophe.
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = /^'*\s*[=+\-@＝＋－＠]/.test(value) ? `'${value}` : value;
  return /[",;\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const asCsv = (rows) => rows.map((row) => `${row.map(csvCell).join(",")}\n`).join("");
