// From what the reader types to a word of the model, or to the reason why there is none.

const { words } = content.lookup;
const wordRows = new Map(words.map((word, row) => [word, row]));
const plainSpelling = (text) => text.normalize("NFKC").toLowerCase().replace(/[’‘]/g, "'").replace(/\s+/g, "_");
// Stemmers and the tokenizer drop some marks and hyphens, so a word that is not found as it is gets a second try without them.
const bareSpelling = (text) => plainSpelling(text).normalize("NFD").replace(/[\p{Mn}.]/gu, "").replace(/ß/g, "ss").replace(/-/g, "_");
const leftOut = new Map(content.missing.named.flatMap(({ reason, words }) => words.map((word) => [word, reason])));
const ownStems = new Map(content.lookup.stems);
const isKnown = (word) => wordRows.has(word) || leftOut.has(word);
let byBareSpelling = null;

function findBare(spelling) {
  byBareSpelling ??= new Map([...words, ...leftOut.keys()].map((word) => [bareSpelling(word), word]).reverse()); // the commonest wins
  return byBareSpelling.get(spelling);
}

// The page has no stemmer. A stem is the start of its word, but for a last letter that the stemmer may have changed or
// put back (policy: polici, hoping: hope), so the longest such start is nearly always it.
function likelyStems(word) {
  const starts = Array.from({ length: word.length }, (_, cut) => word.slice(0, word.length - cut));
  const long = starts.filter((start) => start === word || start.length >= Math.max(3, word.length * 0.3));
  return long.flatMap((start) => [start, start.replace(/y$/, "i"), ...(start === word ? [] : [`${start}e`])]);
}

// How the model may spell what was typed, the likeliest first, among the words trained on or known to have been left out.
// A word in quotes is taken as it stands.
function spellingsOf(typed) {
  const exact = [typed, plainSpelling(typed)].find(isKnown);
  if (exact !== undefined) return ownStems.has(exact) ? [ownStems.get(exact), exact] : [exact];
  if (/^".+"$/.test(typed)) return [typed.slice(1, -1)].filter(isKnown);
  const parts = bareSpelling(shortened(typed, 60)).split("_");
  const spellings = content.lookup.stems && parts.length <= 2 ? parts.map(likelyStems) : parts.map((part) => [part]);
  const joined = spellings.reduce((starts, ends) => starts.flatMap((start) => ends.map((end) => `${start}_${end}`)));
  return [...new Set(joined.map(findBare).filter(present))];
}

const findWord = (typed) => spellingsOf(typed)[0];

function whyMissing(typed) {
  const reason = leftOut.get(findWord(typed));
  if (reason) return ` is not in this report: training left out ${reason}, and it is one of them.`;
  const [beyond, { reasons }] = [content.summary.words - words.length, content.missing];
  const causes = [
    beyond > 0 && `it is among the ${whole(beyond)} rarer words that did not fit in this file`,
    "the corpus lacks it",
    reasons.length > 0 && `training left it out, as it did ${reasons.join("; ")}`,
  ].filter(Boolean);
  return ` is not in this report${causes.length > 1 ? ". Either" : ":"} ${causes.join(", or ")}.`;
}

// Words that begin as this one does, for as much of its beginning as any do.
function wordsLike(typed) {
  let alike = [];
  for (let start = plainSpelling(typed).slice(0, 30); start && !alike.length; start = start.slice(0, -1)) {
    alike = words.filter((word) => word.toLowerCase().startsWith(start)).slice(0, 10);
  }
  return alike;
}
