// What clicks, widgets and forms do. Each is marked in the markup by a data-* attribute.
(() => {
  const app = (window.glucoscope ??= {});

  const TOAST_MS = 8000;
  const KEEP_FILE_MS = 60_000;
  const LARGEST_FILE_BYTES = 1_000_000; // in a form; exports go by another route

  let isSliding = false;
  let toastTimer = null;

  function toast(message, colour = "") {
    const element = document.getElementById("toast");
    element.className = colour;
    element.textContent = message;
    element.showPopover();
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => element.hidePopover(), TOAST_MS);
  }

  function showProblem(source, message) {
    const place = source.closest("form")?.querySelector(".problem");
    if (!place) return toast(message, "red");
    place.textContent = message;
    place.scrollIntoView({ block: "nearest" });
  }

  function resetForm(form) {
    form.reset();
    form.querySelector(".problem").textContent = "";
  }

  function asBase64(file) {
    if (file.size > LARGEST_FILE_BYTES) throw new Error(`${file.name} is too large: the limit here is 1 MB.`);
    return new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
      reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
      reader.readAsDataURL(file);
    });
  }

  const asField = async ([name, value]) => [name, value instanceof File ? await asBase64(value) : value];

  // Gives whether it worked.
  async function act(source, call, formFields = []) {
    const { name, fields } = JSON.parse(call);
    source.setAttribute("aria-busy", true);
    try {
      const action = { name, fields: [...fields, ...(await Promise.all([...formFields].map(asField)))] };
      const { go, say } = await app.ask({ action, parameters: app.parameters() });
      app.changed();
      app.go(go);
      if (say) toast(say);
      return true;
    } catch (error) {
      showProblem(source, error.message);
      return false;
    } finally {
      source.removeAttribute("aria-busy");
    }
  }

  function cellsOf(card) {
    const tableRows = [...card.querySelectorAll("table")].flatMap((table, index) => [
      ...(index ? [[]] : []),
      ...[...table.rows].map((row) => [...row.cells].map((cell) => cell.textContent.trim())),
    ]);
    const grid = card.querySelector(".grid");
    if (!grid) return tableRows;
    const { columns, rows } = JSON.parse(grid.dataset.grid);
    const shownIn = (row, column) => String(row[column.context.shown] ?? "");
    const gridRows = rows.map((row) => columns.map((column) => shownIn(row, column)));
    return [...tableRows, columns.map((column) => column.headerName), ...gridRows];
  }

  function downloadTable(_, button) {
    const body = JSON.stringify(cellsOf(button.closest(".card")));
    return download("shown-table", button, { method: "POST", headers: { "Content-Type": "application/json" }, body });
  }

  async function download(name, button, options) {
    const address = `/download/${name}?${new URLSearchParams(app.parameters())}`;
    const response = await fetch(address, options).catch(() => null);
    if (!response?.ok) return showProblem(button, response ? await response.text() : app.GONE);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await response.blob());
    link.download = response.headers.get("Content-Disposition").split("filename=")[1];
    link.click();
    setTimeout(URL.revokeObjectURL, KEEP_FILE_MS, link.href);
  }

  const isBusy = (element) => element.getAttribute("aria-busy") === "true";

  const onClick = {
    go: (changes) => app.go(JSON.parse(changes)),
    to: (path) => app.go({ path }),
    action: (call, button) => isBusy(button) || act(button, call),
    download,
    table: downloadTable,
    save: (format, button) => app.savePlot(button.closest(".card"), format),
    shift: (steps) => app.shift(Number(steps)),
    close: (_, button) => button.closest("dialog").close(),
    print: () => print(),
    scheme: () => app.switchScheme(),
    copy: (text) => navigator.clipboard.writeText(text).then(() => toast("Copied.")),
  };

  function valueOf(widget) {
    const chips = widget.closest(".chips");
    if (chips) return [...chips.querySelectorAll(":checked")].map((chip) => chip.value).join() || chips.dataset.none;
    if (widget.type === "checkbox") return widget.checked ? "1" : "0";
    return widget.value;
  }

  document.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (event.target.matches("dialog")) return event.target.close(); // its backdrop
    for (const [name, follow] of Object.entries(onClick)) {
      const element = event.target.closest(`[data-${name}]`);
      if (!element) continue;
      event.preventDefault();
      return follow(element.dataset[name], element);
    }
  });

  // A whole drag is one step in the history.
  document.addEventListener("input", ({ target: slider }) => {
    if (!slider.matches("[data-control][type=range]")) return;
    app.go({ [slider.dataset.control]: slider.value }, { replace: isSliding });
    isSliding = true;
  });

  document.addEventListener("change", ({ target: widget }) => {
    isSliding = false;
    if (widget.dataset.control) return app.go({ [widget.dataset.control]: valueOf(widget) });
    const form = widget.closest("form[data-change]");
    if (form) act(widget, form.dataset.change, new FormData(form));
  });

  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (!form.dataset.submit) return;
    event.preventDefault();
    if (isBusy(form)) return;
    const worked = await act(form, form.dataset.submit, new FormData(form, event.submitter));
    if (worked) resetForm(form);
  });

  function followClosing({ target: dialog }) {
    const name = dialog.dataset?.openedBy;
    if (name && !dialog.open && app.parameters()[name]) app.go({ [name]: null });
  }
  document.addEventListener("close", followClosing, { capture: true }); // it does not bubble

  Object.assign(app, { toast, resetForm });
})();
