// How many cases are drawn at a time. A case's transcript is drawn when it is opened.
const PAGE = 200;
const ANSWER_CHANGED = "answer changed";

const { baseline, runs, cases } = JSON.parse(document.getElementById("data").textContent);
const form = document.querySelector("form");
const [list, count, more] = ["cases", "count", "more"].map(id => document.getElementById(id));
let matching = [];

// Children that are strings become text nodes, so no text is ever parsed as markup.
function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

function definition(term, content, tone = "", style = "") {
  return [make("dt", { className: tone }, term), make("dd", { dir: "auto", className: style }, content)];
}

function fold(title, draw) {
  const details = make("details", {}, make("summary", {}, title));
  const fill = () => details.children.length < 2 && details.append(make("div", {}, draw()));
  details.addEventListener("toggle", fill);
  return Object.assign(details, { fill });
}

function marked(parts, tag) {
  return parts.map(([text, changed]) => {
    const core = text.trimEnd();
    return changed ? [make(tag, {}, core), text.slice(core.length)] : text;
  });
}

// The position of each answer of the baseline that this run's answer follows.
function changedAnswers(lines = []) {
  return lines.flatMap((line, index) => (line.style === "before" && lines[index + 1].style === "answer" ? [index] : []));
}

function drawLines(lines = []) {
  const contents = lines.map(line => line.text);
  for (const index of changedAnswers(lines)) {
    const [old, now] = differences(contents[index], contents[index + 1]);
    contents.splice(index, 2, marked(old, "del"), marked(now, "ins"));
  }
  return make("dl", {}, lines.map(({ label, tone, style, details }, index) => {
    const below = style === "claim"
      ? details?.map(passage => make("div", { className: "quiet" }, `${passage.label}: ${passage.text}`))
      : details && drawLines(details);
    return definition(style === "before" ? baseline : label, [contents[index], below], tone, style);
  }));
}

function drawTry({ lines, steps }) {
  const drawSteps = () => make("dl", {}, steps.map(([status, name, time]) =>
    definition(status, [name, make("span", { className: "quiet" }, ` (${time})`)], status)));
  return [drawLines(lines), steps && fold(`Steps (${steps.length})`, drawSteps)];
}

function outcome(tally) {
  if (!tally) return ["none", "no result"];
  const [passes, fails] = tally;
  const kind = !fails ? "passed" : passes ? "mixed" : "failed";
  return [kind, passes + fails === 1 ? kind : `${fails ? "failed" : "passed"} ${fails || passes} of ${passes + fails}`];
}

