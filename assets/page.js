// What only the browser knows or can do: its clock and width, painting, focus, saving files, and a server that is gone.
(() => {
  const PATIENCE_MS = 4000;
  const KEEP_FILE_MS = 60_000;
  const TEXT_FIELDS = ".mantine-TextInput-input, .mantine-Autocomplete-input, .mantine-NumberInput-input, [type=password], [type=time]";
  const narrow = matchMedia("(max-width: 700px)");
  const setProps = (id, props) => document.getElementById("content") && window.dash_clientside.set_props(id, props); // not once signed out
  const nextFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const refresh = () => setProps("refresh", { data: Date.now() });
  let lastUsed = {}; // the card and the form of the last button that stored something
  let isGone = false;

  function describeBrowser() {
    const { timeZone, hour12 } = new Intl.DateTimeFormat(undefined, { hour: "numeric" }).resolvedOptions();
    const facts = new URLSearchParams({ narrow: narrow.matches || "", hour12: hour12 || "", zone: timeZone });
    // biome-ignore lint/suspicious/noDocumentCookie: it must be there before the first callback, so cannot be awaited
    document.cookie = `glucoscope-browser=${facts}; path=/; SameSite=Strict`;
  }

  async function waitWhile(isBusy) {
    const until = Date.now() + PATIENCE_MS;
    do if (!document.hidden) await nextFrame();
    while (!document.hidden && Date.now() < until && isBusy());
  }

  // To the card that was asked for or, if a redraw has lost the focus, to the one that had it.
  async function focusSoon(id, wasStored) {
    if (!id && !wasStored) return;
    if (wasStored) lastUsed.form?.classList.remove("typed"); // a form that was refused still holds a draft
    await new Promise((done) => setTimeout(done, 100));
    await waitWhile(() => document.querySelector("[data-dash-is-loading], .card.loading"));
    const card = document.getElementById(id || (document.activeElement === document.body && lastUsed.card));
    if (!card?.querySelector("input:focus")) card?.focus({ preventScroll: true });
    if (id) card?.scrollIntoView({ block: "nearest" });
  }

  async function lookAgain() {
    const wasGone = isGone;
    isGone = !(await fetch("/health").catch(() => null))?.ok;
    if (isGone !== wasGone) setProps("server-gone", { hidden: !isGone });
    if (wasGone && !isGone) refresh();
    // A redraw with another window's text would take the place of what is being typed here.
    const mayRedraw = !isGone && !document.hidden && !document.querySelector("form.typed");
    return mayRedraw ? Date.now() : window.dash_clientside.no_update;
  }

  async function download(name) {
    const response = await fetch(`/download/${name}${location.search}`).catch(() => null);
    if (!response?.ok) return setProps("problem", { data: { text: await response?.text(), at: Date.now() } });
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await response.blob());
    link.download = response.headers.get("Content-Disposition").split("filename=")[1];
    link.click();
    setTimeout(URL.revokeObjectURL, KEEP_FILE_MS, link.href);
  }

  // Mantine would read 3.4.2025 as the fourth of March, whatever the reader's order.
  function typedDate(text, { months, isMonthFirst }) {
    const [year] = text.match(/\b\d{4}\b/) ?? [];
    const [first, second] = (text.match(/\b\d\d?(?!\d)/g) ?? []).map(Number);
    const named = months.findIndex((stem) => text.toLowerCase().includes(stem)) + 1;
    const [month, day] = named ? [named, first] : isMonthFirst || text.trim().startsWith(year) ? [first, second] : [second, first];
    const date = new Date(Date.UTC(year, month - 1, day));
    return date.getUTCMonth() === month - 1 ? date.toJSON().split("T")[0] : null;
  }

  function onClick(event) {
    const button = event.target.closest("button");
    const card = button?.closest(".card, .block");
    const { acts, download: name, image, print } = button?.dataset ?? {};
    // The second half of a double click would land on whatever the first had put there.
    if (acts && event.detail > 1) event.stopPropagation();
    if (acts) lastUsed = { card: card?.id, form: button.form };
    // Mantine tells Dash of typing a moment later, so Enter could overtake the last letters.
    for (const { id, value } of (acts && button.form?.querySelectorAll(TEXT_FIELDS)) || []) setProps(JSON.parse(id), { value });
    if (name) download(name);
    button?.closest("details.menu")?.removeAttribute("open");
    if (button?.matches(".mantine-DateInput-day")) setTimeout(() => document.activeElement.blur()); // which makes it count
    if (print) (document.getElementById(print)?.contentWindow ?? window).print();
    const options = { format: image, filename: `glucoscope-${card?.id}`, scale: image === "png" ? 2 : 1 };
    if (image) window.Plotly.downloadImage(card.querySelector(".js-plotly-plot"), options);
  }

  describeBrowser();
  Object.assign(window, JSON.parse(document.body.dataset.globals), { dashMantineFunctions: { typedDate } });
  narrow.addEventListener("change", () => refresh(describeBrowser()));
  addEventListener("focus", () => setProps("came-back", { data: Date.now() }));
  document.addEventListener("click", onClick, { capture: true });
  document.addEventListener("input", ({ target }) => target.form?.classList.add("typed"));
  document.addEventListener("keyup", ({ key, target }) => key === "Enter" && target.matches(".ag-cell") && target.click());

  window.dash_clientside.page = {
    focusSoon,
    lookAgain,
    foldMenu: () => false,
    whenPainted: (turn) => waitWhile(() => document.querySelector(".plot:not(:has(.main-svg)), .dash-graph--pending")).then(() => turn),
  };
})();
