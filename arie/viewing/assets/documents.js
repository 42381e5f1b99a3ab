// The page's data, and which parts of it the filters let through.

const [styleLine, ...documentLines] = document.getElementById("data").textContent.split("\n");
const filters = { hidden: new Set(["relation same as"]), side: "both", minScore: 0, errorsOnly: false, search: "" };

// Records count code points, and JavaScript UTF-16 units.
function unitOffsets(text) {
  if (!/[\ud800-\udbff]/.test(text)) return (offset) => offset;
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return (offset) => units[offset];
}

const lastPart = (label) => label.slice(label.lastIndexOf("/") + 1);

const styles = JSON.parse(styleLine);
for (const style of styles) {
  if (style.group === "same_as") style.label = "same as";
  const name = style.group === "entity" ? style.label.split("/")[0] : lastPart(style.label);
  style.filter = `${style.group === "same_as" ? "relation" : style.group} ${name}`;
}

// A document is parsed when it is first drawn or filtered. Its marks and arcs inherit from their styles.
const documents = documentLines.map((line) => ({ line }));

function parsed(doc) {
  if (doc.marks) return doc;
  const { breaks, marks, arcs } = Object.assign(doc, JSON.parse(doc.line));
  const unit = unitOffsets(doc.text);
  const styled = (style, own) => Object.assign(Object.create(styles[style]), own);
  doc.breaks = breaks.map(unit);
  doc.marks = marks.map(([style, start, end, score, cluster = null, value]) =>
    styled(style, { start, end, from: unit(start), to: unit(end), score, cluster, value }),
  );
  doc.arcs = arcs.map(([style, source, target, score]) =>
    styled(style, { source: doc.marks[source], target: doc.marks[target], score }),
  );
  return doc;
}

const isError = (item) => item.status === "missed" || item.status === "spurious";

function isShown(item) {
  if (filters.hidden.has(item.filter) || (item.score ?? 1) < filters.minScore) return false;
  if (item.status === { gold: "spurious", predicted: "missed" }[filters.side]) return false;
  if (filters.side === "gold" && !item.status) return false;
  return !item.source || (isShown(item.source) && isShown(item.target));
}

// The search ignores diacritics, tatweel, case, and the usual variants of spelling.
const searchable = (text) =>
  text.normalize("NFKD").replace(/[\p{M}\p{Cf}ـ]/gu, "").replaceAll("ى", "ي").replaceAll("ة", "ه").toLowerCase();

// Once some types of a group are hidden, a document needs one of that group's other types.
function isListed(doc, narrowedGroups) {
  if (filters.search || filters.errorsOnly || narrowedGroups.length) parsed(doc);
  if (filters.search && !(doc.searchable ??= searchable(`${doc.id}\n${doc.text}`)).includes(filters.search)) return false;
  const has = (test) => [doc.marks, doc.arcs].some((items) => items.some((item) => test(item) && isShown(item)));
  if (filters.errorsOnly && !doc.problem && !has(isError)) return false;
  return narrowedGroups.every((group) => has((item) => item.group === group));
}

function caption(item) {
  const sign = filters.side === "both" ? ({ missed: "− ", spurious: "+ " }[item.status] ?? "") : "";
  if (item.group === "entity") return sign + item.label;
  const realis = item.quality && item.quality !== "actual" ? ` · ${item.quality}` : "";
  return sign + lastPart(item.label) + realis;
}
