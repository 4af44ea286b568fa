// Calls the server's callback.
(() => {
  const app = (window.glucoscope ??= {});

  const GONE = "Glucoscope is not answering, so this page cannot be brought up to date. Is it still running?";
  const SIGNED_OUT = "This page is no longer signed in. Open the address that Glucoscope printed when it started.";
  const UNAUTHORIZED = 401;

  function gone() {
    throw new Error(GONE);
  }

  async function ask(request) {
    const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(request) };
    const response = await fetch("/draw", options).catch(gone);
    if (response.ok) return response.json().catch(gone);
    if (response.status === UNAUTHORIZED) throw new Error(SIGNED_OUT);
    // Our own refusals are plain text. Anything else comes from a proxy that found no server.
    const isOurs = response.headers.get("Content-Type")?.startsWith("text/plain");
    throw new Error(isOurs ? await response.text() : GONE);
  }

  Object.assign(app, { GONE, ask });
})();
