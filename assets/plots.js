// Draws the plots and grids that the markup describes, those in view first, and frees those that have left the page.
(() => {
  const app = (window.glucoscope ??= {});

  const CONFIG = {
    displayModeBar: false,
    showSendToCloud: false,
    displaylogo: false,
    doubleClick: false, // it returns to the period before the zoom, which only the URL knows
    showTips: false,
    showAxisRangeEntryBoxes: false,
  };

  const QUIET_MS = 60;

  const drawn = new Map(); // for each element, the description that it shows
  const tracesShown = new WeakMap(); // for each canvas, as JSON
  let quietTimer = null;

  const descriptionOf = (element) => element.dataset.figure ?? element.dataset.grid;
  const nextFrame = () => new Promise((done) => (document.hidden ? done() : requestAnimationFrame(() => setTimeout(done))));

  function followZoom(layout) {
    const [from, to] = layout["xaxis.range"] ?? [layout["xaxis.range[0]"], layout["xaxis.range[1]"]];
    if (from && to) app.zoomTo(from, to);
  }

  function followPoint(canvas, point) {
    const { parameter, scroll } = canvas.layout.meta ?? {};
    const value = point.customdata ?? point.x;
    if (parameter === "around") app.zoomAround(value, scroll);
    else if (parameter === "between") app.zoomTo(...value.split("/"));
    else if (parameter) app.go({ [parameter]: value, scroll });
  }

  function followBars(parameter, points = []) {
    const edges = points.map((point) => point.customdata).filter(Array.isArray).flat();
    if (edges.length) app.go({ [parameter]: `${Math.min(...edges)}-${Math.max(...edges)}`, scroll: "trace" });
  }

  function listen(place, canvas) {
    const zooms = () => "zooms" in place.dataset;
    const selects = () => place.dataset.selects;
    canvas.on("plotly_relayout", (layout) => zooms() && !app.isTouching() && followZoom(layout));
    canvas.on("plotly_doubleclick", () => zooms() && app.unzoom());
    canvas.on("plotly_selected", (selection) => selects() && followBars(selects(), selection?.points));
    canvas.on("plotly_click", ({ points }) => (selects() ? followBars(selects(), points) : followPoint(canvas, points[0])));
  }

  const resizing = new ResizeObserver((changes) => {
    for (const { target: place } of changes) {
      const canvas = place.firstElementChild;
      const width = place.clientWidth;
      if (width && canvas?.layout && canvas.layout.width !== width) Plotly.relayout(canvas, { width });
    }
  });

  // Plotly redraws a trace unless it is given the very same arrays.
  function withUnchangedKept(canvas, traces) {
    const before = tracesShown.get(canvas) ?? [];
    const texts = traces.map((trace) => JSON.stringify(trace));
    tracesShown.set(canvas, texts);
    return traces.map((trace, index) => (texts[index] === before[index] ? canvas.data[index] : trace));
  }

  async function drawPlot(place) {
    const { data, layout } = JSON.parse(place.dataset.figure);
    const isNew = !place.firstElementChild;
    if (isNew) place.append(document.createElement("div"));
    const canvas = place.firstElementChild;
    await Plotly.react(canvas, withUnchangedKept(canvas, data), { ...layout, width: place.clientWidth || undefined }, CONFIG);
    if (isNew) {
      listen(place, canvas);
      resizing.observe(place);
    }
  }

  function freeTheRemoved() {
    for (const element of [...drawn.keys()].filter((element) => !element.isConnected)) {
      drawn.delete(element);
      resizing.unobserve(element);
      if (element.matches(".grid")) app.freeGrid(element);
      else Plotly.purge(element.firstElementChild);
    }
  }

  function waiting() {
    const elements = [...document.querySelectorAll(".plot, .grid")];
    return elements.filter((element) => drawn.get(element) !== descriptionOf(element));
  }

  async function draw(element) {
    drawn.set(element, descriptionOf(element));
    await (element.matches(".grid") ? app.drawGrid(element) : drawPlot(element));
    element.setAttribute("aria-busy", drawn.get(element) !== descriptionOf(element));
  }

  // What is out of view waits for a quiet moment, so that it holds up neither the paint nor the next step of a drag.
  async function drawTheRest() {
    app.refreshTheRest();
    app.loadDash();
    const [next] = waiting();
    if (!next) return;
    await draw(next);
    drawFigures(0);
  }

  async function drawFigures(quietMs = QUIET_MS) {
    clearTimeout(quietTimer);
    waiting().forEach((element) => element.setAttribute("aria-busy", true));
    await app.loadPlotly();
    freeTheRemoved();
    await Promise.all(waiting().filter(app.isInView).map(draw));
    await nextFrame();
    clearTimeout(quietTimer);
    quietTimer = setTimeout(drawTheRest, quietMs);
  }

  addEventListener("scroll", () => waiting().some(app.isInView) && drawFigures(), { capture: true });

  function savePlot(card, format) {
    const options = { format, filename: `glucoscope-${card.id}`, scale: format === "png" ? 2 : 1 };
    Plotly.downloadImage(card.querySelector(".js-plotly-plot"), options);
  }

  Object.assign(app, { nextFrame, drawFigures, savePlot });
})();
