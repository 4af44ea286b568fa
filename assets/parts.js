// Keeps a page's cards and blocks in step with the URL. Those in view are asked for first.
(() => {
  const app = (window.glucoscope ??= {});

  const POLL_MS = 150;
  const NEWS_MS = 1000; // the least time between two redraws for slow work's answers
  const RESTS_PER_ANSWER = 10; // asking how slow work is going must not take the time that the work needs
  const REST_SHARE_OF_SILENCE = 0.2; // and the longer it has given no news, the less often it is asked
  const LONGEST_REST_MS = 10_000;
  const RETRY_MS = 3000;
  const DIM_AFTER_MS = 400;
  const WHOSE = ["person", "study", "entry"];

  // For each part's element: `drawn` is the view that it shows, `asked` the last one requested, and `controls` what it read.
  const states = new WeakMap();
  let shownPath = null;
  let revision = 0; // rises when something stored has changed
  let requestCount = 0;
  let requestsUnderWay = 0;
  let scrollTarget = null;
  let failed = false;
  let pollTimer = null;
  let newsTimer = null;
  let dimTimer = null;
  let changedAt = 0;
  let newsAt = 0;
  let restMs = 0;

  const byId = (id) => document.getElementById(id);
  const progressOf = (part) => part.querySelector("progress")?.parentElement.textContent;
  const viewNow = () => ({ ...app.parameters(), revision });

  function stateOf(part) {
    if (!states.has(part)) states.set(part, { controls: [], order: 0 });
    return states.get(part);
  }

  function openParts() {
    return [...document.querySelectorAll("[data-part]")].filter((part) => !part.closest("dialog:not([open])"));
  }

  function differs(part, view, other, names) {
    const relevant = [...app.SHARED, "narrow", "revision", ...stateOf(part).controls];
    return relevant.some((name) => (!names || names.includes(name)) && view[name] !== other[name]);
  }

  function isStale(part, view) {
    const { drawn } = stateOf(part);
    return !drawn || differs(part, view, drawn);
  }

  function needsAsking(part, view) {
    const { asked, due } = stateOf(part);
    if (asked) return JSON.stringify(asked) !== JSON.stringify(view) && isStale(part, view);
    return due || isStale(part, view);
  }

  function isInView(element) {
    const { top, bottom } = element.getBoundingClientRect();
    return top < innerHeight && bottom >= 0;
  }

  // One person's figures never stay under another's name, and nothing out of date stays once the server is gone.
  function mark(part, view) {
    const { drawn } = stateOf(part);
    const stale = isStale(part, view);
    const isAnothers = drawn && differs(part, view, drawn, WHOSE);
    const isAbandoned = failed && (stale || part.querySelector("progress") !== null);
    part.setAttribute("aria-busy", stale && !failed);
    part.classList.toggle("loading", Boolean(!drawn || isAnothers || isAbandoned));
    if (!stale) part.classList.remove("outdated");
  }

  // By a timer, since a delayed CSS transition would make the browser paint every card again at once.
  function dimTheOutdated() {
    const view = viewNow();
    for (const part of openParts()) {
      part.classList.toggle("outdated", stateOf(part).drawn?.revision === view.revision && isStale(part, view));
    }
  }

  function setTrouble(message) {
    failed = Boolean(message);
    byId("trouble").textContent = message;
    document.body.classList.toggle("in-trouble", failed);
  }

  function apply(part, { markup, controls }, view, order) {
    const state = stateOf(part);
    if (order < state.order || !part.isConnected) return;
    const newsOf = () => part.querySelector("[data-news]")?.dataset.news;
    const newsBefore = newsOf();
    const progressBefore = progressOf(part);
    const wasPolling = state.due;
    Object.assign(state, { drawn: view, controls, order, due: false });
    app.morph(part, app.parse(markup).firstElementChild);
    if (!isStale(part, viewNow())) app.resetWidgets(part);
    if (progressOf(part) !== progressBefore) newsAt = performance.now();
    if (wasPolling && !part.querySelector("progress")) changed();
    else if (wasPolling && newsOf() !== newsBefore) changedSoon();
  }

  function changedSoon() {
    const sinceLastMs = performance.now() - changedAt;
    newsTimer ??= setTimeout(changed, Math.max(NEWS_MS, restMs) - sinceLastMs);
  }

  async function request(parts, view) {
    const order = ++requestCount;
    const path = shownPath;
    const { revision: _, ...parameters } = view;
    parts.forEach((part) => (stateOf(part).asked = view));
    requestsUnderWay++;
    try {
      const askedAt = performance.now();
      const isPoll = parts.every((part) => stateOf(part).due);
      const answer = await app.ask({ path, parameters, parts: parts.map((part) => part.id) });
      if (isPoll) restMs = Math.min(RESTS_PER_ANSWER * (performance.now() - askedAt), LONGEST_REST_MS);
      setTrouble("");
      for (const part of parts) apply(part, answer.parts[part.id], view, order);
      if (answer.toolbar && !isStale(byId("notices"), viewNow())) app.showToolbar(answer.toolbar);
    } catch (error) {
      setTrouble(error.message);
    }
    requestsUnderWay--;
    for (const state of parts.map(stateOf)) {
      if (state.asked === view) state.asked = null;
    }
    afterAnswer();
  }

  function afterAnswer() {
    const view = viewNow();
    openParts().forEach((part) => mark(part, view));
    clearTimeout(pollTimer);
    if (failed) {
      pollTimer = setTimeout(poll, RETRY_MS);
      return;
    }
    if (document.querySelector("[data-part] progress")) pollTimer = setTimeout(poll, untilNextPollMs());
    refreshInView();
    app.drawFigures();
    scrollWhenReady(view);
    document.querySelector("dialog[open]:not(:has(:focus:is(input, select, textarea))) [autofocus]")?.focus();
  }

  function untilNextPollMs() {
    const forSilenceMs = REST_SHARE_OF_SILENCE * (performance.now() - newsAt);
    return Math.min(Math.max(POLL_MS, restMs, forSilenceMs), LONGEST_REST_MS);
  }

  function poll() {
    for (const part of openParts()) stateOf(part).due = part.querySelector("progress") !== null;
    if (failed) stateOf(byId("notices")).due = true;
    refreshAll();
  }

  function refreshInView() {
    const view = viewNow();
    const parts = openParts();
    const isUrgent = (part) => isInView(part) || part.closest("dialog") || part.id === "notices";
    const urgent = parts.filter((part) => needsAsking(part, view) && isUrgent(part));
    if (urgent.length) request(urgent, view);
    parts.forEach((part) => mark(part, view));
  }

  // Once what is in view has been painted.
  function refreshTheRest() {
    const view = viewNow();
    const wanted = openParts().filter((part) => needsAsking(part, view));
    if (wanted.length && !requestsUnderWay && !failed) request(wanted, view);
  }

  function refreshAll() {
    refreshInView();
    refreshTheRest();
  }

  function scrollWhenReady(view) {
    if (!scrollTarget || openParts().some((part) => isStale(part, view))) return;
    byId(scrollTarget)?.scrollIntoView({ block: "nearest" });
    scrollTarget = null;
  }

  function showPage() {
    const page = app.outline.pages[location.pathname] ?? app.outline.notFound;
    shownPath = location.pathname;
    restMs = 0;
    document.title = `${page.name} · Glucoscope`;
    document.body.dataset.page = shownPath;
    document.body.classList.toggle("about-one-person", page.aboutOnePerson);
    byId("content").replaceChildren(app.parse(page.markup));
    scrollTo(0, 0);
  }

  function showDialogs() {
    const parameters = app.parameters();
    for (const dialog of document.querySelectorAll("dialog[data-opened-by]")) {
      const isWanted = Boolean(parameters[dialog.dataset.openedBy]);
      if (isWanted && !dialog.open) {
        dialog.querySelectorAll("[data-part]").forEach((part) => states.delete(part));
        dialog.querySelectorAll("form").forEach((form) => app.resetForm(form));
        dialog.showModal();
      }
      if (!isWanted && dialog.open) dialog.close();
    }
  }

  // With `patiently`, as while a slider is dragged, the next request waits for the one under way.
  function show({ scroll, patiently } = {}) {
    if (!app.outline) return;
    if (location.pathname !== shownPath) showPage();
    scrollTarget = scroll;
    app.updateLinks();
    showDialogs();
    if (!(patiently && requestsUnderWay)) refreshAll();
    clearTimeout(dimTimer);
    dimTimer = setTimeout(dimTheOutdated, DIM_AFTER_MS);
    scrollWhenReady(viewNow());
  }

  // Something stored has changed, so everything is drawn again.
  function changed() {
    clearTimeout(newsTimer);
    newsTimer = null;
    changedAt = performance.now();
    revision++;
    queueMicrotask(refreshAll);
  }

  addEventListener("scroll", () => failed || refreshInView(), { passive: true });

  document.addEventListener("DOMContentLoaded", () => {
    app.outline = JSON.parse(byId("content").dataset.outline);
    show();
    app.loadPlotly();
  });

  Object.assign(app, { show, changed, isInView, refreshTheRest });
})();
