// Requests to the server's callback, as promises. Each channel is a pair of Dash stores, and carries one at a time.
(() => {
  const app = (window.glucoscope ??= {});

  const GONE = "Glucoscope is not answering, so this page cannot be brought up to date. Is it still running?";
  const SIGNED_OUT = "This page is no longer signed in. Open the address that Glucoscope printed when it started.";

  const underWay = new Map(); // by request id
  const queue = [];
  let lastId = 0;

  function sendWhatFits() {
    const busy = [...underWay.values()].map((call) => call.channel);
    const free = app.outline.channels.filter((channel) => !busy.includes(channel));
    for (const channel of free.slice(0, queue.length)) {
      const call = queue.shift();
      underWay.set(++lastId, { ...call, channel });
      dash_clientside.set_props(`request-${channel}`, { data: { ...call.request, id: lastId } });
    }
  }

  function ask(request) {
    return new Promise((resolve, reject) => {
      queue.push({ request, resolve, reject });
      sendWhatFits();
    });
  }

  function settle(id, answer) {
    const call = underWay.get(id);
    underWay.delete(id);
    if (answer.error) call?.reject(new Error(answer.error));
    else call?.resolve(answer);
    sendWhatFits();
  }

  // Dash tells nobody when a callback cannot reach the server, so its requests are watched here.
  const plainFetch = window.fetch;
  window.fetch = async (resource, options) => {
    if (!String(resource).includes("_dash-update-component")) return plainFetch(resource, options);
    const fail = (error) => settle(JSON.parse(options.body).inputs[0].value.id, { error });
    try {
      const response = await plainFetch(resource, options);
      if (!response.ok) fail(response.status === 401 ? SIGNED_OUT : GONE);
      return response;
    } catch (error) {
      fail(GONE);
      throw error;
    }
  };

  Object.assign(app, { GONE, ask });
  window.dash_clientside ??= {};
  dash_clientside.glucoscope = { ...dash_clientside.glucoscope, receive: (answer) => void settle(answer.id, answer) };
})();
