// On a plot of time, one finger moves the period sideways and two zoom it. Up and down still scrolls the page.
(() => {
  const SLOP_PX = 10; // less than this is a tap
  const LEAST_SPREAD_PX = 20;

  let gesture = null;

  const middleOf = (touches) => [...touches].reduce((sum, touch) => sum + touch.clientX, 0) / touches.length;
  const spreadOf = ([one, other]) => (other ? Math.max(Math.abs(one.clientX - other.clientX), LEAST_SPREAD_PX) : 1);

  function begin(plot, touches, moved) {
    const area = plot.querySelector(".nsewdrag").getBoundingClientRect();
    const axis = plot._fullLayout.xaxis;
    const range = axis.range.map(axis.r2l);
    gesture = { plot, area, axis, range, moved, x: middleOf(touches), y: touches[0].clientY, spread: spreadOf(touches) };
  }

  function onStart(event) {
    const plot = event.target.closest(".plot.zooms .js-plotly-plot");
    if (!plot) return;
    event.stopPropagation(); // or Plotly would start a drag of its own, and the page could not scroll
    begin(plot, event.touches, gesture?.moved);
  }

  // The moment that was between the fingers stays between them.
  function onMove({ touches }) {
    if (!gesture) return;
    const { plot, area, axis, range, x, y, spread } = gesture;
    gesture.moved ||= touches.length > 1 || Math.abs(middleOf(touches) - x) > Math.max(SLOP_PX, Math.abs(touches[0].clientY - y));
    if (!gesture.moved) return;
    const length = ((range[1] - range[0]) * spread) / spreadOf(touches);
    const held = range[0] + ((x - area.left) / area.width) * (range[1] - range[0]);
    const from = held - ((middleOf(touches) - area.left) / area.width) * length;
    plot.closest(".plot").classList.add("touched");
    window.Plotly.relayout(plot, { "xaxis.range": [axis.l2r(from), axis.l2r(from + length)] });
  }

  function onEnd({ touches }) {
    if (!gesture) return;
    const { plot, moved } = gesture;
    if (touches.length) return begin(plot, touches, moved);
    gesture = null;
    plot.closest(".plot").classList.remove("touched");
    if (moved) window.dash_clientside.address.go({ zoom: plot.layout.xaxis.range });
  }

  document.addEventListener("touchstart", onStart, { capture: true });
  document.addEventListener("touchmove", onMove);
  for (const ending of ["touchend", "touchcancel"]) document.addEventListener(ending, onEnd);
})();
