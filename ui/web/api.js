// Calls to the server. A refusal becomes an Error whose message is meant for the author.
async function answer(path, options) {
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("The studio is not answering; is it still running?");
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  throw new Error(body?.error ?? `The studio could not do that (HTTP ${response.status}).`);
}

const call = async (path, options) => (await answer(path, options)).json();

export function upload(path, file) {
  const body = new FormData();
  body.set("file", file);
  return call(path, { method: "POST", body });
}

export async function download(path, query) {
  const response = await answer(`${path}?${new URLSearchParams(query)}`);
  const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export const get = (path, query) => call(query ? `${path}?${new URLSearchParams(query)}` : path);

export function post(path, body = {}, options = {}) {
  const headers = { "Content-Type": "application/json" };
  return call(path, { method: "POST", headers, body: JSON.stringify(body), ...options });
}

// Calls `heard` with how things stand, or with null when the server is away. A browser allows
// six connections to one server, so a hidden tab gives its stream up.
export function follow(path, heard) {
  let stream;
  let retry;
  const close = () => {
    clearTimeout(retry);
    stream?.close();
  };
  const open = () => {
    close();
    if (document.hidden) return;
    stream = new EventSource(`/api/${path}`);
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
