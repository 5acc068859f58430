import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { sha256 } from "../core/hash.ts";
import type { Wording } from "./forge.ts";
import { ApiUser } from "./responses.ts";

const WORDINGS_KEPT = 10_000;
/** Gitea queues its webhooks, so a post can be listed before its own arrives: long before, on a busy machine. */
export const WEBHOOK_PATIENCE_MS = 20_000;
/** A line comment has a webhook only if it is edited, so this wait is usually spent in full. */
const LINE_PATIENCE_MS = 4000;
const GLANCE_MS = 100;

const Change = z.object({ from: z.string() }).nullish();
const Delivery = z.object({
  action: z.enum(["opened", "created", "edited"]),
  sender: ApiUser,
  issue: z.object({ number: z.number(), title: z.string(), body: z.string() }),
  comment: z.object({ id: z.number(), body: z.string() }).nullish(),
  changes: z.object({ title: Change, body: Change }).nullish(),
});

export interface Witnessed {
  sender: ApiUser;
  edited: boolean;
}

function keyOf(isThread: boolean, id: number, text: string): string {
  return `${isThread ? "thread" : "comment"} ${id} ${sha256(text)}`;
}

/** Who wrote which words in one repository, by Gitea's signed webhooks. Its API never says who edited a post. */
export class Witness {
  readonly #since: number;
  readonly #wordings = new Map<string, Witnessed>();

  constructor(now: Date) {
    // Gitea's times are whole seconds.
    this.#since = Math.floor(now.getTime() / 1000) * 1000;
  }

  /** Takes any delivery whose signature has been checked. */
  note(payload: unknown): void {
    const delivery = Delivery.safeParse(payload).data;
    if (!delivery) return;
    const { action, sender, issue, comment, changes } = delivery;
    const wording = (body: string, title: string): string => (comment || body.trim() ? body : title);
    const { body } = comment ?? issue;
    const text = wording(body, issue.title);
    const edited = action === "edited";
    // Whoever only renames an issue, or adds an attachment, has not written its words.
    if (edited && text === wording(changes?.body?.from ?? body, changes?.title?.from ?? issue.title)) return;
    this.#wordings.set(keyOf(!comment, comment?.id ?? issue.number, text), { sender, edited });
    const [oldest] = this.#wordings.keys();
    if (oldest && this.#wordings.size > WORDINGS_KEPT) this.#wordings.delete(oldest);
  }

  of({ part, id, body }: Wording): Witnessed | null {
    return this.#wordings.get(keyOf(part === "thread", id, body)) ?? null;
  }

  wasListening({ createdAt }: Wording): boolean {
    return Date.parse(createdAt) >= this.#since;
  }

  /** Gives the webhooks of these posts time to arrive. */
  async waitFor(posts: Wording[], pause: (ms: number) => Promise<void> = sleep): Promise<void> {
    const isAwaited = (post: Wording, waited: number): boolean =>
      waited < (post.part === "line" ? LINE_PATIENCE_MS : WEBHOOK_PATIENCE_MS) &&
      this.wasListening(post) &&
      !this.of(post);
    for (let waited = 0; posts.some((post) => isAwaited(post, waited)); waited += GLANCE_MS)
      await pause(GLANCE_MS);
  }
}
