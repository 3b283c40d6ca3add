"use strict";

// Texts that differ in more words than this are marked as a whole, from their first difference to their last.
const MAX_EDITS = 1500;

// Each word with the space after it. The segmenter also finds the words of scripts that have no spaces.
function words(text) {
  const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
  const found = [];
  // Piece by piece, because its time grows with the square of the length.
  for (const piece of text.match(/[^]{1,400}(?:\s|$)|[^]{1,400}/gu) ?? []) {
    for (const { segment } of segmenter.segment(piece)) {
      if (found.length && !segment.trim()) found[found.length - 1] += segment;
      else found.push(segment);
    }
  }
  return found;
}

// The pairs of positions that a longest common subsequence takes, by Myers's algorithm. None past MAX_EDITS.
function common(a, b) {
  const rows = [];
  const down = (d, k) => k === -d || (k !== d && rows[d - 1][k + d - 2] < rows[d - 1][k + d]);
  const start = (d, k) => (d === 0 ? 0 : down(d, k) ? rows[d - 1][k + d] : rows[d - 1][k + d - 2] + 1);
  for (let d = 0; d <= MAX_EDITS; d++) {
    rows.push(new Int32Array(2 * d + 1));
    for (let k = -d; k <= d; k += 2) {
      let x = start(d, k);
      while (x < a.length && x - k < b.length && a[x] === b[x - k]) x++;
      rows[d][k + d] = x;
      if (x < a.length || x - k < b.length) continue;
      const pairs = [];
      for (; d >= 0; d--) {
        for (let at = start(d, k); at < rows[d][k + d]; at++) pairs.push([at, at - k]);
        if (d) k += down(d, k) ? 1 : -1;
      }
      return pairs;
    }
  }
  return [];
}

// Both texts as lists of [text, changed].
function differences(before, after) {
  const sides = [words(before), words(after)];
  const [a, b] = sides.map(side => side.map(word => word.trim()));
  const shorter = Math.min(a.length, b.length);
  let head = 0, tail = 0;
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const pairs = common(a.slice(head, a.length - tail), b.slice(head, b.length - tail));
  return sides.map((side, which) => {
    const kept = new Set(pairs.map(pair => head + pair[which]));
    const runs = [];
    side.forEach((word, at) => {
      const changed = at >= head && at < side.length - tail && !kept.has(at);
      if (runs.at(-1)?.[1] === changed) runs.at(-1)[0] += word;
      else runs.push([word, changed]);
    });
    return runs;
  });
}

