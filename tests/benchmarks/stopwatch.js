// Times, inside the page, how long something takes to show. Every time ends with a painted frame.
(() => {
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

  const isBusy = () => [...document.querySelectorAll("main [aria-busy=true]:not(#toolbar-place)")].some(isInView);
  const isDrawn = () => document.querySelector("[data-part][aria-busy]") && !isBusy();

  async function until(condition) {
    await new Promise((done) => {
      const observer = new MutationObserver(check);
      function check() {
        if (!condition()) return;
        observer.disconnect();
        done();
      }
      observer.observe(document, { subtree: true, childList: true, attributeFilter: ["aria-busy", "d"] });
      check();
    });
    await frame();
    return performance.now();
  }

  async function time(action, condition) {
    const start = performance.now();
    action();
    return (await until(condition)) - start;
  }

  window.stopwatch = {
    // From the start of navigation. A baseline has no cards, only its one line.
    loaded: until(() => (document.querySelector("#draw") ? line() : isDrawn())),
    toolbar: until(() => document.querySelector("#draw, #toolbar-place[aria-busy=false]")),
    newLine(action) {
      const before = line();
      return time(action, () => line() && line() !== before);
    },
    newView(action) {
      const before = location.href;
      return time(action, () => location.href !== before && isDrawn());
    },
    scrolled(action, card) {
      const before = location.href;
      action();
      return until(() => location.href !== before && isDrawn()).then(() =>
        time(() => document.querySelector(card).scrollIntoView(), isDrawn),
      );
    },
  };
})();
