// What the reader has chosen. It is kept in the address, as in #topic=3&word=tax, so that Back and shared links work.

const chosen = { topic: null, word: null };
const watchers = { topic: [], word: [] }; // the functions that show each choice
const topicsByNumber = new Map(content.topics.map((topic) => [String(topic.number), topic]));
const address = () => new URLSearchParams(location.hash.slice(1));

function followAddress() {
  const topic = topicsByNumber.get(address().get("topic")) ?? content.topics[0] ?? null;
  for (const [name, value] of Object.entries({ topic, word: address().get("word") ?? "" })) {
    if (value === chosen[name]) continue;
    chosen[name] = value;
    for (const show of watchers[name]) show(value);
  }
}

// The latest choice comes last in the address. One that `amends` the last leaves no step of its own for Back.
function choose(name, value, amends = false) {
  const fields = address();
  fields.delete(name);
  fields.append(name, value);
  if (amends) location.replace(`#${fields}`);
  else location.hash = fields;
  followAddress();
}

function openTopic(topic) {
  choose("topic", topic.number);
  goTo(byId("topic"));
}

function openWord(word) {
  choose("word", findWord(word) === word ? word : `"${word}"`);
  goTo(byId("answer"));
}

function showChoices() {
  followAddress();
  addEventListener("hashchange", followAddress);
  const latest = { topic: "topic", word: "answer" }[[...address().keys()].pop()];
  if (byId(latest)) goTo(byId(latest));
}
