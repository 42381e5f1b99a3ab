// The page's data, and which parts of it the filters let through.

const { fields, hues, documents } = JSON.parse(document.getElementById("data").textContent);
const filters = { hidden: new Set(["relation same as"]), side: "both", minScore: 0, errorsOnly: false, search: "" };

function fromRow(names, row) {
  const item = {};
  for (let at = 0; at < names.length; at++) item[names[at]] = row[at];
  return item;
}

// Records count code points, and JavaScript UTF-16 units.
function unitOffsets(text) {
  if (!/[\ud800-\udbff]/.test(text)) return (offset) => offset;
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return (offset) => units[offset];
}

const lastPart = (label) => label.slice(label.lastIndexOf("/") + 1);

for (const doc of documents) {
  const unit = unitOffsets(doc.text);
  doc.breaks = doc.sentences.map(([start]) => unit(start));
  doc.marks = doc.marks.map((row) => {
    const mark = fromRow(fields.mark, row);
    mark.from = unit(mark.start);
    mark.to = unit(mark.end);
    mark.hue = hues[`${mark.group} ${mark.label}`];
    mark.filter = `${mark.group} ${mark.group === "event" ? lastPart(mark.label) : mark.label.split("/")[0]}`;
    return mark;
  });
  doc.arcs = doc.arcs.map((row) => {
    const arc = fromRow(fields.arc, row);
    arc.source = doc.marks[arc.source];
    arc.target = doc.marks[arc.target];
    if (arc.group === "same_as") arc.label = "same as";
    arc.filter = arc.group === "argument" ? arc.source.filter : `relation ${lastPart(arc.label)}`;
    return arc;
  });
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