function drawHistory({ tries, scores }) {
  const head = ["Run", "Result", ...Object.keys(scores)];
  const rows = tries.toReversed().map((tally, age) => {
    const run = runs.at(-1 - age) ?? {};
    const when = run.started && new Date(run.started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const [className, text] = outcome(tally);
    return make("tr", {},
      make("td", {}, age ? when || `${age} before` : "This run",
        run.commit && make("span", { className: "quiet" }, ` ${run.commit.slice(0, 7)}`)),
      make("td", { className }, text),
      Object.values(scores).map(values => make("td", {}, values.at(-1 - age)?.toFixed(2) ?? "–")),
    );
  });
  const table = make("table", {}, make("tr", {}, head.map(name => make("th", {}, name))), rows);
  return [make("h3", {}, "History"), make("div", { className: "scroll" }, table)];
}

function link(text, path) {
  return path && [" · ", make("a", { href: "./" + path.split("/").map(encodeURIComponent).join("/") }, text)];
}

function drawCase(item) {
  const facts = [item.title === item.id ? item.name : item.id, item.place, item.priority && `priority ${item.priority}`];
  const lead = item.lead ?? 0;
  const others = item.tries.map((attempt, index) => index !== lead && fold(
    [`Try ${index + 1}${attempt.kind ? ` (${attempt.kind})` : ""}: `, make("span", { className: attempt.status }, attempt.status)],
    () => drawTry(attempt),
  ));
  return [
    item.finding && item.finding !== "failed." && make("p", {}, `This case ${item.finding}`),
    make("p", { className: "quiet" },
      [...facts, ...(item.tags ?? []).map(tag => `@${tag}`)].filter(Boolean).join(" · "),
      link("Screenshot", item.screenshot), link("Trace", item.trace)),
    drawTry(item.tries[lead]),
    item.tries.length > 1 && fold(`Other tries (${item.tries.length - 1})`, () => others),
    item.image && make("img", { src: `data:image/png;base64,${item.image}`, alt: "The page when the case ended" }),
    item.history && drawHistory(item.history),
  ];
}

function drawRow(item) {
  const results = item.history?.tries.map(outcome);
  const strip = results && make("span",
    { className: "strip", role: "img", ariaLabel: `Oldest first: ${results.map(([, text]) => text).join(", ")}` },
    results.map(([className, title]) => make("i", { className, title })));
  const row = fold([
    make("b", { className: item.status }, item.status),
    make("span", { className: "title" }, make("span", { className: "quiet" }, `${item.suite} / `), make("bdi", {}, item.title)),
    item.changes.map(change => make("span", { className: "badge" }, change)),
    strip,
  ], () => drawCase(item));
  row.className = "case";
  return row;
}

// The search ignores capitals and accents, and looks at all the text of a case.
const plain = text => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const texts = (lines = []) => lines.map(line => [line.text, texts(line.details)]);
const searchable = item => (item.text ??= plain([
  `${item.suite}/${item.id}`, item.name, item.tags, item.tries.map(attempt => [attempt.status, texts(attempt.lines), attempt.steps]),
].flat(Infinity).join("\n")));

function showMore() {
  const from = list.children.length;
  list.append(...matching.slice(from, from + PAGE).map(drawRow));
  more.hidden = list.children.length === matching.length;
  const [shown, found, all] = [list.children, matching, cases].map(items => items.length.toLocaleString("en"));
  count.textContent = `${found} of ${all} cases${more.hidden ? "" : `, the first ${shown} shown`}`;
  return list.children[from];
}

function update() {
  const { q, change, suite, tag, sort, ...ticked } = Object.fromEntries(new FormData(form));
  const wanted = plain(q).split(/\s+/).filter(Boolean);
  matching = cases.filter(item =>
    ticked[item.status] && (!change || item.changes.includes(change)) && (!suite || item.suite === suite)
    && (!tag || item.tags?.includes(tag)) && wanted.every(word => searchable(item).includes(word)));
  if (sort) matching.sort((a, b) => ((a[sort] ?? 0) - (b[sort] ?? 0)) * (sort === "ms" ? -1 : 1));
  list.replaceChildren();
  showMore();
  matching.slice(0, 3).forEach((item, index) => {
    if (item.finding || matching.length === 1) Object.assign(list.children[index], { open: true }).fill();
  });
}

function fillFilter(name, valuesOf) {
  const sizes = new Map();
  for (const value of cases.flatMap(valuesOf)) sizes.set(value, (sizes.get(value) ?? 0) + 1);
  for (const [value, size] of sizes) form.elements[name].append(make("option", { value }, `${value} (${size})`));
  form.elements[name].hidden = sizes.size < (name === "suite" ? 2 : 1);
}

function move(step) {
  const row = document.activeElement.closest(".case");
  const next = !row ? list.firstChild : step > 0 ? row.nextSibling ?? showMore() : row.previousSibling;
  next?.firstChild.focus();
}

for (const item of cases) {
  const reworded = changedAnswers(item.tries[item.lead ?? 0].lines).length > 0;
  item.changes = [item.change, reworded && ANSWER_CHANGED].filter(Boolean);
}
for (const name of ["failed", "errored", "passed", "skipped"]) {
  const size = cases.filter(item => item.status === name).length;
  const box = make("input", { type: "checkbox", name, checked: true });
  if (size) form.elements.change.before(make("label", { className: name }, box, ` ${size.toLocaleString("en")} ${name}`));
}
fillFilter("change", item => item.changes);
fillFilter("suite", item => [item.suite]);
fillFilter("tag", item => item.tags ?? []);
update();

form.addEventListener("input", update);
form.addEventListener("submit", event => {
  event.preventDefault();
  move(1);
});
more.addEventListener("click", () => showMore().firstChild.focus());
document.addEventListener("keydown", event => {
  const action = { "/": () => form.elements.q.select(), j: () => move(1), k: () => move(-1) }[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("[type=search], select")) return;
  event.preventDefault();
  action();
});
document.getElementById("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
});
