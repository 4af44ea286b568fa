// On a plot of time, one finger moves the period sideways and two zoom it. Up and down still scrolls the page.
(() => {
  const app = (window.glucoscope ??= {});

  const SLOP_PX = 10; // less than this is a tap
  const LEAST_SPREAD_PX = 20;

  let gesture = null;

  const middleOf = (touches) => [...touches].reduce((sum, touch) => sum + touch.clientX, 0) / touches.length;
  const spreadOf = ([one, other]) => (other ? Math.max(Math.abs(one.clientX - other.clientX), LEAST_SPREAD_PX) : 1);

  function begin(canvas, touches, range, moved) {
    const area = canvas.querySelector(".nsewdrag").getBoundingClientRect();
    const start = { x: middleOf(touches), y: touches[0].clientY, spread: spreadOf(touches), range };
    gesture = { canvas, area, start, range, moved };
  }

  // The moment that was between the fingers stays between them.
  function rangeAfter(touches) {
    const { area, start } = gesture;
    const [from, to] = start.range;
    const held = from + ((start.x - area.left) / area.width) * (to - from);
    const length = ((to - from) * start.spread) / spreadOf(touches);
    const newFrom = held - ((middleOf(touches) - area.left) / area.width) * length;
    return [newFrom, newFrom + length];
  }

  function preview() {
    if (gesture?.moved) Plotly.relayout(gesture.canvas, { "xaxis.range": gesture.range.map(app.toText) });
  }

  function onStart(event) {
    const canvas = event.target.closest(".plot[data-zooms] .js-plotly-plot");
    if (!canvas) return;
    event.stopPropagation(); // or Plotly would start a drag of its own, and the page could not scroll
    begin(canvas, event.touches, gesture?.range ?? canvas.layout.xaxis.range.map(app.toMs), gesture?.moved);
  }

  function onMove({ touches }) {
    if (!gesture) return;
    const sideways = Math.abs(middleOf(touches) - gesture.start.x);
    const upOrDown = Math.abs(touches[0].clientY - gesture.start.y);
    gesture.moved ||= touches.length > 1 || sideways > Math.max(SLOP_PX, upOrDown);
    if (!gesture.moved) {
      if (upOrDown > SLOP_PX) gesture = null;
      return;
    }
    gesture.range = rangeAfter(touches);
    cancelAnimationFrame(gesture.frame);
    gesture.frame = requestAnimationFrame(preview);
  }

  function onEnd({ touches }) {
    if (!gesture) return;
    const { canvas, range, moved } = gesture;
    if (touches.length) return begin(canvas, touches, range, moved);
    gesture = null;
    if (moved) app.zoomTo(...range.map(app.toText));
  }

  document.addEventListener("touchstart", onStart, { capture: true });
  document.addEventListener("touchmove", onMove);
  document.addEventListener("touchend", onEnd);
  document.addEventListener("touchcancel", onEnd);

  app.isTouching = () => gesture !== null;
})();
