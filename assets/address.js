// The URL holds the person, the period, the unit and every control.
(() => {
  const app = (window.glucoscope ??= {});

  // These go along to another page. `unzoomed` is the period to which a double-click returns.
  const SHARED = ["person", "period", "from", "to", "unzoomed", "unit"];
  const PICKED_PERIOD = ["from", "to", "unzoomed"];
  const narrow = matchMedia("(max-width: 700px)");
  const { timeZone, hour12 } = new Intl.DateTimeFormat(undefined, { hour: "numeric" }).resolvedOptions();

  const current = () => new URLSearchParams(location.search);
  const shared = () => new URLSearchParams([...current()].filter(([name]) => SHARED.includes(name)));
  const url = (path, parameters) => (parameters.size ? `${path}?${parameters}` : path);

  function parameters() {
    return {
      ...Object.fromEntries(current()),
      narrow: narrow.matches ? "1" : "",
      hour12: hour12 ? "1" : "",
      zone: timeZone,
    };
  }

  function dropWhatDependsOn(changes, next) {
    const changed = Object.keys(changes).filter((name) => String(changes[name] ?? "") !== (next.get(name) ?? ""));
    if (changed.includes("person") || changes.period) PICKED_PERIOD.forEach((name) => next.delete(name));
    if (changes.period || changed.includes("from") || changed.includes("to")) changed.push("period");
    for (const [name, causes] of Object.entries(app.outline.clearedBy)) {
      if (causes.some((cause) => changed.includes(cause))) next.delete(name);
    }
  }

  // `path` leads to another page, and `scroll` to a card. With `replace`, Back skips this step.
  function go({ path = location.pathname, scroll, ...changes } = {}, { replace = false } = {}) {
    const next = path === location.pathname ? current() : shared();
    dropWhatDependsOn(changes, next);
    for (const [name, value] of Object.entries(changes)) {
      if (value === null || value === "") next.delete(name);
      else next.set(name, value);
    }
    const target = url(path, next);
    if (target !== location.pathname + location.search) {
      history[replace ? "replaceState" : "pushState"](null, "", target);
    }
    app.show({ scroll, patiently: replace });
  }

  function updateLinks() {
    for (const link of document.querySelectorAll("a[data-to]")) {
      const isCurrent = link.dataset.to === location.pathname && link.closest("nav");
      link.setAttribute("href", url(link.dataset.to, shared()));
      link.setAttribute("aria-current", isCurrent ? "page" : "false");
    }
  }

  // Any other click, or Escape, closes the menu of further pages.
  function toggleMenu({ target, key }) {
    const opener = document.querySelector("[data-menu]");
    const wasOpen = opener?.getAttribute("aria-expanded") === "true";
    opener?.setAttribute("aria-expanded", !key && target === opener && !wasOpen);
  }

  document.addEventListener("click", toggleMenu);
  document.addEventListener("keydown", (event) => event.key === "Escape" && toggleMenu(event));
  addEventListener("popstate", () => app.show());
  narrow.addEventListener("change", () => app.show());

  Object.assign(app, { SHARED, parameters, go, updateLinks });
})();
