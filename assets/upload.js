// Files dropped anywhere, or picked, are streamed one by one: dcc.Upload would hold them whole, and in base64.
(() => {
  let batchesUnderWay = 0;
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  const markDropping = (isOn) => document.body.classList.toggle("dropping", isOn);

  async function post(path, options) {
    const response = await fetch(path, { method: "POST", ...options }).catch(() => null);
    if (!response?.ok) throw new Error(await response?.text());
    return response;
  }

  async function send(files, to) {
    const batch = `/upload/${crypto.getRandomValues(new BigUint64Array(1))[0].toString(16).padStart(16, "0")}`;
    const body = JSON.stringify({ to, files: files.map((file) => [file.name, file.size]) });
    const started = await post(`${batch}/start`, { headers: { "Content-Type": "application/json" }, body });
    for (const place of await started.json()) {
      const headers = { "X-File-Name": encodeURIComponent(files[place].name) };
      await post(batch, { headers, body: files[place] }).catch(() => null); // the server says why it did not arrive
    }
    return { changes: await (await post(`${batch}/finish`)).json() };
  }

  async function upload(files) {
    document.getElementById("files").value = ""; // or choosing the same file again would be no change
    if (!files.length) return;
    // The name counts only while it is on screen, and for one drop, so that the next person's file cannot follow it.
    const to = document.getElementById("add-to")?.value ?? "";
    if (to) window.dash_clientside.set_props("add-to", { value: "" });
    window.dash_clientside.address.go({ path: "/data" });
    document.body.classList.toggle("uploading", ++batchesUnderWay > 0);
    const outcome = await send(files, to).catch((error) => ({ names: files.map((file) => file.name), text: error.message }));
    document.body.classList.toggle("uploading", --batchesUnderWay > 0);
    window.dash_clientside.set_props("uploaded", { data: { ...outcome, at: Date.now() } });
  }

  addEventListener("beforeunload", (event) => batchesUnderWay && event.preventDefault());
  document.addEventListener("click", ({ target }) => target.closest("[data-pick]") && document.getElementById("files").click());
  document.addEventListener("change", ({ target }) => target.id === "files" && upload([...target.files]));
  document.addEventListener("dragleave", (event) => event.relatedTarget || markDropping(false));
  for (const type of ["dragover", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!hasFiles(event) || event.target.closest(".sheet-upload")) return markDropping(false);
      event.preventDefault();
      markDropping(type === "dragover");
      if (type === "drop") upload([...event.dataTransfer.files]);
    });
  }
})();
