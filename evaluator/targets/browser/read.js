// Each element's text and links. With `mark`, the text is also noted on the element for later readings.
(elements, mark) => {
  const hosts = element => element.shadowRoot || element.localName === "slot" || [...element.children].some(hosts);
  const children = node => {
    const assigned = node.assignedNodes?.();
    return assigned?.length ? assigned : [...(node.shadowRoot ?? node).childNodes];
  };
  // `innerText` knows the layout, but stops at shadow roots.
  const textOf = node => {
    if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeType === Node.TEXT_NODE ? node.data.replace(/\s+/g, " ") : "";
    const { display } = getComputedStyle(node);
    if (display === "none") return "";
    if (node.localName === "br") return "\n";
    const text = hosts(node) ? children(node).map(textOf).join("").replace(/ ?\n[\n ]*/g, "\n") : node.innerText ?? "";
    return /^(inline|contents)/.test(display) ? text : `\n${text}\n`;
  };
  const linksOf = element => {
    const links = [];
    let before = "";
    const visit = node => {
      if (node.nodeType === Node.TEXT_NODE) before += node.data;
      if (node.nodeType !== Node.ELEMENT_NODE || getComputedStyle(node).display === "none") return;
      if (node.localName === "a" && /^(https?|mailto|tel):/.test(node.href)) {
        const label = textOf(node).trim();
        links.push([label, node.href, label ? before.split(label).length - 1 : 0]);
      }
      children(node).forEach(visit);
    };
    visit(element);
    return links;
  };
  return elements.map(element => {
    const text = textOf(element).trim();
    // A box that is emptied and then filled with the same words has a new answer.
    if (mark || (!text && element.chatbotEvalWas)) element.chatbotEvalWas = text;
    return [text, element.chatbotEvalWas ?? null, linksOf(element)];
  });
}
