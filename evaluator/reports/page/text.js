// Making elements, and finding and marking words in them.

const { run, cases } = JSON.parse(document.getElementById("data").textContent);

// Children that are strings become text nodes, so no text is ever parsed as markup.
function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

// Words are compared without capitals, accents and emphasis.
const plain = text => (/[^\0-\x7f]/.test(text) ? text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "") : text)
  .replace(/[*`]/g, "").toLowerCase();

// A word is found where one starts, and a number only as a whole: "14" is not found in "140".
function patternFor(words) {
  const text = plain(words).trim();
  const start = /^[a-z0-9]/.test(text) ? "(?<![a-z0-9])" : "";
  const end = /\d$/.test(text) ? "(?![.,]?\\d)" : "";
  return new RegExp(start + text.replace(/[\\^$.|?*+()[\]{}]/g, "\\$&").replace(/\s+/g, "\\s+") + end);
}

// Where the patterns are found in a text, as sorted [start, end] pairs.
function rangesOf(text, patterns) {
  if (!patterns.some(pattern => pattern.test(plain(text)))) return [];
  const folded = Array.from(text, plain), places = [];
  let at = 0;
  Array.from(text).forEach((character, index) => {
    for (let count = folded[index].length; count--;) places.push(at);
    at += character.length;
  });
  const whole = folded.join("");
  return patterns.flatMap(pattern => [...whole.matchAll(new RegExp(pattern, "g"))])
    .map(found => [places[found.index], places[found.index + found[0].length] ?? at])
    .sort((a, b) => a[0] - b[0]);
}

// Wraps these sorted ranges of the element's text in the tag, however they cross its children.
function wrap(element, ranges, tag) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), nodes = [];
  while (ranges.length && walker.nextNode()) nodes.push(walker.currentNode);
  let at = 0, next = 0;
  for (const node of nodes) {
    const text = node.data, parts = [];
    let done = 0;
    for (; next < ranges.length && ranges[next][0] < at + text.length; next++) {
      const start = Math.max(done, ranges[next][0] - at), end = Math.min(text.length, ranges[next][1] - at);
      if (end > start && text.slice(start, end).trim()) {
        parts.push(text.slice(done, start), make(tag, {}, text.slice(start, end)));
        done = end;
      }
      if (ranges[next][1] > at + text.length) break;
    }
    if (done) node.replaceWith(make("span", {}, parts, text.slice(done)));
    at += text.length;
  }
  return element;
}

const highlight = (element, patterns, tag = "mark") => wrap(element, rangesOf(element.textContent, patterns), tag);

