import { setTimeout as sleep } from "node:timers/promises";
import { html } from "hono/html";
import type { Library } from "../../../kernel/library/library.ts";
import { badges } from "../layout.ts";
import type { Send } from "../requests.ts";
import { onEachReply, runOn } from "./runs.ts";
import { pageOfTurns } from "./turns.ts";
import { soFar, turnsAtWork } from "./under-way.ts";

const REDRAW_MS = 120;
/** How often to ask the library's home about work that another program is doing. */
const REFRESH_MS = 3000;

export interface Following {
  conversation: string;
  /** The number of the first turn that the page has. */
  from: number | undefined;
  send: Send;
  /** Aborted when the page has gone. */
  gone: AbortSignal;
  /** Whether there is more to wait for than the record shows. */
  awaits(): boolean;
}

/**
 * Keeps a page up to date until nothing in its conversation is being worked on. The turns are drawn from the record
 * whenever that grows. Only a reply that is still being written comes from elsewhere.
 */
export async function follow(
  library: Library,
  { conversation, from, send, gone, awaits }: Following,
): Promise<void> {
  const sent = new Map<string, string>();
  const isNews = (about: string, words: string): boolean =>
    sent.get(about) !== words && sent.set(about, words).size > 0;
  const draw = (): void => {
    const atWork = turnsAtWork(library, conversation);
    const standing = [library.state.head.get().commit, ...atWork.map(({ id }) => id)].join();
    if (sent.get("turns") !== standing) {
      sent.clear();
      sent.set("turns", standing);
      send("turns", html`${pageOfTurns(library, conversation, Infinity, from)}${badges(library)}`);
    }
    for (const turn of atWork.filter(({ withdrawn }) => !withdrawn)) {
      const run = runOn(turn);
      const [text, progress] = [run?.texts.get(turn.id) ?? "", run?.progress ?? ""];
      if (turn.owed === "response" && isNews(`draft ${turn.id}`, text))
        send("draft", html`<div data-turn="${turn.id}">${soFar(text)}</div>`);
      if (isNews(`progress ${turn.id}`, progress))
        send("doing", html`<div data-turn="${turn.id}">${progress && `${progress}…`}</div>`);
    }
  };
  const forget = onEachReply(() => {
    try {
      draw();
    } catch {
      // The reply must not be lost to a page. The next round draws again, and reports the fault.
      sent.clear();
    }
  });
  try {
    for (let refreshed = performance.now(); !gone.aborted; await sleep(REDRAW_MS)) {
      const atWork = turnsAtWork(library, conversation);
      draw();
      if (atWork.length === 0 && !awaits()) return;
      if (atWork.every(runOn) || performance.now() - refreshed < REFRESH_MS) continue;
      await library.refresh();
      refreshed = performance.now();
    }
  } finally {
    forget();
  }
}
