// The list of cases: its filters, its order and its open cases, all of which the address holds.

// How many cases are drawn at a time.
const PAGE = 100;
const ANSWER_CHANGED = "answer changed";
const STATUSES = ["failed", "errored", "passed", "learning", "skipped"];
// What a case has for each of the filters.
const FACETS = {
  cause: item => (item.cause ? [String(item.cause)] : []),
  change: item => item.changes,
  suite: item => [item.suite],
  tag: item => item.tags ?? [],
};

const form = document.querySelector("form[role=search]");
const [list, count, more, clear] = ["cases", "count", "more", "clear"].map(id => document.getElementById(id));
const number = size => size.toLocaleString("en");
const opened = new Set();
let matching = [], hits = [];

const textsOfCase = item => [
  item.name, labelOf(item), item.status, item.changes, item.tags?.map(tag => `@${tag}`), textsOf(item.notes), item.tries.map(textOfTry),
].flat(Infinity).filter(Boolean);
const searchable = item => (item.text ??= plain([...new Set(textsOfCase(item))].join("\n¦\n")));

// Words in quotes are a phrase. So is the whole search, if any case has it.
function patternsOf(query) {
  const text = plain(query).replace(/[“”„]/g, '"').trim();
  const terms = [...text.matchAll(/"([^"]*)"?|(\S+)/g)].map(found => found[1] ?? found[2]).filter(term => term.trim());
  const phrase = terms.length > 1 && !text.includes('"') && patternFor(text);
  return phrase && cases.some(item => phrase.test(searchable(item))) ? [phrase] : terms.map(patternFor);
}

// The words around a hit that the row would not show.
function snippet(item, shown) {
  const unseen = hits.filter(hit => !holds([shown], [hit]));
  const text = unseen.length && textsOfCase(item).find(own => holds([own], unseen));
  if (!text) return null;
  const at = plain(text).search(unseen.find(hit => holds([text], [hit])));
  const start = Math.max(0, at - 40);
  return `${start ? "…" : ""}${text.replace(/[*`]/g, "").slice(start, at + 100).replace(/\s+/g, " ")}`;
}

function drawRow(item) {
  const results = item.history?.tries.map(outcome), value = item.values?.[form.elements.sort.value.slice(3)];
  const strip = results && make("span",
    { className: "strip", role: "img", ariaLabel: `Oldest first: ${results.map(([, text]) => text).join(", ")}` },
    results.map(([className, title]) => make("i", { className, title })));
  const title = make("span", { className: "title" },
    make("span", { className: "quiet" }, `${item.suite} / `), make("bdi", {}, item.name || item.id),
    item.name && !item.derived_id && make("span", { className: "quiet" }, ` ${item.id}`));
  const below = [item.reason, snippet(item, [title.textContent, item.reason, item.status, item.changes])];
  const row = fold([
    make("b", { className: item.status }, item.status),
    title,
    value && make("span", { className: "value" }, value[1]),
    item.changes.map(change => make("span", { className: change === ANSWER_CHANGED ? "hint" : `badge ${run.tones[change]}` }, change)),
    strip,
    below.map(text => text && make("span", { className: "reason", dir: "auto" }, text)),
  ], () => drawCase(item, hits), opened.has(labelOf(item)));
  for (const part of row.firstChild.children) highlight(part, hits);
  // The toggle event comes later, and also for rows that are drawn open.
  row.firstChild.addEventListener("click", () => {
    opened[row.open ? "delete" : "add"](labelOf(item));
    saveState();
  });
  return Object.assign(row, { className: "case" });
}

function showMore(size = PAGE) {
  const from = list.children.length;
  list.append(...matching.slice(from, from + size).map(drawRow));
  more.hidden = list.children.length === matching.length;
  const shown = more.hidden ? "" : `, the first ${number(list.children.length)} shown`;
  count.textContent = `${number(matching.length)} of ${number(cases.length)} cases${shown}`;
  return list.children[from];
}

// Each count says how many cases that choice would give, with the other filters as they are.
function filter() {
  const facets = Object.entries({ status: item => [item.status], ...FACETS });
  const sizes = Object.fromEntries(facets.map(([name]) => [name, new Map()]));
  const hidden = new Set(hiddenStatuses()), chosen = Object.fromEntries(new FormData(form));
  hits = patternsOf(chosen.q);
  matching = cases.filter(item => {
    if (!hits.every(hit => hit.test(searchable(item)))) return false;
    const missed = facets.filter(([name, valuesOf]) =>
      (name === "status" ? hidden.has(item.status) : chosen[name] && !valuesOf(item).includes(chosen[name])));
    for (const [name, valuesOf] of missed.length > 1 ? [] : missed.length ? missed : facets) {
      for (const value of valuesOf(item)) sizes[name].set(value, (sizes[name].get(value) ?? 0) + 1);
    }
    return !missed.length;
  });
  for (const name of Object.keys(FACETS)) {
    for (const option of [...form.elements[name].options].slice(1)) option.text = `${option.title} (${number(sizes[name].get(option.value) ?? 0)})`;
  }
  for (const name of STATUSES) {
    if (form.elements[name]) form.elements[name].nextSibling.data = ` ${number(sizes.status.get(name) ?? 0)} ${name}`;
  }
}

// The slowest or the lowest score comes first, and cases without the value last.
function sort() {
  const choice = form.elements.sort.value, name = choice.slice(3), sign = name === "Latency" ? -1 : 1;
  const key = choice === "order" ? item => item.order ?? 0 : item => (item.values?.[name] ? sign * item.values[name][0] : 1e9);
  if (choice) matching.sort((a, b) => key(a) - key(b));
}

function update() {
  filter();
  sort();
  list.replaceChildren();
  showMore();
  clear.hidden = !filtersOf().size;
}

const hiddenStatuses = () => STATUSES.filter(name => form.elements[name]?.checked === false);

function filtersOf() {
  const values = ["q", ...Object.keys(FACETS)].map(name => [name, form.elements[name].value]);
  return new URLSearchParams([...values, ["hide", hiddenStatuses().join()]].filter(([, value]) => value));
}

function saveState() {
  const state = filtersOf();
  if (form.elements.sort.value) state.set("sort", form.elements.sort.value);
  for (const item of matching) if (opened.has(labelOf(item))) state.append("case", labelOf(item));
  history.replaceState(null, "", `#${state}`);
}

