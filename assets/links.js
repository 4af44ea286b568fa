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
    followShown(now) {
      shown = now ?? {};
      for (const arrow of document.querySelectorAll("[data-shift]")) arrow.disabled = !shown.can_shift?.[arrow.dataset.shift];
    },
    followToolbar(person, period, dates, unit, before) {
      if (!before) return;
      const changes = {};
      if (person && person !== before.person) changes.person = person;
      if (period && before.dates && period !== before.period) changes.period = period;
      if (before.unit && unit !== before.unit) changes.unit = unit;
      if (before.dates && dates?.[1] && String(dates) !== String(before.dates)) {
        Object.assign(changes, stretch(toMs(dates[0]), toMs(dates[1]) + 24 * HOUR_MS));
      }
      if (Object.keys(changes).length) own.go(changes);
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
      const { parameter, scroll, path } = figure.layout.meta ?? {};
      const value = click.points[0].customdata ?? click.points[0].x;
      set(trigger(), { clickData: null }); // or a second click on the same point would change nothing
      if (parameter === "around") own.go({ ...stretch(toMs(value) - 6 * HOUR_MS, toMs(value) + 6 * HOUR_MS), scroll, path });
      else if (parameter) own.go({ [parameter]: value, scroll, path });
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
    async holdBack(value, ...rest) {
      if (JSON.stringify(value) === JSON.stringify(rest.at(-1))) return dash_clientside.no_update;
      await new Promise((done) => setTimeout(done, 20)); // for Plotly to start
      await new Promise((done) => (document.hidden ? done() : requestAnimationFrame(() => setTimeout(done))));
      return value;
    },
    gather: (...values) => values,
    followCurve(click) {
      if (click) set("lag", { value: click.points[0].customdata });
    },
    moveLagMarker(lag) {
      for (const plot of document.querySelectorAll("#memory .js-plotly-plot, #close-up .js-plotly-plot")) {
        const x = lag * plot.layout.meta?.lag_hours;
        if (x) Plotly.relayout(plot, { "shapes[0].x0": x, "shapes[0].x1": x });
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
