// The top of a page is drawn first. These pass things on to the cards further down once it has been.
(() => {
  const pause = (ms) => new Promise((done) => setTimeout(done, ms));
  const undrawn = () => document.querySelector(".cards:not(#below) .card:not(.hidden, .empty) :is(.dash-graph:not(:has(.main-svg)), .dash-graph--pending)");

  async function painted() {
    let tries = 200;
    do await pause(15);
    while (undrawn() && tries--);
    if (!document.hidden) await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  }

  Object.assign(dash_clientside.glucoscope, {
    gather: (...values) => values,
    async holdBack(value, ...rest) {
      if (JSON.stringify(value) === JSON.stringify(rest.at(-1))) return dash_clientside.no_update;
      await painted();
      return value;
    },
    async showBelow(cards) {
      if (document.querySelector("#below > :not(#waiting)")) return dash_clientside.no_update;
      await painted();
      return cards;
    },
  });
})();
