const UNREACHABLE = "Carrel cannot be reached. See that `carrel web` is still running.";

/** Only ever given what the server has rendered and escaped. */
export function parse(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

function request(url, options) {
  return fetch(url, options).catch(() => Promise.reject(new Error(UNREACHABLE)));
}

async function problemIn(response) {
  const { body } = parse(await response.text());
  return new Error((body.querySelector(".problem") ?? body).textContent.trim());
}

export async function fetchPage(url, options) {
  const response = await request(url, options);
  if (!response.ok) throw await problemIn(response);
  return parse(await response.text());
}

/** Posts a form, and hands each server-sent event to its handler. It throws unless the work ran to its end. */
export async function postForEvents(url, body, handlers) {
  const response = await request(url, { method: "POST", body, headers: { accept: "text/event-stream" } });
  if (!response.ok) throw await problemIn(response);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let unread = ""; ; ) {
    const { value } = await reader.read().catch(() => ({}));
    if (value === undefined) throw new Error(UNREACHABLE);
    const events = (unread + value).split("\n\n");
    unread = events.pop();
    for (const event of events) {
      const [, name, data] = /^event: (.*)\ndata: (.*)$/s.exec(event);
      if (name === "done") return;
      if (name === "failed") throw new Error(JSON.parse(data));
      handlers[name](JSON.parse(data));
    }
  }
}

/** Puts the element of this id from another page in the place of ours. */
export function adopt(page, id) {
  const [ours, theirs] = [document.getElementById(id), page.getElementById(id)];
  if (!ours || !theirs || ours.isEqualNode(theirs)) return;
  ours.replaceWith(theirs);
}