function loadState() {
  const state = new URLSearchParams(location.hash.slice(1));
  for (const name of ["q", "sort", ...Object.keys(FACETS)]) {
    const control = form.elements[name];
    control.value = state.get(name) ?? "";
    if (control.selectedIndex === -1) control.value = "";
  }
  for (const name of STATUSES) if (form.elements[name]) form.elements[name].checked = !state.get("hide")?.includes(name);
  opened.clear();
  for (const label of state.getAll("case")) opened.add(label);
  if (!location.href.includes("#") && cases[0]?.finding) opened.add(labelOf(cases[0]));
  update();
  const linked = matching.findIndex(item => labelOf(item) === state.getAll("case").at(-1));
  if (linked >= list.children.length) showMore(linked + 1 - list.children.length);
  if (linked >= 0) list.children[linked].firstChild.focus({ preventScroll: true });
  if (state.size) (list.children[linked] ?? form).scrollIntoView();
}

function move(step) {
  const row = document.activeElement.closest(".case");
  const next = !row ? list.firstChild : step > 0 ? row.nextSibling ?? showMore() : row.previousSibling;
  next?.firstChild.focus();
}

// So that the first search is as quick as the later ones.
function prepareSearch(from = 0) {
  cases.slice(from, from + PAGE).forEach(searchable);
  if (from + PAGE < cases.length) setTimeout(prepareSearch, 0, from + PAGE);
}

for (const item of cases) item.changes = [item.change, changedAnswers(leadOf(item).lines).length > 0 && ANSWER_CHANGED].filter(Boolean);
for (const name of STATUSES.filter(status => cases.some(item => item.status === status))) {
  form.elements.cause.before(make("label", { className: name }, make("input", { type: "checkbox", name }), " "));
}
for (const [name, valuesOf] of Object.entries(FACETS)) {
  const values = new Set(cases.flatMap(valuesOf));
  for (const value of values) form.elements[name].append(make("option", { value, title: name === "cause" ? run.causes[value - 1] : value }));
  form.elements[name].hidden = values.size < (name === "suite" ? 2 : 1);
}
for (const name of [...new Set(cases.flatMap(item => Object.keys(item.values ?? {})))].sort()) {
  form.elements.sort.append(make("option", { value: `by:${name}` }, name === "Latency" ? "Slowest first" : `Lowest ${name.toLowerCase()} first`));
}
loadState();
setTimeout(prepareSearch);

addEventListener("hashchange", loadState);
form.addEventListener("input", () => {
  update();
  saveState();
});
form.addEventListener("submit", event => {
  event.preventDefault();
  move(1);
});
clear.addEventListener("click", () => {
  for (const name of ["q", ...Object.keys(FACETS)]) form.elements[name].value = "";
  for (const name of hiddenStatuses()) form.elements[name].checked = true;
  form.dispatchEvent(new Event("input"));
  form.elements.q.focus();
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
