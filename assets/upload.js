// Files dropped anywhere, or picked, go to the server one by one. The Data page then reads them.
(() => {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");

  async function refusal(batch, file) {
    const headers = { "X-File-Name": encodeURIComponent(file.name) };
    try {
      const response = await fetch(`/upload/${batch}`, { method: "POST", headers, body: file });
      return response.ok ? "" : await response.text();
    } catch {
      return "It could not be sent. If it is a folder, zip it or choose the files inside.";
    }
  }

  async function upload(files) {
    if (!files.length) return;
    const batch = [...crypto.getRandomValues(new Uint8Array(8))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
    const refused = [];
    dash_clientside.glucoscope.go({ path: "/data" });
    document.body.classList.add("uploading");
    for (const file of files) {
      const why = await refusal(batch, file);
      if (why) refused.push([file.name, why]);
    }
    document.body.classList.remove("uploading");
    dash_clientside.set_props("upload", { data: { batch, refused, zone: Intl.DateTimeFormat().resolvedOptions().timeZone } });
  }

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
