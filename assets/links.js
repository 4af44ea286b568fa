// Whatever stands for a moment leads to it. Each function is a clientside callback, or answers a data-* attribute.
(() => {
  const HOUR_MS = 3_600_000;
  const own = dash_clientside.glucoscope;
  const set = (id, props) => dash_clientside.set_props(id, props);
  const trigger = () => dash_clientside.callback_context.triggered_id;
  // Times are on the person's clock, so they are read and written as if in UTC and never meet the browser's zone.
  const toMs = (text) => Date.parse(`${String(text).replace(" ", "T")}${"0000-01-01T00:00:00".slice(String(text).length)}Z`);
  const toText = (ms) => new Date(ms).toISOString().slice(0, 19);
  const stretch = (from, to) => ({ from: toText(from), to: toText(to) });
  let shown = {};

  Object.assign(own, {
    showToolbar(now, people, ...values) {
      const differ = (a, b) => JSON.stringify(a) !== JSON.stringify(b);
      const current = Object.fromEntries(["person", "period", "dates", "unit"].map((name, at) => [name, values[at]]));
      shown = now;
      if (differ(now.people, people) || current.person !== now.person) set("person", { data: now.people, value: now.person ?? null });
      for (const name of now.person ? ["period", "dates", "unit"] : []) {
        if (differ(now[name], current[name])) set(name, { value: now[name], ...(name === "dates" && { defaultDate: now.dates[0] }) });
      }
      for (const arrow of document.querySelectorAll("[data-shift]")) arrow.disabled = !now.can_shift?.[arrow.dataset.shift];
    },
    followToolbar(value) {
      const name = trigger();
      if (!value || String(value) === String(shown[name])) return;
      shown = { ...shown, [name]: value };
      if (name !== "dates") own.go({ [name]: value });
      else if (value[1]) own.go(stretch(toMs(value[0]), toMs(value[1]) + 24 * HOUR_MS));
    },
    followChoice(value) {
      // The server sets these selects too, and only what a person chose belongs in the history.
      if (value && document.activeElement?.id === trigger()) own.go({ [trigger()]: value });
    },
    followZoom(layout) {
      if (layout?.["xaxis.autorange"]) own.go({ from: null, to: null });
      const range = layout?.["xaxis.range"] ?? [layout?.["xaxis.range[0]"], layout?.["xaxis.range[1]"]];
      if (range[0] && range[1]) own.go(stretch(...range.map(toMs)));
    },
    followPoint(click, figure) {
      if (!click) return;
      const { parameter, scroll } = figure.layout.meta ?? {};
      const value = click.points[0].customdata ?? click.points[0].x;
      set(trigger(), { clickData: null }); // or a second click on the same point would change nothing
      if (parameter === "around") own.go({ ...stretch(toMs(value) - 6 * HOUR_MS, toMs(value) + 6 * HOUR_MS), scroll });
      else if (parameter) own.go({ [parameter]: value, scroll });
    },
    followBars(selection) {
      const edges = (selection?.points ?? []).map((point) => point.customdata).filter(Array.isArray).flat();
      if (edges.length) own.go({ bars: `${Math.min(...edges)}-${Math.max(...edges)}`, scroll: "trace" });
    },
    followRow(rows) {
      if (!rows?.[0]?.go) return;
      own.go(rows[0].go);
      if (!("point" in rows[0].go)) set(trigger(), { selectedRows: [] });
    },
    selectFlag(point, rows, selected) {
      const row = (rows ?? []).find((each) => String(each.go.point) === point);
      if (String(selected?.[0]?.go?.point) === point || !(row || selected?.length)) return;
      set("flags-grid", row ? { selectedRows: [row], scrollTo: { rowId: row.id, rowPosition: "middle" } } : { selectedRows: [] });
    },
    followDay(day, opened) {
      if (trigger() === "day-dialog" && !opened) own.go({ day: null });
      else if (opened === !day) set("day-dialog", { opened: Boolean(day) });
    },
    followCurve(click) {
      if (click) set("lag", { value: click.points[0].customdata });
    },
    moveLagMarker(lag) {
      for (const plot of document.querySelectorAll("#memory .js-plotly-plot, #close-up .js-plotly-plot")) {
        const x = lag * plot.layout.meta?.lag_hours;
        const marker = plot.querySelector(".shapelayer [d][data-index='0'], .shapelayer [data-index='0'] path");
        if (!x || !marker) continue;
        // Moved by hand: Plotly.relayout would make Dash draw the whole curve again at every step of a drag.
        const axis = plot._fullLayout.xaxis;
        Object.assign(plot.layout.shapes[0], { x0: x, x1: x });
        marker.setAttribute("d", marker.getAttribute("d").replace(/([ML])[^,]+/g, `$1${axis._offset + axis.l2p(x)}`));
      }
    },
    // The server's templates escape every text that comes from a user.
    showMarkup(markup) {
      const place = document.getElementById(`${trigger()}-place`);
      if (place) place.innerHTML = markup ?? "";
    },
  });

  const onClick = {
    go: (text) => own.go(JSON.parse(text)),
    to: (path) => own.go({ path }),
    store: (id, button) => set(id, { data: { ...JSON.parse(button.dataset.action), nonce: Date.now() } }),
    print: () => print(),
    shift(steps) {
      const [from, to] = [shown.from, shown.to].map(toMs);
      if (shown.from) own.go(stretch(from + steps * (to - from), to + steps * (to - from)));
    },
    save(format, button) {
      const card = button.closest(".card");
      Plotly.downloadImage(card.querySelector(".js-plotly-plot"), { format, filename: `glucoscope-${card.id}`, scale: format === "png" ? 2 : 1 });
    },
  };

  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches(".ag-cell")) event.target.click();
  });
  document.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    for (const [name, act] of Object.entries(onClick)) {
      const element = event.target.closest(`[data-${name}]`);
      if (element) {
        event.preventDefault();
        return act(element.dataset[name], element);
      }
    }
  });
})();
