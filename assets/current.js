// While a page is in view, its person's connected site is refreshed, and new data are drawn as they come.
(() => {
  const app = (window.glucoscope ??= {});

  const FIRST_MS = 2000;
  const EVERY_MS = 20_000;
  const WHILE_BUSY_MS = 3000;

  // For each person, the stamp of the data that the page has drawn.
  const stamps = new Map();

  async function ask() {
    const body = new URLSearchParams({ person: app.parameters().person ?? "" });
    const response = await fetch("/current", { method: "POST", body });
    if (!response.ok) throw new Error(response.statusText);
    return response.json();
  }

  async function check() {
    if (document.hidden || document.body.classList.contains("in-trouble")) return setTimeout(check, FIRST_MS);
    const state = await ask().catch(() => ({}));
    if (state === null) return; // a hosted server has nothing to fetch
    if (state.person && !state.busy) {
      if (stamps.has(state.person) && stamps.get(state.person) !== state.stamp) app.changed();
      stamps.set(state.person, state.stamp);
    }
    if (state.busy && !stamps.has(state.person)) stamps.set(state.person, state.stamp);
    setTimeout(check, state.busy ? WHILE_BUSY_MS : EVERY_MS);
  }

  setTimeout(check, FIRST_MS);
})();
