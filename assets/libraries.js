// Loads each large library only when its turn has come.
(() => {
  const app = (window.glucoscope ??= {});

  const isGridScript = (script) => script.src.includes("/dash_ag_grid/");
  const dashScripts = () => [...document.getElementById("dash-scripts").content.querySelectorAll("script")];

  function once(start) {
    let started;
    return () => (started ??= start());
  }

  function load(src) {
    return new Promise((onload, onerror) => {
      document.head.append(Object.assign(document.createElement("script"), { src, async: false, onload, onerror }));
    });
  }

  const loadPlotly = once(() => load(document.getElementById("plotly").href));

  const loadDash = once(async () => {
    const scripts = dashScripts().filter((script) => !isGridScript(script));
    await Promise.all(scripts.filter((script) => script.src).map((script) => load(script.src)));
    for (const { text } of scripts.filter((script) => !script.src)) {
      document.head.append(Object.assign(document.createElement("script"), { text }));
    }
  });

  const loadGrid = once(async () => {
    await loadDash();
    await load(dashScripts().find(isGridScript).src);
  });

  Object.assign(app, { loadPlotly, loadDash, loadGrid });
})();
