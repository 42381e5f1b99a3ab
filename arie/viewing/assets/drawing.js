// One line's boxes, captions and arcs, as SVG behind its text.

const TEXT_HEIGHT = 44, BOX_HEIGHT = 34, NESTING = 3, ARC_STEP = 17, CAPTION_STEP = 14, CORNER = 7;
const CAPTION_FONT = `600 10.5px ${getComputedStyle(document.body).fontFamily}`;
const drawnItem = new WeakMap();

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const name in attributes) made.setAttribute(name, attributes[name]);
  made.append(...children);
  return made;
}

function itemGroup(kind, item, ...children) {
  const group = shape("g", { class: `${kind} ${item.group} ${item.status ?? ""}` }, ...children);
  if (item.quality === "negated" || item.quality === "potential") group.classList.add(item.quality);
  if (item.hue !== undefined) group.style.setProperty("--hue", item.hue);
  drawnItem.set(group, item);
  return group;
}

// The first lane in which [left, right] is free. With `above`, it lies over all that it overlaps.
function takeLane(lanes, left, right, above) {
  const isTaken = (lane) => lane.some(([start, end]) => start < right && left < end);
  let at = above ? lanes.findLastIndex(isTaken) + 1 : lanes.findIndex((lane) => !isTaken(lane));
  if (at < 0) at = lanes.length;
  (lanes[at] ??= []).push([left, right]);
  return at;
}

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

// Each box grows by the depth of the boxes inside it, so that nested ones all show.
function placeBoxes(boxes, width) {
  const lanes = [];
  boxes.sort((a, b) => a.mark.to - a.mark.from - (b.mark.to - b.mark.from));
  boxes.forEach((box, at) => {
    const inside = boxes.slice(0, at).filter(({ mark }) => mark.from < box.mark.to && box.mark.from < mark.to);
    box.depth = inside.reduce((depth, other) => Math.max(depth, other.depth + 1), 0);
    box.left -= box.leftPad + box.depth * NESTING;
    box.right += box.rightPad + box.depth * NESTING;
    box.caption = caption(box.mark);
    const half = widthOf(box.caption, CAPTION_FONT) / 2 + 2;
    box.centre = clamp((box.left + box.right) / 2, half - 12, width - half + 12);
    box.lane = takeLane(lanes, box.centre - half, box.centre + half, false);
    box.ends = [];
  });
  return lanes.length;
}

// An arc whose other end is on another line runs off the edge that leads there.
function placeWires(arcs, boxes, line) {
  const boxOf = new Map(boxes.map((box) => [box.mark, box]));
  const endAt = (mark) => {
    const box = mark.from >= line.from && boxOf.get(mark);
    if (box) return { box, x: (box.left + box.right) / 2 };
    return { x: mark.from < line.from === line.rightToLeft ? line.width + 12 : -12 };
  };
  const wires = arcs.map((arc) => ({ arc, source: endAt(arc.source), target: endAt(arc.target) }));
  for (const { source, target } of wires) {
    source.box?.ends.push({ end: source, reach: target.x - source.x });
    target.box?.ends.push({ end: target, reach: source.x - target.x });
  }
  // Along a box, short arcs leave from the outside and long ones from the middle, so they do not cross.
  for (const { ends, left, right } of boxes) {
    ends.sort((a, b) => 1 / a.reach - 1 / b.reach || 0);
    const step = Math.min(9, (right - left) / (ends.length + 1));
    ends.forEach(({ end }, at) => (end.x += (at - (ends.length - 1) / 2) * step));
  }
  const lanes = [];
  wires.sort((a, b) => Math.abs(a.source.x - a.target.x) - Math.abs(b.source.x - b.target.x));
  for (const wire of wires) {
    const left = Math.min(wire.source.x, wire.target.x), right = Math.max(wire.source.x, wire.target.x);
    wire.caption = caption(wire.arc);
    wire.half = widthOf(wire.caption, CAPTION_FONT) / 2 + 3;
    wire.centre = clamp((left + right) / 2, wire.half - 12, line.width - wire.half + 12);
    wire.isTight = right - left < 2 * (wire.half + CORNER); // its caption goes over it, not on it
    const extent = [Math.min(left, wire.centre - wire.half) - 1, Math.max(right, wire.centre + wire.half) + 1];
    wire.lane = takeLane(lanes, ...extent, true);
    if (wire.isTight) takeLane(lanes, ...extent, true);
  }
  return { wires, laneCount: lanes.length };
}

function wireShapes(wire, boxTop, ceiling) {
  const { source, target } = wire, y = ceiling - 17 - wire.lane * ARC_STEP;
  const turn = Math.sign(target.x - source.x) * Math.min(CORNER, Math.abs(target.x - source.x) / 2);
  const foot = (end) => boxTop - end.box.depth * NESTING;
  const rise = source.box ? `M${source.x} ${foot(source)}V${y + CORNER}q0 ${-CORNER} ${turn} ${-CORNER}` : `M${source.x} ${y}`;
  const fall = target.box ? `H${target.x - turn}q${turn} 0 ${turn} ${CORNER}V${foot(target) - 5}` : `H${target.x}`;
  const middle = wire.isTight ? y - 9 : y;
  return {
    wire: [
      shape("path", { class: "wire", d: rise + fall }),
      ...(target.box ? [shape("path", { class: "head", d: `M${target.x} ${foot(target)}l-3.2 -6.5h6.4z` })] : []),
    ],
    label: [
      shape("rect", { x: wire.centre - wire.half, y: middle - 6.5, width: 2 * wire.half, height: 13, rx: 4 }),
      shape("text", { x: wire.centre, y: middle + 3.6 }, wire.caption),
    ],
  };
}

function drawLine(line) {
  const { boxes } = line, captionLanes = placeBoxes(boxes, line.width);
  const { wires, laneCount } = placeWires(line.arcs, boxes, line);
  const swell = NESTING * boxes.reduce((depth, box) => Math.max(depth, box.depth), 0);
  const above = swell + (laneCount ? laneCount * ARC_STEP + 8 : 0);
  const boxTop = above + (TEXT_HEIGHT - BOX_HEIGHT) / 2 + 1;
  line.element.style.padding = `${above}px 0 ${captionLanes ? swell + captionLanes * CAPTION_STEP + 4 : 0}px`;

  const svg = shape("svg", { "aria-hidden": "true" });
  for (const box of boxes.toReversed()) {
    const grown = box.depth * NESTING;
    const frame = { x: box.left, y: boxTop - grown, width: box.right - box.left, height: BOX_HEIGHT + 2 * grown, rx: 6 + grown };
    const baseline = boxTop + BOX_HEIGHT + swell + (box.lane + 1) * CAPTION_STEP - 1;
    svg.append(itemGroup("mark", box.mark, shape("rect", frame), shape("text", { x: box.centre, y: baseline }, box.caption)));
  }
  // All captions go over all wires.
  const drawn = wires.map((wire) => ({ arc: wire.arc, ...wireShapes(wire, boxTop, boxTop - swell) }));
  for (const part of ["wire", "label"]) {
    for (const shapes of drawn) svg.append(itemGroup("arc", shapes.arc, ...shapes[part]));
  }
  line.element.prepend(svg);
}
