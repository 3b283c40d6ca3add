// Runs before a page's own scripts.
(() => {
  // Selectors reach only into open shadow roots.
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    return attachShadow.call(this, { ...options, mode: "open" });
  };

  // Playwright reports neither an EventSource's events nor how a WebSocket closed.
  const report = (...event) => window.chatbotEvalReport?.(...event).catch(() => {});
  const { addEventListener: listen } = EventTarget.prototype;
  const reportMessage = event => typeof event.data === "string" && report(event.target.url, event.type, event.data);
  EventSource.prototype.addEventListener = function (type, ...rest) {
    listen.call(this, type, reportMessage);
    listen.call(this, type, ...rest);
  };
  const watch = (name, type, listener) => {
    window[name] = new Proxy(window[name], {
      construct(...parts) {
        const made = Reflect.construct(...parts);
        listen.call(made, type, listener);
        return made;
      },
    });
  };
  watch("EventSource", "message", reportMessage);
  watch("WebSocket", "close", ({ target, code }) => [1000, 1005].includes(code) || report(target.url, "close", null));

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
