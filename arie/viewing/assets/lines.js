// Text in lines. It is never cut at a mention's edge, so Arabic letters stay joined across a clitic.

const ruler = document.createElement("canvas").getContext("2d");
const WORD_SPACING = 9; // as in the style sheet
const LATIN_RUN = /[@#]?[A-Za-z\u00c0-\u024f](?:[\w\u00c0-\u024f.,:/@&'+#=?%~ -]*[\w\u00c0-\u024f+#])?/g;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function widthOf(text, font) {
  if (ruler.wanted !== font) ruler.font = ruler.wanted = font;
  return ruler.measureText(text).width;
}

function isRightToLeft(text) {
  const sample = text.slice(0, 2000);
  const count = (pattern) => sample.match(pattern)?.length ?? 0;
  return 4 * count(/\p{sc=Arabic}/gu) >= count(/\p{sc=Latin}/gu);
}

// [from, to] of each line. A sentence starts a new one; a word wider than a line is cut.
function* breakLines(doc, width, font) {
  const space = widthOf(" ", font) + WORD_SPACING;
  const longestWord = Math.max(4, Math.floor(width / 16));
  let from = null, to = 0, used = 0, sentence = 0;
  for (const word of doc.text.matchAll(new RegExp(`\\S{1,${longestWord}}`, "gu"))) {
    // A sentence can begin inside a run of letters, where a full stop has no space after it.
    for (let start = word.index, stop = start + word[0].length; start < stop; start = to) {
      let startsLine = /[\n\r]/.test(doc.text.slice(to, start));
      for (; doc.breaks[sentence] <= start; sentence++) startsLine = true;
      const end = Math.min(stop, doc.breaks[sentence] ?? stop);
      const length = widthOf(doc.text.slice(start, end), font);
      used += (start - to) * space + length;
      if (from === null || startsLine || used > width) {
        if (from !== null) yield [from, to];
        [from, used] = [start, length];
      }
      to = end;
    }
  }
  if (from !== null) yield [from, to];
}

// The line's element, and a function that gives the left and right edges of any part of its text.
function typeset(doc, from, to, rightToLeft) {
  const text = doc.text.slice(from, to).replace(/[\t\v\f\u2028\u2029]/g, " ").replace(/[\u202a-\u202e]/g, "\u2060");
  const inner = element("span");
  const pieces = [];
  let done = 0;
  const add = (end, parent) => {
    if (end === done) return;
    pieces.push({ start: from + done, node: parent.appendChild(new Text(text.slice(done, end))) });
    done = end;
  };
  for (const run of rightToLeft ? text.matchAll(LATIN_RUN) : []) {
    add(run.index, inner);
    add(run.index + run[0].length, inner.appendChild(element("bdi", { dir: "ltr" })));
  }
  add(text.length, inner);

  const range = new Range();
  function edges(start, end) {
    const first = pieces.findLast((piece) => piece.start <= start), last = pieces.findLast((piece) => piece.start < end);
    range.setStart(first.node, start - first.start);
    range.setEnd(last.node, end - last.start);
    return range.getBoundingClientRect();
  }
  return { words: element("div", { className: "words" }, inner), edges };
}
