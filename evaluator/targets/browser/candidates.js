// A selector and a description for each visible element of a kind, to suggest in place of one that matched nothing.
([kind, question]) => {
  const within = root => [...root.querySelectorAll("*")].flatMap(one => [one, ...(one.shadowRoot ? within(one.shadowRoot) : [])]);
  const ownText = one => [...one.childNodes].filter(node => node.nodeType === Node.TEXT_NODE).map(node => node.data).join("").trim();
  const kinds = {
    field: "textarea, [contenteditable]:not([contenteditable=false]), [role=textbox], input:not([type=checkbox], [type=radio], [type=submit], [type=button], [type=file])",
    button: "button, [role=button], a[href], input[type=submit], input[type=button]",
    toggle: "label, input[type=checkbox], [role=switch], [role=checkbox], [aria-pressed]",
    frame: "iframe",
  };
  const handle = one => {
    // Names with many digits are generated, and differ from one element or build to the next.
    const stable = name => name && !/\d.*\d.*\d|[:/[\]]/.test(name);
    if (one.dataset?.testid) return `[data-testid=${JSON.stringify(one.dataset.testid)}]`;
    if (stable(one.id)) return `#${CSS.escape(one.id)}`;
    const attribute = ["aria-label", "name", "placeholder", "title"].find(name => one.getAttribute(name));
    if (attribute) return `${one.localName}[${attribute}=${JSON.stringify(one.getAttribute(attribute))}]`;
    const classes = [...one.classList].filter(stable).slice(0, 2);
    return classes.length ? classes.map(name => `.${CSS.escape(name)}`).join("") : null;
  };
  const selector = one => {
    if (kind in kinds) return handle(one) ?? (ownText(one) ? `${one.localName}:has-text(${JSON.stringify(ownText(one))})` : one.localName);
    for (let at = one; at; at = at.parentElement) if (handle(at)) return handle(at);
    return one.localName;
  };
  const all = within(document).filter(one => one.checkVisibility()).slice(0, 5000);
  const asked = question ? all.findIndex(one => ownText(one) === question) : -1;
  return all.flatMap((one, index) => {
    const fits = kind in kinds ? one.matches(kinds[kind]) : ownText(one) && index !== asked && !one.closest("button, label, textarea");
    const name = one.ariaLabel || one.labels?.[0]?.innerText || one.placeholder || one.innerText || "";
    return fits ? [[selector(one), name.trim().slice(0, 200), asked >= 0 && index > asked]] : [];
  });
}
