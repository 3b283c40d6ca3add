// The text that has appeared since the question, and a selector for the assistant's messages that misses the visitor's.
// Without a question, it notes what the page shows so far.
question => {
  const within = root => [...root.querySelectorAll("*")].flatMap(one => [one, ...(one.shadowRoot ? within(one.shadowRoot) : [])]);
  const own = one => [...one.childNodes].filter(node => node.nodeType === Node.TEXT_NODE).map(node => node.data).join("").trim();
  const shown = within(document).filter(one => own(one) && one.checkVisibility() && !one.closest("button, label, textarea"));
  if (!question) return void (window.chatbotEvalBefore = new Set(shown.map(own)));
  const at = shown.findIndex(one => own(one).endsWith(question) && own(one).length < question.length + 7);
  const asked = shown[at];
  const fresh = shown.slice(at + 1).filter(one => !window.chatbotEvalBefore?.has(own(one)));
  const telling = /assistant|bot|answer|reply|response|agent|incoming|\bai\b/i;
  const found = [];
  for (const text of fresh) {
    for (let one = text; one && one !== document.body && !one.contains(asked); one = one.parentElement) {
      const classes = [...one.classList].filter(name => !/\d.*\d.*\d|[:/[\]]/.test(name)).map(name => `.${CSS.escape(name)}`);
      const data = [...one.attributes].filter(({ name, value }) => name.startsWith("data-") && /^[a-z_-]+$/i.test(value));
      const selectors = [...data.map(({ name, value }) => `[${name}=${value}]`), ...classes];
      if (/^[a-z_-]+$/i.test(one.id)) selectors.push(`#${one.id}`);
      for (const selector of selectors) {
        const apart = [...one.getRootNode().querySelectorAll(selector)].every(other => !other.contains(asked));
        const fault = /error|typing|loading|spinner|thinking/i.test(one.className + selector);
        if (apart && !fault) found.push([telling.test(selector), one.innerText.trim(), selector]);
      }
    }
  }
  found.sort((a, b) => b[0] - a[0] || b[1].length - a[1].length);
  return found[0]?.slice(1);
}
