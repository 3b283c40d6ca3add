// An answer's Markdown as elements. HTML stays text, an image is only named, and a link shows its address.

// An answer of more lines than this is folded around what is marked in it.
const MAX_LINES = 12;
const INLINE = new RegExp([
  /\\([^\w\s])/, /`([^`]+)`/, /\*\*(\S.{0,2000}?)\*\*/, /(?<![\w*])\*([^\s*][^*]{0,2000})\*(?![\w*])/,
  /(?<!\w)_([^\s_][^_]{0,2000})_(?!\w)/, /(!?)\[([^[\]]{0,500})\]\(([^\s)]{1,2000})\)/,
].map(part => part.source).join("|"), "g");

function inline(text) {
  const parts = [];
  let done = 0;
  for (const found of text.matchAll(INLINE)) {
    const [whole, escaped, code, strong, starred, underlined, image, label, address] = found;
    parts.push(text.slice(done, found.index), escaped
      ?? (code ? make("code", {}, code)
        : strong ? make("strong", {}, inline(strong))
          : address ? [image ? `[image: ${label}]` : inline(label), make("span", { className: "quiet" }, ` (${address})`)]
            : make("em", {}, inline(starred ?? underlined))));
    done = found.index + whole.length;
  }
  return [parts, text.slice(done)];
}

// Each line of the text becomes an element of the class "line", which ends in a line break.
function markdown(text) {
  const root = make("div", { className: "markdown", dir: "auto" });
  const line = (tag, properties, ...children) => make(tag, { className: "line", ...properties }, children, "\n");
  const open = tag => (root.lastChild?.localName === tag ? root.lastChild : root.appendChild(make(tag, {})));
  let isCode = false;
  for (const source of text.split("\n")) {
    const item = source.match(/^( *)(?:[-*+•]|(\d{1,9})[.)]) +(.*)/);
    const heading = source.match(/^#{1,6} +(.*)/), quote = source.match(/^> ?(.*)/);
    if (/^\s*```[\w+-]*\s*$/.test(source)) isCode = !isCode;
    else if (isCode) open("pre").append(line("code", {}, source));
    else if (item) {
      const drawn = line("li", item[2] ? { value: Number(item[2]) } : {}, inline(item[3]));
      drawn.style.marginInlineStart = `${Math.min(item[1].length, 8) / 2}em`;
      open(item[2] ? "ol" : "ul").append(drawn);
    } else if (/^\s*\|.*\|\s*$/.test(source)) {
      const cells = source.trim().slice(1, -1).split(/(?<!\\)\|/).map(cell => make("td", {}, inline(cell.trim()), " "));
      if (/[^\s|:-]/.test(source)) open("table").append(line("tr", {}, cells));
    } else if (heading) root.append(line("h4", {}, inline(heading[1])));
    else if (quote) open("blockquote").append(line("p", {}, inline(quote[1])));
    else if (source.trim()) root.append(line("p", {}, inline(source)));
  }
  // Markdown that renders as nothing is still the answer.
  if (!root.textContent.trim()) root.append(line("p", {}, text));
  return root;
}

// Hides all but the marked lines and their neighbours, or else the first lines.
function foldLines(root) {
  const lines = [...root.querySelectorAll(".line")];
  if (lines.length <= MAX_LINES) return;
  const marked = lines.map(line => Boolean(line.querySelector("ins, del, mark")));
  const isShown = marked.includes(true) ? at => marked[at - 1] || marked[at] || marked[at + 1] : at => at < MAX_LINES / 2;
  lines.forEach((line, at) => {
    line.hidden = !isShown(at);
    line.classList.toggle("after-gap", at > 0 && !line.hidden && !isShown(at - 1));
  });
  const button = make("button", { type: "button", className: "unfold" }, `Show all ${lines.length} lines`);
  button.addEventListener("click", () => {
    for (const line of lines) Object.assign(line, { hidden: false, className: "line" });
    Object.assign(root, { tabIndex: -1 }).focus({ preventScroll: true });
    button.remove();
  });
  if (lines.some(line => line.hidden)) root.append(button);
}

