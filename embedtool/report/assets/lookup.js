// The box that shows a word's neighbours, and its topics, from the rounded vectors in the page.

const { words } = content.lookup;
const dimensions = content.summary.dimensions;
const wordRows = new Map(words.map((word, row) => [word, row]));
const components = decodeVectors(content.lookup);
const vectorOf = (row) => components.subarray(row * dimensions, (row + 1) * dimensions);
const lengths = Float32Array.from(words, (_, row) => Math.sqrt(dot(vectorOf(row), row)));

function decodeVectors({ vectors, levels, zero }) {
  const [values, decoded] = [new Int8Array(128), new Int8Array(vectors.length)];
  [...levels].forEach((character, level) => (values[character.charCodeAt(0)] = level - zero));
  for (let at = 0; at < vectors.length; at++) decoded[at] = values[vectors.charCodeAt(at)];
  return decoded;
}

function dot(vector, row) {
  let total = 0;
  for (let at = 0, first = row * dimensions; at < dimensions; at++) total += vector[at] * components[first + at];
  return total;
}

function nearest(row, count) {
  const [vector, found] = [vectorOf(row), []];
  for (let other = 0; other < words.length; other++) {
    const value = dot(vector, other) / (lengths[row] * lengths[other]);
    if (other === row || !(value > (found[count - 1]?.value ?? -Infinity))) continue;
    found.push({ label: words[other], value, shown: value.toFixed(2), choose: () => openWord(words[other]) });
    found.sort((a, b) => b.value - a.value).splice(count);
  }
  return found;
}

function topicsOfWord(row) {
  const vector = vectorOf(row);
  const total = sum(vector);
  const items = content.topics.map((topic) => {
    const value = vector[topic.number] / total;
    return { label: topicLabel(topic, 5), value, shown: `${Math.round(100 * value)}%`, choose: () => openTopic(topic) };
  });
  return items.filter(({ value }) => value >= 0.01).sort((a, b) => b.value - a.value).slice(0, 10);
}

const plainSpelling = (text) => text.normalize("NFKC").toLowerCase().replace(/[’‘]/g, "'").replace(/\s+/g, "_");

// A stemmed vocabulary holds only the start of what was typed, so shorter and shorter starts are tried.
function unknownWord(typed) {
  let alike = [];
  for (let start = plainSpelling(typed).slice(0, 30); start && !alike.length; start = start.slice(0, -1)) {
    alike = words.filter((word) => word.toLowerCase().startsWith(start)).slice(0, 10);
  }
  const chips = alike.map((word) => element("button", { class: "chip", onclick: () => openWord(word) }, word));
  const message = element("p", {}, element("bdi", {}, `“${typed}”`), ` is not in this report.${alike.length ? " Try:" : ""}`);
  return element("div", { class: "unknown" }, message, chips);
}

function lookUp() {
  const typed = byId("word").value.trim();
  const row = wordRows.get(typed) ?? wordRows.get(plainSpelling(typed));
  if (row === undefined) {
    replace(byId("answer"), typed && unknownWord(typed));
    return markOnWordMap(null, []);
  }
  const neighbours = nearest(row, hasTopics ? 10 : 20);
  replace(byId("answer"), hasTopics && bars("Its topics", topicsOfWord(row), 1), bars("Nearest words, by cosine", neighbours, 1));
  markOnWordMap(words[row], neighbours.map(({ label }) => label));
}

function openWord(word) {
  byId("word").value = word;
  lookUp();
  reveal(byId("word").parentNode);
}

function showLookup({ map, topics, summary }) {
  const held = words.length < summary.words ? `the first ${whole(words.length)} of the model's` : "all";
  byId("lookup-note").textContent =
    `The report holds ${held} ${whole(summary.words)} words. Their vectors are rounded, so a figure may be off in its last digit.`;
  byId("word").addEventListener("input", lookUp);
  const example = map ? map[Math.min(20, map.length - 1)].word : topics[0].words[0][0];
  byId("word").value = wordRows.has(example) ? example : "";
  lookUp();
}
