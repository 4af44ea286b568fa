// Times, inside the page, how long something takes to show. Every time ends with a painted frame.
(() => {
  const PATIENCE_MS = 10_000;

  // A message is the first thing to run after a paint, before any of the page's own timers.
  function frame() {
    const { port1, port2 } = new MessageChannel();
    requestAnimationFrame(() => port2.postMessage(""));
    return new Promise((done) => (port1.onmessage = done));
  }

  const line = () => document.querySelector("#trace .js-line[d*='L']")?.getAttribute("d");

  function isInView(element) {
    const { top, bottom, height } = element.getBoundingClientRect();
    return height > 0 && top < innerHeight && bottom > 0;
  }

  const WAITING = "[data-dash-is-loading] > .card, .card.loading, .plot:not(:has(.main-svg)), .dash-graph--pending";
  const isDrawn = () => document.querySelector(".cards") && ![...document.querySelectorAll(WAITING)].some(isInView);
  const textOf = (card) => document.querySelector(card)?.textContent;

  async function until(condition) {
    await new Promise((done) => {
      const observer = new MutationObserver(check);
      function check() {
        if (!condition()) return;
        observer.disconnect();
        done();
      }
      observer.observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ["data-dash-is-loading", "class", "d"] });
      check();
    });
    await frame();
    return performance.now();
  }

  async function time(action, condition) {
    const start = performance.now();
    action();
    const never = new Promise((_done, fail) => setTimeout(fail, PATIENCE_MS, new Error(`Nothing came of ${action}`)));
    return (await Promise.race([until(condition), never])) - start;
  }

  window.stopwatch = {
    // From the start of navigation. A baseline has no cards, only its one line.
    loaded: until(() => (document.querySelector("#draw") ? line() : isDrawn())),
    newLine(action) {
      const before = line();
      return time(action, () => line() && line() !== before);
    },
    // Until the card has new words or a new plot, and nothing in view is waiting.
    newView(action, card) {
      const before = textOf(card);
      return time(action, () => textOf(card) && textOf(card) !== before && isDrawn());
    },
  };
})();
