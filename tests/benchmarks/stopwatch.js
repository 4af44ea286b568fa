// Times, inside the page, how long an action takes to show.
(() => {
  const calls = { open: 0, largest: 0, last: 0 };
  const send = window.fetch;
  window.fetch = async (url, options) => {
    if (!String(url).includes("_dash-update-component")) return send(url, options);
    calls.open++;
    try {
      const response = await send(url, options);
      calls.largest = Math.max(calls.largest, (await response.clone().arrayBuffer()).byteLength);
      return response;
    } finally {
      calls.open--;
      calls.last = performance.now();
    }
  };
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const pause = (ms) => new Promise((done) => setTimeout(done, ms));

  // The time of the first frame that holds this element.
  async function painted(selector) {
    while (!document.querySelector(selector)) await frame();
    await frame();
    return performance.now();
  }

  // Milliseconds until the watched element has been redrawn, and until nothing on the screen changes any more.
  async function time(action, watched) {
    // A plot redraws its old points at once on a zoom. It has answered only when it holds new ones.
    const state = (element = document.querySelector(watched)) => {
      const points = element.querySelector(".js-plotly-plot")?.calcdata?.[0];
      return points ? [points.length, points[0].x, points[0].y, points.at(-1).y] : element.innerHTML;
    };
    const before = String(state());
    let changed = performance.now();
    const observer = new MutationObserver(() => frame().then(() => (changed = performance.now())));
    observer.observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter: ["d"] });
    const start = performance.now();
    action();
    while (String(state()) === before && performance.now() < start + 20_000) await frame();
    const answered = performance.now() - start;
    do await pause(50);
    while (calls.open || performance.now() - Math.max(changed, calls.last) < 350);
    observer.disconnect();
    return [answered, Math.max(answered, changed - start)];
  }

  window.stopwatch = { calls, time, loaded: painted("#trace .scatterlayer .js-line[d*='L']") };
})();
