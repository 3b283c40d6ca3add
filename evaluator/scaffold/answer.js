// Returns the text that has appeared since the question, and a selector that matches it but not the question.
// Called without a question, it records the texts that the page shows so far.
question => {
  const descendants = root => [...root.querySelectorAll("*")].flatMap(element => [element, ...(element.shadowRoot ? descendants(element.shadowRoot) : [])]);
  const ownText = element => [...element.childNodes].filter(node => node.nodeType === Node.TEXT_NODE).map(node => node.data).join("").trim();
  const shown = descendants(document).filter(element => ownText(element) && element.checkVisibility() && !element.closest("button, label, textarea"));
  if (!question) return void (window.chatbotEvalBefore = new Set(shown.map(ownText)));
  const index = shown.findIndex(element => ownText(element).endsWith(question) && ownText(element).length < question.length + 7);
  const asked = shown[index];
  const added = shown.slice(index + 1).filter(element => !window.chatbotEvalBefore?.has(ownText(element)));
  const namesBot = /assistant|bot|answer|reply|response|agent|incoming|\bai\b/i;
  const found = [];
  for (const start of added) {
    for (let element = start; element && element !== document.body && !element.contains(asked); element = element.parentElement) {
      const classes = [...element.classList].filter(name => !/\d.*\d.*\d|[:/[\]]/.test(name)).map(name => `.${CSS.escape(name)}`);
      const data = [...element.attributes].filter(({ name, value }) => name.startsWith("data-") && /^[a-z_-]+$/i.test(value));
      const selectors = [...data.map(({ name, value }) => `[${name}=${value}]`), ...classes];
      if (/^[a-z_-]+$/i.test(element.id)) selectors.push(`#${element.id}`);
      for (const selector of selectors) {
        const missesQuestion = [...element.getRootNode().querySelectorAll(selector)].every(other => !other.contains(asked));
        const isStatus = /error|typing|loading|spinner|thinking/i.test(element.className + selector);
        if (missesQuestion && !isStatus) found.push([namesBot.test(selector), element.innerText.trim(), selector]);
      }
    }
  }
  found.sort((a, b) => b[0] - a[0] || b[1].length - a[1].length);
  return found[0]?.slice(1);
}
