// The toolbar, and the ways in which a plot sets the period.
(() => {
  const app = (window.glucoscope ??= {});

  const HOUR_MS = 3_600_000;
  const AROUND_A_POINT_MS = 6 * HOUR_MS;
  const START_OF_TIME = "0000-01-01T00:00:00";
  const WAS_A_PRESET = "preset";

  let latest = null; // from the server
  let shown = {}; // in the toolbar
  let isToolbarUp = false;

  // Times are on the person's clock, so they are read and written as if in UTC and never meet the browser's zone.
  function toMs(time) {
    const text = String(time).replace(" ", "T");
    return Date.parse(`${text}${START_OF_TIME.slice(text.length)}Z`);
  }
  const toText = (ms) => new Date(ms).toISOString().slice(0, START_OF_TIME.length);
  const stretch = (fromMs, toMs) => ({ from: toText(fromMs), to: toText(toMs) });
  const differ = (one, other) => JSON.stringify(one) !== JSON.stringify(other);

  // The cards come first, and the toolbar follows once they are painted.
  async function showToolbar(state) {
    latest = state;
    await app.nextFrame();
    if (isToolbarUp && state === latest) setToolbar(state);
  }

  function startToolbar() {
    isToolbarUp = true;
    if (latest) showToolbar(latest);
  }

  function setToolbar(state) {
    const before = shown;
    const set = dash_clientside.set_props;
    shown = state;
    document.getElementById("toolbar-place").setAttribute("aria-busy", false);
    if (differ(state.people, before.people) || state.person !== before.person) {
      set("person", { data: state.people, value: state.person ?? null });
    }
    if (!state.person) return;
    if (state.period !== before.period) set("period", { value: state.period });
    if (state.unit !== before.unit) set("unit", { value: state.unit });
    if (differ(state.dates, before.dates)) set("dates", { value: state.dates, defaultDate: state.dates[0] });
    for (const arrow of document.querySelectorAll("[data-shift]")) {
      arrow.disabled = !state.canShift[arrow.dataset.shift];
    }
  }

  function followToolbar(value, name = dash_clientside.callback_context.triggered_id) {
    if (!value || !differ(value, shown[name])) return;
    shown = { ...shown, [name]: value };
    if (name !== "dates") return app.go({ [name]: value });
    const [first, last] = value;
    if (last) app.go({ ...stretch(toMs(first), toMs(last) + 24 * HOUR_MS), unzoomed: null });
  }

  // Heard before React does, so that the server works while the toolbar redraws.
  function followSegment({ target }) {
    const control = target.matches(".toolbar input[type=radio]") && target.closest("#period, #unit");
    if (control) followToolbar(target.value, control.id);
  }
  document.addEventListener("click", followSegment, { capture: true });

  function shift(steps) {
    if (!latest?.from) return;
    const from = toMs(app.parameters().from ?? latest.from);
    const to = toMs(app.parameters().to ?? latest.to);
    const distance = steps * (to - from);
    app.go(stretch(from + distance, to + distance));
  }

  function zoom(fromMs, toMs, scroll) {
    const { from, to, unzoomed } = app.parameters();
    const periodNow = from && to ? `${from}_${to}` : WAS_A_PRESET;
    app.go({ ...stretch(fromMs, toMs), unzoomed: unzoomed ?? periodNow, scroll });
  }

  function unzoom() {
    const { unzoomed = WAS_A_PRESET } = app.parameters();
    const [from, to] = unzoomed === WAS_A_PRESET ? [null, null] : unzoomed.split("_");
    app.go({ from, to, unzoomed: null });
  }

  Object.assign(app, {
    toMs,
    toText,
    showToolbar,
    shift,
    unzoom,
    zoomTo: (from, to) => zoom(toMs(from), toMs(to)),
    zoomAround: (time, scroll) => zoom(toMs(time) - AROUND_A_POINT_MS, toMs(time) + AROUND_A_POINT_MS, scroll),
  });
  window.dash_clientside = { glucoscope: { startToolbar, followToolbar } };
})();
