// The side panel, and what the pointer shows.

const byId = (id) => document.getElementById(id);
const GROUPS = { entity: "Entities", event: "Events", relation: "Relations" };
const chips = [];
const docOfCard = new WeakMap();

function refresh() {
  for (const { filter, button } of chips) button.setAttribute("aria-pressed", !filters.hidden.has(filter));
  const narrowed = Object.keys(GROUPS).filter((group) => {
    const own = chips.filter((chip) => chip.group === group && chip.filter !== "relation same as");
    const hidden = own.filter((chip) => filters.hidden.has(chip.filter)).length;
    return 0 < hidden && hidden < own.length;
  });
  list.className = filters.side;
  let listed = 0;
  for (const doc of documents) {
    resetCard(doc);
    docOfCard.set(doc.card, doc);
    doc.card.hidden = !isListed(doc, narrowed);
    listed += !doc.card.hidden;
  }
  const total = counted(documents.length, "document");
  byId("count").textContent = listed === documents.length ? total : `${listed.toLocaleString("en")} of ${total}`;
}

function setHidden(group, isHidden) {
  for (const { filter } of chips.filter((chip) => chip.group === group)) {
    if (isHidden(filter)) filters.hidden.add(filter);
    else filters.hidden.delete(filter);
  }
  refresh();
}

function addFilters(group, tallies) {
  const toggle = element("button", {}, "all / none");
  toggle.onclick = () => {
    const allShown = tallies.every(({ filter }) => !filters.hidden.has(filter));
    setHidden(group, () => allShown);
  };
  const buttons = tallies.map(({ filter, hue, count }) => {
    const name = filter.slice(group.length + 1);
    const button = tinted("button", `chip ${group}`, { hue }, name, element("small", {}, count.toLocaleString("en")));
    button.onclick = () => setHidden(group, (other) => filters.hidden.has(other) !== (other === filter));
    button.ondblclick = () => setHidden(group, (other) => other !== filter);
    chips.push({ group, filter, button });
    return button;
  });
  const heading = element("h2", {}, GROUPS[group], toggle);
  byId("filters").append(element("section", {}, heading, element("div", { className: "chips" }, ...buttons)));
}

function buildPanel() {
  const tallies = new Map(), statuses = { correct: 0, missed: 0, spurious: 0 };
  for (const { filter, hue, status, count } of styles) {
    if (status) statuses[status] += count;
    if (!tallies.has(filter)) tallies.set(filter, { filter, hue, count: 0 });
    tallies.get(filter).count += count;
  }
  const commonestFirst = [...tallies.values()].sort((a, b) => b.count - a.count);
  for (const group in GROUPS) {
    const own = commonestFirst.filter(({ filter }) => filter.startsWith(group));
    if (own.length) addFilters(group, own);
  }
  const isComparison = Object.values(statuses).some(Boolean);
  // A least score would hide a correct prediction without showing the miss; --min-score does both.
  byId("scores").hidden = !styles.some((style) => style.isScored) || isComparison;
  byId("comparison").hidden = !isComparison;
  byId("tally").className = "both";
  for (const [status, count] of Object.entries(statuses)) {
    const sign = { correct: "", missed: "− ", spurious: "+ " }[status];
    byId("tally").append(tinted("span", "chip", { status }, sign + status, element("small", {}, count.toLocaleString("en"))));
  }
}

function describe(item, doc) {
  const words = (mark) => doc.text.slice(mark.from, Math.min(mark.to, mark.from + 200));
  const own = item.source
    ? { from: words(item.source), to: words(item.target) }
    : {
        text: words(item),
        [item.group === "event" ? "realis" : "kind"]: item.quality,
        value: item.value,
        cluster: doc.clusters[item.cluster],
        offsets: `[${item.start}, ${item.end})`,
      };
  return Object.entries({ [item.group]: item.label, ...own, score: item.score, result: item.status })
    .filter(([, value]) => value !== null && value !== undefined)
    .flatMap(([name, value]) => [element("span", {}, name), element("bdi", {}, String(value))]);
}

// A mention lights its arcs, their other ends and the rest of its cluster.
function related(item, doc) {
  const arcs = doc.arcs.filter((arc) => (arc === item || arc.source === item || arc.target === item) && isShown(arc));
  const cluster = doc.marks.filter((mark) => mark.cluster !== null && mark.cluster === item.cluster);
  return new Set([item, ...cluster, ...arcs.flatMap((arc) => [arc, arc.source, arc.target])]);
}

let pointedAt;
function point(event) {
  // The text lies over the drawing, so the event's own target is not enough.
  const under = event.type === "pointerleave" ? [] : document.elementsFromPoint(event.clientX, event.clientY);
  const group = under.map((found) => found.parentNode).find((parent) => drawnItem.has(parent));
  const item = drawnItem.get(group), tip = byId("tip");
  if (item !== pointedAt) {
    pointedAt = item;
    list.querySelector(".focused")?.classList.remove("focused");
    for (const lit of list.querySelectorAll(".lit")) lit.classList.remove("lit");
    tip.hidden = !item;
    if (item) {
      const card = group.closest("article"), doc = docOfCard.get(card), lit = related(item, doc);
      card.classList.add("focused");
      for (const other of card.querySelectorAll("g")) other.classList.toggle("lit", lit.has(drawnItem.get(other)));
      tip.replaceChildren(...describe(item, doc));
    }
  }
  if (!item) return;
  const below = event.clientY + 36;
  tip.style.left = `${clamp(event.clientX - tip.offsetWidth / 2, 8, innerWidth - tip.offsetWidth - 8)}px`;
  tip.style.top = `${below + tip.offsetHeight < innerHeight ? below : event.clientY - 24 - tip.offsetHeight}px`;
}

for (const name of ["pointermove", "pointerdown", "pointerleave"]) list.addEventListener(name, point);

document.querySelector("aside").addEventListener("input", () => {
  filters.search = searchable(byId("search").value.trim());
  filters.side = document.querySelector("[name=side]:checked").value;
  filters.errorsOnly = byId("errors-only").checked;
  filters.minScore = byId("min-score").valueAsNumber;
  byId("min-score-value").textContent = filters.minScore.toFixed(2);
  refresh();
});

buildPanel();
refresh();
let drawnWidth = list.clientWidth;
new ResizeObserver(() => {
  if (drawnWidth !== list.clientWidth) refresh();
  drawnWidth = list.clientWidth;
}).observe(list);
