// Calls to the server. A refusal becomes an Error whose message is meant for the author.
async function call(path, options) {
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("The studio is not answering; is it still running?");
  });
  const body = await response.json().catch(() => null);
  if (response.ok) return body;
  throw new Error(body?.error ?? `The studio could not do that (HTTP ${response.status}).`);
}

export const get = (path, query) => call(query ? `${path}?${new URLSearchParams(query)}` : path);

export function post(path, body = {}, options = {}) {
  const headers = { "Content-Type": "application/json" };
  return call(path, { method: "POST", headers, body: JSON.stringify(body), ...options });
}

// Calls `heard` with how things stand, or with null when the server is away. A browser allows
// six connections to one server, so a hidden tab gives its stream up.
export function follow(query, heard) {
  let stream;
  let retry;
  const close = () => {
    clearTimeout(retry);
    stream?.close();
  };
  const open = () => {
    close();
    if (document.hidden) return;
    stream = new EventSource(`/api/events?${new URLSearchParams(query)}`);
    stream.onmessage = (event) => heard(JSON.parse(event.data));
    stream.onerror = () => {
      close();
      heard(null);
      retry = setTimeout(open, 1000);
    };
  };
  open();
  document.addEventListener("visibilitychange", open);
  return () => {
    close();
    document.removeEventListener("visibilitychange", open);
  };
}
