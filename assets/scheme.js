// Light or dark, set before the first paint. The key and the attribute are Mantine's, so the toolbar follows.
(() => {
  const app = (window.glucoscope ??= {});

  const KEY = "mantine-color-scheme-value";
  const root = document.documentElement.dataset;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const chosen = localStorage.getItem(KEY);

  if (chosen === "light" || chosen === "dark") root.mantineColorScheme = chosen;
  else root.mantineColorScheme = prefersDark ? "dark" : "light";

  app.switchScheme = () => {
    root.mantineColorScheme = root.mantineColorScheme === "dark" ? "light" : "dark";
    localStorage.setItem(KEY, root.mantineColorScheme);
  };
})();
