// The URL holds the person, period, unit and selection. This keeps Dash's stores in step with it.
(() => {
  const SHARED = ["person", "period", "from", "to", "unit"];
  const OWN = ["day", "days", "bars", "at", "point", "study", "participant", "entry"];
  const OF_A_PERSON = ["from", "to", "day", "days", "bars", "at", "point"];
  const narrow = matchMedia("(max-width: 700px)");
  const sent = {};
  let revision = 0;

  const address = () => new URLSearchParams(location.search);
  const shared = () => Object.fromEntries([...address()].filter(([name]) => SHARED.includes(name)));
  const url = (path, parameters) => path + (parameters.size ? `?${parameters}` : "");
  const view = () => ({ ...shared(), narrow: narrow.matches, revision });

  function send(store, data) {
    if (JSON.stringify(data) === (sent[store] ?? "null")) return;
    sent[store] = JSON.stringify(data);
    dash_clientside.set_props(store, { data });
  }

  function sync() {
    for (const name of OWN) send(`url-${name}`, address().get(name));
    send("view", view());
    document.body.dataset.page = location.pathname;
    for (const link of document.querySelectorAll("a[data-to]")) {
      link.setAttribute("href", url(link.dataset.to, new URLSearchParams(shared())));
      link.setAttribute("aria-current", link.dataset.to === location.pathname && link.closest("nav") ? "page" : "false");
    }
  }

  function scrollToCard(id, tries = 40) {
    const card = document.getElementById(id);
    if (card && !document.querySelector(".card.loading")) card.scrollIntoView({ block: "nearest" });
    else if (tries) setTimeout(scrollToCard, 100, id, tries - 1);
  }

  function go({ path, scroll, revision: changed, ...changes } = {}) {
    const leaving = path && path !== location.pathname;
    const next = leaving ? new URLSearchParams(shared()) : address();
    const forget = (names) => names.forEach((name) => next.delete(name));
    if ("person" in changes && changes.person !== next.get("person")) forget(OF_A_PERSON);
    if (changes.period) forget(["from", "to"]);
    if (changes.period || "from" in changes) forget(["days", "at", "point"]);
    if (changes.study) forget(["participant"]);
    for (const [name, value] of Object.entries(changes)) {
      if (value === null || value === "") next.delete(name);
      else next.set(name, value);
    }
    revision = changed ?? revision;
    const target = url(path || location.pathname, next);
    if (target !== location.pathname + location.search) history.pushState(null, "", target);
    if (leaving) {
      // Only a new page is Dash's business. Told of every change, it would build the same page again.
      dispatchEvent(new CustomEvent("_dashprivate_pushstate"));
      scrollTo(0, 0);
    } else sync();
    if (scroll) setTimeout(scrollToCard, leaving ? 300 : 0, scroll);
  }

  addEventListener("popstate", sync);
  narrow.addEventListener("change", sync);

  window.dash_clientside ??= {};
  dash_clientside.glucoscope = Object.assign(dash_clientside.glucoscope ?? {}, {
    go: (changes) => void go(changes ?? {}),
    start() {
      const unchanged = sent.view === JSON.stringify(view());
      sent.view = JSON.stringify(view());
      sync();
      return unchanged ? dash_clientside.no_update : view();
    },
  });
})();
