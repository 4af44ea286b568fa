// Files dropped anywhere, or picked, go to the server one by one. The Data page then says what came of each.
(() => {
  const app = (window.glucoscope ??= {});

  const OWNER_KEY = "add-to";
  const ID_BYTES = 8;

  let batchesUnderWay = 0;

  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  const ownerField = () => document.getElementById("add-to");

  function newBatchId() {
    const bytes = crypto.getRandomValues(new Uint8Array(ID_BYTES));
    return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  // The name counts only while it is on screen, and for one drop, so that the next person's file cannot follow it.
  function takeOwner() {
    const field = ownerField();
    const name = field?.value ?? "";
    if (field) field.value = "";
    sessionStorage.removeItem(OWNER_KEY);
    return name;
  }

  function restoreOwner() {
    const field = ownerField();
    if (field && !field.value) field.value = sessionStorage.getItem(OWNER_KEY) ?? "";
  }

  async function post(path, options) {
    const response = await fetch(path, { method: "POST", ...options }).catch(() => null);
    if (!response) throw new Error(app.GONE);
    if (!response.ok) throw new Error(await response.text());
    return response;
  }

  async function send(files, to) {
    const batch = `/upload/${newBatchId()}`;
    const started = await post(`${batch}/start`, {
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ to, files: files.map((file) => [file.name, file.size]) }),
    });
    for (const place of await started.json()) {
      const headers = { "X-File-Name": encodeURIComponent(files[place].name) };
      // The server knows that this file was to come, and tells why it did not.
      await post(batch, { headers, body: files[place] }).catch(() => null);
    }
    const finished = await post(`${batch}/finish`);
    return finished.json();
  }

  // For what the server could not take note of. It stays until it is dismissed.
  function sayNotAdded(files, why) {
    const notice = Object.assign(document.createElement("div"), { className: "notice warning row ends", role: "alert" });
    const names = files.map((file) => file.name).join(", ");
    const text = Object.assign(document.createElement("p"), { textContent: `Not added: ${names}. ${why}` });
    const dismiss = Object.assign(document.createElement("button"), { className: "button", textContent: "Dismiss" });
    dismiss.addEventListener("click", () => notice.remove());
    notice.append(text, dismiss);
    document.getElementById("trouble").after(notice);
  }

  function countBatches(step) {
    batchesUnderWay += step;
    document.body.classList.toggle("uploading", batchesUnderWay > 0);
  }

  async function upload(files) {
    if (!files.length) return;
    const to = takeOwner();
    app.go({ path: "/data" });
    countBatches(+1);
    try {
      const changes = await send(files, to);
      if (location.pathname === "/data") app.go(changes);
      else app.toast("The Data page says what came of your files.");
    } catch (error) {
      sayNotAdded(files, error.message);
    }
    countBatches(-1);
    app.changed();
  }

  addEventListener("beforeunload", (event) => {
    if (batchesUnderWay) event.preventDefault();
  });
  document.addEventListener("animationstart", (event) => {
    if (event.target === ownerField()) restoreOwner();
  });
  document.addEventListener("input", (event) => {
    if (event.target === ownerField()) sessionStorage.setItem(OWNER_KEY, event.target.value);
  });
  document.addEventListener("click", (event) => {
    if (event.target.closest("[data-pick]")) document.getElementById("file-input").click();
  });
  document.addEventListener("change", (event) => {
    if (event.target.id !== "file-input") return;
    upload([...event.target.files]);
    event.target.value = "";
  });
  document.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  document.addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) document.body.classList.remove("dropping");
  });
  document.addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    upload([...event.dataTransfer.files]);
  });
})();
