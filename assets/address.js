// The clientside callbacks that turn what the user does into the URL, which the server's callbacks then draw.
(() => {
  const PICKED_PERIOD = ["from", "to", "unzoomed"]; // `unzoomed` is the period to which a double-click returns
  const WAS_A_PRESET = "preset";
  const rules = { clearedBy: {}, dialogs: [], noSteps: [] };
  let opener = null; // what had the focus before a dialog took it

  const setProps = (id, props) => window.dash_clientside.set_props(id, props);
  const trigger = () => window.dash_clientside.callback_context.triggered_id;
  // The address bar follows a moment later, so the second of two quick changes would undo the first.
  const current = () => new URLSearchParams(window.dash_component_api.getLayout("url").props.search);
  const asSearch = (query) => (query.size ? `?${query}` : "");
  const withoutDialogs = (query) => new URLSearchParams([...query].filter(([name]) => !rules.dialogs.includes(name)));
  const differs = (query, changes) => (name) => String(changes[name] ?? "") !== (query.get(name) ?? "");
  const toSecond = (time) => String(time).replace(" ", "T").slice(0, "0000-00-00T00:00:00".length);

  function zoomed([from, to]) {
    const before = Object.fromEntries(current());
    const unzoomed = before.unzoomed ?? (before.from && before.to ? `${before.from}_${before.to}` : WAS_A_PRESET);
    return { from: toSecond(from), to: toSecond(to), unzoomed };
  }

  function changedQuery(query, changes) {
    const changed = Object.keys(changes).filter(differs(query, changes));
    if (changed.includes("person") || changes.period) for (const name of PICKED_PERIOD) query.delete(name);
    if (changes.period || changed.includes("from") || changed.includes("to")) changed.push("period");
    for (const [name, causes] of Object.entries(rules.clearedBy)) {
      if (causes.some((cause) => changed.includes(cause))) query.delete(name);
    }
    for (const [name, value] of Object.entries(changes)) {
      if (value === null || value === "") query.delete(name);
      else query.set(name, value);
    }
    return query;
  }

  // `path` leads to another page, `scroll` to a card and `zoom` to a period. `refresh` says that something was stored.
  function go({ path = location.pathname, scroll, zoom, refresh, ...asked } = {}) {
    const changes = zoom ? { ...asked, ...zoomed(zoom) } : asked;
    if (!rules.dialogs.some((name) => current().has(name))) opener = document.activeElement;
    const isSamePage = path === location.pathname;
    const query = changedQuery(isSamePage ? current() : withoutDialogs(current()), changes);
    const isNewPerson = query.get("person") !== current().get("person") && document.getElementById("who");
    const isStep = Object.keys(changes)
      .filter(differs(current(), changes))
      .some((name) => !rules.dialogs.includes(name) && !rules.noSteps.includes(name));
    // Back must not reopen a dialog, so the entry that is left behind has none.
    const staysBehind = isStep || !isSamePage ? location.pathname + asSearch(withoutDialogs(current())) : path + asSearch(query);
    history.replaceState(history.state, "", staysBehind);
    window.dash_clientside.page.focusSoon(scroll, refresh);
    if (!isSamePage || isNewPerson) setProps("navigate", { href: path + asSearch(query) });
    else setProps("url", { search: asSearch(query) });
    if (refresh) setProps("refresh", { data: refresh });
  }

  function followControl(value) {
    const { control, switch: name = control } = trigger();
    // An empty list is not the default, so it needs a word.
    const text = Array.isArray(value) ? value.join() || "none" : value;
    go({ [name]: typeof value === "boolean" ? Number(value) : text });
  }

  // While a press is being answered, the URL is already at one of the places ahead.
  // It is no callback, since Dash makes one call of two presses that come close together.
  function followStep({ target }) {
    const places = JSON.parse(target.closest("[data-places]")?.dataset.places ?? "[]");
    const reached = places.findIndex((place) => !Object.keys(place).some(differs(current(), place)));
    if (places[reached + 1]) go(places[reached + 1]);
  }
  document.addEventListener("click", followStep);

  // The name is never shown in the picker, where it could stand above the last person's figures.
  function followPicker(person) {
    if (!person) return;
    setProps("person-picker", { value: null, searchValue: "" });
    go({ person });
  }

  function followZoom(layout) {
    const zoom = layout?.["xaxis.range"] ?? [layout?.["xaxis.range[0]"], layout?.["xaxis.range[1]"]];
    const isOfTime = document.querySelector(`#${trigger().graph} .plot.zooms:not(.touched)`);
    if (isOfTime && zoom[0] && zoom[1]) go({ zoom });
  }

  function unzoom({ target }) {
    if (!target.closest(".plot.zooms, .dragcover")) return;
    const [from, to] = current().get("unzoomed")?.split("_") ?? []; // a preset has no end
    go(to ? { from, to, unzoomed: null } : { from: null, to: null, unzoomed: null });
  }
  document.addEventListener("click", (event) => event.detail === 2 && unzoom(event));

  window.dash_clientside ??= {};
  window.dash_clientside.address = {
    go,
    followControl,
    followPicker,
    followZoom,
    learnRules: (given) => void Object.assign(rules, given),
    followRow: (cell) => void (cell && go(JSON.parse(cell.rowId)[1] ?? {})),
    followClosing: (opened) => void (opened || (go({ [trigger().dialog]: null }) ?? opener?.focus())),
    menuLinks: (search, links) => links.map(({ menu }) => menu + asSearch(withoutDialogs(new URLSearchParams(search)))),
  };
})();
