// A card for each document. It stays empty until it is near the window, and a long one fills in parts.

const ROWS_AT_ONCE = 40;
const list = document.getElementById("documents");
const fillers = new WeakMap();

const nearWindow = new IntersectionObserver(
  (entries) => entries.forEach(({ target, isIntersecting }) => isIntersecting && fill(target)),
  { rootMargin: "600px 0px" },
);

function fillWhenNear(target, filler) {
  fillers.set(target, filler);
  nearWindow.unobserve(target); // so that one which is near already is reported again
  nearWindow.observe(target);
}

function fill(target) {
  const filler = fillers.get(target);
  fillers.delete(target);
  nearWindow.unobserve(target);
  filler?.();
}

function resetCard(doc) {
  if (!doc.card) {
    doc.card = list.appendChild(element("article"));
    doc.card.style.height = `${Math.min(4000, 150 + doc.line.length / 3)}px`;
  }
  if (!fillers.has(doc.card)) fillWhenNear(doc.card, () => fillCard(parsed(doc)));
}

const counted = (count, noun, plural = `${noun}s`) => `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;

function cardHeader(doc, marks, arcs) {
  const count = (items, key, value) => items.filter((item) => item[key] === value).length;
  const all = [...marks, ...arcs];
  const parts = all.some((item) => item.status) && filters.side === "both"
    ? ["correct", "missed", "spurious"].map((status) => `${count(all, "status", status)} ${status}`)
    : [
        counted(count(marks, "group", "entity"), "entity", "entities"),
        counted(count(arcs, "group", "relation"), "relation"),
        counted(count(marks, "group", "event"), "event"),
      ];
  return element(
    "header",
    { lang: "en" },
    element("bdi", { className: "id" }, doc.id),
    element("bdi", {}, doc.date ?? ""),
    element("bdi", { className: "summary", dir: "ltr" }, parts.join(" · ")),
  );
}

function fillCard(doc) {
  const marks = doc.marks.filter(isShown).sort((a, b) => a.from - b.from), arcs = doc.arcs.filter(isShown);
  const arcsAt = new Map(marks.map((mark) => [mark, []]));
  for (const arc of arcs) for (const end of new Set([arc.source, arc.target])) arcsAt.get(end).push(arc);
  const body = element("div", { className: "text", dir: isRightToLeft(doc.text) ? "rtl" : "ltr" });
  doc.card.style.height = "";
  doc.card.replaceChildren(cardHeader(doc, marks, arcs), body);
  if (doc.problem) body.before(element("p", { className: "problem", dir: "auto" }, doc.problem));

  const parts = cardParts(doc, body, marks, arcsAt);
  (function more() {
    if (parts.next().done) return;
    const rest = doc.card.appendChild(element("div", { className: "rest" }));
    fillWhenNear(rest, () => {
      rest.remove();
      more();
    });
  })();
}

// Pauses after each ROWS_AT_ONCE rows. Lines are added, then measured, then drawn: one layout for many.
function* cardParts(doc, body, marks, arcsAt) {
  const width = body.clientWidth, rightToLeft = body.dir === "rtl";
  const { fontSize, fontFamily } = getComputedStyle(body);
  let lines = [], open = [], next = 0;
  function flush() {
    for (const line of lines) line.boxes = measureBoxes(doc, line);
    lines.splice(0).forEach(drawLine);
  }
  for (const [from, to] of breakLines(doc, width - 8, `${fontSize} ${fontFamily}`)) {
    while (marks[next]?.from < to) open.push(marks[next++]);
    open = open.filter((mark) => mark.to > from);
    const { words, edges } = typeset(doc, from, to, rightToLeft);
    const arcs = [...new Set(open.filter((mark) => mark.from >= from).flatMap((mark) => arcsAt.get(mark)))];
    const made = body.appendChild(element("div", { className: "line" }, words));
    if (lines.push({ element: made, from, to, width, rightToLeft, edges, marks: [...open], arcs }) === ROWS_AT_ONCE) {
      flush();
      yield;
    }
  }
  flush();
  for (const [at, event] of marks.filter((mark) => mark.group === "event").entries()) {
    doc.card.append(eventRow(doc, event, arcsAt.get(event)));
    if ((at + 1) % ROWS_AT_ONCE === 0) yield;
  }
}

// A box has room round it, except where its word goes on.
function measureBoxes(doc, line) {
  const origin = line.element.getBoundingClientRect().left;
  const pad = (offset) => (/\S/.test(doc.text[offset] ?? " ") ? 0 : 4);
  return line.marks.map((mark) => {
    const { left, right } = line.edges(Math.max(mark.from, line.from), Math.min(mark.to, line.to));
    const pads = [pad(mark.from - 1), pad(mark.to)];
    const [leftPad, rightPad] = line.rightToLeft ? pads.reverse() : pads;
    return { mark, left: left - origin, right: right - origin, leftPad, rightPad };
  });
}

function tinted(tag, className, item, ...children) {
  const made = element(tag, { className: `${className} ${item.status ?? ""}` }, ...children);
  if (item.hue !== undefined) made.style.setProperty("--hue", item.hue);
  return made;
}

// An argument goes by its date or its cluster's name, where `arie link` gave one.
function eventRow(doc, event, arcs) {
  const filler = (mark) => mark.value ?? (doc.clusters[mark.cluster] || doc.text.slice(mark.from, mark.to));
  const argument = (arc) =>
    element(
      "span",
      {},
      element("bdi", { className: "role", lang: "en" }, caption(arc)),
      tinted("bdi", "filler", { hue: arc.target.hue, status: arc.status }, filler(arc.target)),
    );
  const chip = tinted("bdi", "chip", event, caption(event));
  return element("div", { className: "fact" }, Object.assign(chip, { dir: "ltr" }), ...arcs.map(argument));
}
