// A reviewer's marks, their export as a file of labels, and the `accept` command.

const MARKS_KEY = `chatbot-evaluator:${document.title}:${run.runs.at(-1)?.started}`;
const exporter = document.getElementById("export");
const labelOf = item => `${item.suite}/${item.id}`;
const leadOf = item => item.tries[item.lead ?? 0];

// By each case's label: whether the verdict is right, and the check that should have failed.
// A browser may keep no storage for a file. The marks then last until the page is closed.
let marks = new Map();
try {
  marks = new Map(JSON.parse(localStorage.getItem(MARKS_KEY)));
} catch {}

function setMark(item, mark) {
  if (mark) marks.set(labelOf(item), mark);
  else marks.delete(labelOf(item));
  try {
    localStorage.setItem(MARKS_KEY, JSON.stringify([...marks]));
  } catch {}
  showExporter();
}

function showExporter() {
  exporter.hidden = !marks.size;
  exporter.textContent = `Export ${marks.size} mark${marks.size === 1 ? "" : "s"}`;
}

// A good answer should pass every scored check. Of a bad one, only the checks that are to blame are known.
function labelsOf(item, { agrees, check }) {
  const { status, lines } = leadOf(item), scored = item.labels ?? [];
  const verdict = (status === "passed") === agrees ? "right" : "wrong";
  const chosen = scored.filter((label, index) => verdict === "right" || (agrees ? label.verdict === "wrong" : index === (check ?? 0)));
  const last = style => lines?.findLast(line => line.style === style)?.text ?? "";
  const ofRules = { case: labelOf(item), check: "rules", expected: 1, verdict, question: last("question"), answer: last("answer") };
  return chosen.length ? chosen.map(label => ({ ...label, verdict })) : [ofRules];
}

// JSON is valid YAML, once the characters that YAML forbids or reads as line breaks are escaped.
function labelsFile() {
  const written = value => JSON.stringify(value)
    .replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, mark => `\\u${mark.charCodeAt().toString(16).padStart(4, "0")}`);
  const labels = cases.flatMap(item => (marks.has(labelOf(item)) ? labelsOf(item, marks.get(labelOf(item))) : []));
  const entries = labels.map(label => `- ${Object.entries(label).map(([key, value]) => `${key}: ${written(value)}`).join("\n  ")}\n`);
  return `# Verdicts for \`chatbot-eval calibrate\`. \`right\` means that the answer should pass the check.\nversion: 1\nlabels:\n${entries.join("\n")}`;
}

function drawMarks(item) {
  const { status } = leadOf(item), scored = item.labels ?? [];
  if (status !== "passed" && status !== "failed") return null;
  const checks = scored.map((label, value) => make("option", { value }, [label.check, label.expected.text].join(" ").trim()));
  const blame = make("select", { ariaLabel: "The check that should have failed" }, checks);
  const buttons = [true, false].map(agrees => make("button", {
    type: "button",
    onclick: () => choose(marks.get(labelOf(item))?.agrees === agrees ? null : { agrees, check: Number(blame.value) }),
  }, agrees ? "Right" : "Wrong"));
  function show() {
    const mark = marks.get(labelOf(item));
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", mark?.agrees === !index));
    blame.value = mark?.check ?? 0;
    blame.hidden = !(status === "passed" && mark?.agrees === false && scored.length > 1);
  }
  function choose(mark) {
    setMark(item, mark);
    show();
  }
  blame.addEventListener("change", () => choose({ agrees: false, check: Number(blame.value) }));
  show();
  return make("p", { className: "controls" }, `The verdict “${status}” is`, buttons, blame);
}

const shellWord = text => (/^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\"'\"'")}'`);

// A downloaded report lies in the folder of its run, wherever that was unpacked.
function runFolder() {
  const path = decodeURIComponent(location.pathname).replace(/^\/(?=\w:)/, "");
  return location.protocol === "file:" && path.endsWith("/report.html") ? path.replace(/\/[^/]*$/, "") : run.location;
}

function drawAccept(item) {
  if (!item.edits) return item.obstacle && make("p", { className: "quiet" }, `It cannot be accepted: it ${item.obstacle}`);
  const command = make("code", {}, `chatbot-eval accept ${shellWord(runFolder())}${run.specOption} ${shellWord(labelOf(item))}`);
  const button = make("button", { type: "button" }, "Copy the command");
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(command);
    const copied = await navigator.clipboard?.writeText(command.textContent).then(() => true, () => false);
    button.textContent = copied || document.execCommand("copy") ? "Copied" : "Selected: copy it";
  });
  const edits = [...new Set(item.edits.map(([old, now]) => `“${old}” → “${now}”`))].join(", ");
  return make("p", { className: "controls" }, make("span", {}, `Intended? Accept ${edits}:`), command, button);
}

exporter.addEventListener("click", () => {
  const href = URL.createObjectURL(new Blob([labelsFile()], { type: "application/yaml" }));
  make("a", { href, download: "review.labels.yml" }).click();
});
showExporter();

