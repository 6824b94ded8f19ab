// The box that shows a word's neighbours, and its topics, from the rounded vectors in the page.

const dimensions = content.summary.dimensions;
const components = decodeVectors(content.lookup);
const vectorOf = (row) => components.subarray(row * dimensions, (row + 1) * dimensions);
const lengths = Float32Array.from(words, (_, row) => Math.sqrt(dot(vectorOf(row), row)));
let answerLists = []; // each as its heading and its bars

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

function nearest(row, count, allowed = () => true) {
  const [vector, found] = [vectorOf(row), []];
  for (let other = 0; other < words.length; other++) {
    if (other === row || !allowed(other)) continue;
    const value = dot(vector, other) / (lengths[row] * lengths[other]);
    if (!(value > (found[count - 1]?.value ?? -Infinity))) continue;
    found.push({ word: words[other], value });
    found.sort((a, b) => b.value - a.value).splice(count);
  }
  return found;
}

// A vector is scaled so that its largest share, which `peaks` has in thousandths, is the highest level.
function topicsOfWord(row) {
  const [vector, unit] = [vectorOf(row), content.lookup.peaks[row] / 1000 / (content.lookup.levels.length - 1)];
  const shares = content.topics.map((topic) => [topic, vector[topic.number] * unit]).filter(([, value]) => value >= 0.01);
  return shares.sort((a, b) => b[1] - a[1]).slice(0, 10).map(([topic, value]) => (
    { label: topicTitle(topic, 5), value, shown: `${Math.round(100 * value)}%`, choose: () => openTopic(topic) }
  ));
}

function remarkWithChoices(message, choices) {
  const chips = choices.map((word) => element("button", { class: "chip", dir: "auto", onclick: () => openWord(word) }, word));
  return element("div", { class: "remark" }, element("p", {}, message, chips.length > 0 && " Or try:"), oneTabStop(element("div", {}, chips)));
}

const unknownWord = (typed) => remarkWithChoices([quoted(typed), whyMissing(typed)], leftOut.has(findWord(typed)) ? [] : wordsLike(typed));

function respelling(typed) {
  const [word, ...others] = spellingsOf(typed).filter((spelling) => wordRows.has(spelling));
  if ([word, `"${word}"`].map(plainSpelling).includes(plainSpelling(typed))) return null;
  return remarkWithChoices([quoted(typed), " is shown as ", quoted(word), content.lookup.stems ? ", the model's closest stem." : "."], others);
}

function lookUp(typed) {
  if (byId("word").value.trim() !== typed) byId("word").value = typed;
  const row = typed ? wordRows.get(findWord(typed)) : undefined;
  byId("lookup-card").classList.toggle("unanswered", row === undefined);
  if (row === undefined) {
    replace(byId("answer"), typed ? unknownWord(typed) : null);
    return markOnWordMap(undefined);
  }
  const neighbours = nearest(row, content.has_topics ? 10 : 20);
  const items = neighbours.map(({ word, value }) => ({ label: word, value, shown: value.toFixed(2), choose: () => openWord(word) }));
  answerLists = [...(content.has_topics ? [["Its topics", topicsOfWord(row)]] : []), ["Nearest words, by cosine", items]];
  replace(byId("answer"), respelling(typed), answerLists.map(([title, list]) => bars(title, list, 1)));
  markOnWordMap(row, neighbours.map(({ word }) => word));
}

function answerTable() {
  const rows = answerLists.flatMap(([title, list]) => list.map(({ label, value }) => [title, label, Number(value.toFixed(2))]));
  return [["list", "item", "value"], ...rows];
}

function showLookup({ map, topics, summary }) {
  const held = words.length < summary.words ? `the first ${whole(words.length)} of the model's` : "all";
  byId("lookup-note").textContent =
    `The report holds ${held} ${whole(summary.words)} words. Their vectors are rounded, so a figure may be off in its last digit.`;
  const example = map ? map[Math.min(20, map.length - 1)].word : topics[0].words[0][0];
  let typed = null; // one spell of typing is one step for Back
  const follow = () => {
    const goesOn = typed === chosen.word && [...address().keys()].pop() === "word";
    choose("word", (typed = byId("word").value.trim()), goesOn);
  };
  fill(byId("word"), { placeholder: `such as ${shortened(example, 30)}`, oninput: follow, onchange: () => (typed = null) }, []);
  watchers.word.push(lookUp);
  offerTable(byId("lookup-card"), answerTable, () => chosen.word);
}
