// Runs before a page's own scripts.
(() => {
  // Selectors reach only into open shadow roots.
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    return attachShadow.call(this, { ...options, mode: "open" });
  };

  // All cases would share the real clipboard, and with `--headed` so would the user.
  const keep = text => { window.chatbotEvalCopied = String(text); };
  if (navigator.clipboard) {
    navigator.clipboard.writeText = async text => keep(text);
    navigator.clipboard.write = async ([item]) => {
      const type = item.types.includes("text/plain") ? "text/plain" : item.types[0];
      keep(await (await item.getType(type)).text());
    };
  }
  addEventListener("copy", event => {
    const field = event.composedPath()[0];
    const selected = field.value?.slice?.(field.selectionStart, field.selectionEnd) || getSelection();
    keep(event.clipboardData.getData("text/plain") || selected);
    event.preventDefault();
  });
})();
