// A running forecast job moves its bar here, and troubles the server only when there is something new to draw.
(() => {
  const QUIET_MS = 1500;
  let done = 0;
  let toldAt = 0;
  let cancelling = false;

  function tell() {
    toldAt = Date.now();
    dash_clientside.set_props("job-news", { data: toldAt });
  }

  Object.assign(dash_clientside.glucoscope, {
    followProgress(progress) {
      if (!progress) return;
      // A job that was still starting when Cancel was pressed did not hear it.
      if (cancelling) dash_clientside.set_props("job-cancel", { data: Date.now() });
      const bar = document.querySelector("#job progress");
      if (bar) {
        bar.value = progress.percent;
        bar.nextElementSibling.textContent = `${progress.text}…`;
      }
      if (progress.done !== done && Date.now() - toldAt > QUIET_MS) {
        done = progress.done;
        tell();
      }
    },
    followCancel() {
      cancelling = true;
    },
    followJob(running) {
      done = 0;
      cancelling &&= running;
      // Dash clears the running flag just before it stores the outcome.
      setTimeout(tell, 30);
    },
  });
})();
