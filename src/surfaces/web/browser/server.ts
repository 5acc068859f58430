const UNREACHABLE =
  "Carrel cannot be reached. If it was closed, start it again and open the new link that it gives. Then try again here.";

/** What the server would not do, and the field of the form that was at fault. */
export class Refusal extends Error {
  readonly field: string | undefined;

  constructor(message: string, field?: string) {
    super(message);
    this.field = field;
  }
}

/** This browser is not let in, as after a restart. It will be, once she has opened the new link in any tab. */
export class TurnedAway extends Refusal {}

export function wordsOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Only ever given what the server has rendered and escaped. */
export function parse(html: string): Document {
  return new DOMParser().parseFromString(html, "text/html");
}

export async function request(url: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(url, options).catch(() => Promise.reject(new Error(UNREACHABLE)));
  if (response.ok) return response;
  const { body } = parse(await response.text());
  const problem = body.querySelector<HTMLElement>(".problem[role=alert]") ?? body;
  if (response.status === 401) throw new TurnedAway(problem.textContent.trim());
  throw new Refusal(problem.textContent.trim(), problem.dataset.field);
}

export async function fetchPage(url: string, options?: RequestInit): Promise<Document> {
  return parse(await (await request(url, options)).text());
}

export type Handlers = Record<string, (data: string) => void>;

/** Hands each server-sent event to its handler. It throws unless the work ran to its end. */
export async function followEvents(url: string, handlers: Handlers, options?: RequestInit): Promise<void> {
  const { body } = await request(url, { ...options, headers: { accept: "text/event-stream" } });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let unread = ""; ; ) {
    const read = await reader?.read().catch(() => undefined);
    if (read?.value === undefined) throw new Error(UNREACHABLE);
    const events = (unread + read.value).split("\n\n");
    unread = events.pop() ?? "";
    for (const event of events) {
      const [, name = "", data = '""'] = /^event: (.*?)\ndata: (.*)$/s.exec(event) ?? [];
      if (name === "done") return;
      if (name === "failed") throw new Refusal(JSON.parse(data));
      if (name === "refused") throw new Refusal(...(JSON.parse(JSON.parse(data)) as [string, string]));
      handlers[name]?.(JSON.parse(data));
    }
  }
}

export function postForEvents(url: string, body: BodyInit, handlers: Handlers): Promise<void> {
  return followEvents(url, handlers, { method: "POST", body });
}
