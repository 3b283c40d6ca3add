// One case, drawn when it is opened. `hits` are the patterns of the search.

// The share of two answers from which marking every change would hide the one that matters.
const REWORDED = 0.3;

const textsOf = (lines = []) => lines.map(line => [line.text, textsOf(line.details)]);
const textOfTry = ({ lines, steps = [] }) => [textsOf(lines), steps.map(([, name]) => name)];
const holds = (texts, hits) => hits.some(hit => hit.test(plain(texts.flat(Infinity).join("\n"))));

function fold(title, draw, open = false) {
  const details = make("details", {}, make("summary", {}, title));
  const fill = () => details.children.length < 2 && details.append(make("div", {}, draw()));
  details.addEventListener("toggle", () => details.open && fill());
  if (open) fill();
  return Object.assign(details, { fill, open });
}

// The position of each answer of the baseline that this run's answer follows.
function changedAnswers(lines = []) {
  return lines.flatMap((line, index) => (line.style === "before" && lines[index + 1].style === "answer" ? [index] : []));
}

// Where the bot has reworded much else, only the words that the failure is about are marked.
function markChanges(before, now, words) {
  const sides = differences(before.textContent, now.textContent);
  const changed = sides.flat().reduce((sum, [text, isChanged]) => sum + isChanged * text.length, 0);
  if (changed > REWORDED * (before.textContent + now.textContent).length && holds([before.textContent, now.textContent], words)) {
    highlight(before, words, "del");
    return;
  }
  sides.forEach((parts, side) => {
    const ranges = [];
    let at = 0;
    for (const [text, changed] of parts) {
      if (changed) ranges.push([at, at + text.trimEnd().length]);
      at += text.length;
    }
    wrap(side ? now : before, ranges, side ? "ins" : "del");
  });
}

// `words` are what the failure is about, such as a forbidden word.
function drawLines(lines = [], hits, words = []) {
  const isAnswer = line => line.style === "answer" || line.style === "before";
  const contents = lines.map(line => (isAnswer(line) ? markdown(line.text) : make("span", {}, line.text)));
  for (const index of changedAnswers(lines)) markChanges(contents[index], contents[index + 1], words);
  return make("dl", {}, lines.map(({ label, tone = "", style, details }, index) => {
    const content = contents[index];
    if (style === "answer" && !content.querySelector("ins")) highlight(content, words, "ins");
    foldLines(highlight(content, hits));
    const below = style === "claim"
      ? details?.map(passage => highlight(make("div", { className: "quiet" }, `${passage.label}: ${passage.text}`), hits))
      : details && drawLines(details, hits);
    return [
      make("dt", { className: tone }, style === "before" ? run.baseline : label),
      make("dd", { dir: "auto", className: style }, content, below),
    ];
  }));
}

// A conversation's turns are numbered. Those that went wrong come first, and the others are then folded.
function drawTurns(lines = [], hits, words, first) {
  const starts = lines.flatMap((line, index) => (line.style === "question" ? [index] : []));
  if (starts.length < 2) return drawLines(lines, hits, words);
  const turns = starts.map((start, index) => {
    const own = lines.slice(start, starts[index + 1]);
    return { own, index, problem: own.find(line => line.style === "result" && ["bad", "warn"].includes(line.tone)) };
  });
  const anyProblem = turns.some(turn => turn.problem);
  const urgency = turn => (turn.problem ? (turn.index === first ? 0 : 1) : 2);
  return [
    starts[0] > 0 && drawLines(lines.slice(0, starts[0]), hits),
    turns.sort((a, b) => urgency(a) - urgency(b)).map(({ own, index, problem }) => Object.assign(fold([
      make("b", { className: problem?.tone ?? "" }, `Turn ${index + 1} of ${turns.length}`, problem && `: ${problem.label.toLowerCase()}`),
      make("span", { className: "quiet asked" }, ` ${own[0].text}`),
    ], () => drawLines(own, hits, words), Boolean(problem) || !anyProblem || holds(textsOf(own), hits)), { className: "turn" })),
  ];
}

function drawTry({ lines, steps }, hits, words, first) {
  const drawSteps = () => make("dl", {}, steps.map(([status, name, time]) => [
    make("dt", { className: status }, status),
    make("dd", {}, highlight(make("span", {}, name), hits), make("span", { className: "quiet" }, ` (${time})`)),
  ]));
  const onlyInSteps = steps && holds(steps.map(([, name]) => name), hits) && !holds(textsOf(lines), hits);
  return [drawTurns(lines, hits, words, first), steps && fold(`Steps (${steps.length})`, drawSteps, onlyInSteps)];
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
    const { started, commit } = run.runs.at(-1 - age) ?? {};
    const when = started && `${new Date(started).toISOString().slice(0, 16).replace("T", " ")} UTC`;
    const [className, text] = outcome(tally);
    return make("tr", {},
      make("td", {}, age ? when || `${age} before` : "This run", commit && make("span", { className: "quiet" }, ` ${commit.slice(0, 7)}`)),
      make("td", { className }, text),
      Object.values(scores).map(values => make("td", {}, values.at(-1 - age) ?? "–")),
    );
  });
  const table = make("table", {}, make("tr", {}, head.map(name => make("th", {}, name))), rows);
  return [make("h3", {}, "History"), make("div", { className: "scroll" }, table)];
}

function fileLink(text, path) {
  return path && [" · ", make("a", { href: "./" + path.split("/").map(encodeURIComponent).join("/") }, text)];
}

// The embedded image at its full size, which works without the files beside the page.
function enlarger(item, className, ...content) {
  const dialog = document.querySelector("dialog");
  const onclick = () => {
    dialog.querySelector("img")?.remove();
    dialog.append(screenshotOf(item));
    dialog.showModal();
  };
  return make("button", { type: "button", className, onclick }, content);
}

const screenshotOf = item => make("img", { src: `data:image/png;base64,${item.image}`, alt: "The page when the case ended" });

function drawCase(item, hits) {
  const facts = [item.id, item.place, item.priority && `priority ${item.priority}`, ...(item.tags ?? []).map(tag => `@${tag}`)];
  const lead = leadOf(item), words = (item.words ?? []).filter(text => plain(text).trim()).map(patternFor);
  // A hit that the lead try lacks opens the first try that has it.
  const hidden = hits.filter(hit => !holds(textOfTry(lead), [hit]));
  const holder = item.tries.find(attempt => holds(textOfTry(attempt), hidden));
  const others = () => item.tries.map((attempt, index) => attempt !== lead && fold(
    [`Try ${index + 1}${attempt.kind ? ` (${attempt.kind})` : ""}: `, make("span", { className: attempt.status }, attempt.status)],
    () => drawTry(attempt, hits, words), attempt === holder,
  ));
  return [
    item.finding && item.finding !== "failed." && make("p", {}, `This case ${item.finding}`),
    make("p", { className: "quiet" },
      highlight(make("span", {}, facts.filter(Boolean).join(" · ")), hits),
      " · ", make("a", { href: `#${new URLSearchParams({ case: labelOf(item) })}` }, "Link"),
      item.image ? [" · ", enlarger(item, "link", "Screenshot")] : fileLink("Screenshot", item.screenshot),
      fileLink("Trace", item.trace)),
    item.notes && drawLines(item.notes, hits),
    drawTry(lead, hits, words, item.turn ?? 0),
    item.tries.length > 1 && fold(`Other tries (${item.tries.length - 1})`, others, Boolean(holder)),
    item.image && enlarger(item, "picture", screenshotOf(item)),
    drawMarks(item),
    drawAccept(item),
    item.history && drawHistory(item.history),
  ];
}

