import { timestamp } from "../../base/core/machine.ts";
import type { Comment, Display, Forge } from "../../base/forge/forge.ts";
import type { Library } from "../library/library.ts";

/** A forge may list a post a little after the time that it bears, so every reading goes back this far. */
const OVERLAP_MS = 2 * 60_000;

export function justBefore(time: string | null): string | null {
  return time && timestamp(new Date(Date.parse(time) - OVERLAP_MS));
}

/** Carrel's own comments, as this run has seen them. It looks before it posts, so that nothing is said twice. */
export class OwnComments {
  private readonly forge: Forge;
  private readonly comments = new Map<string, Comment>();
  /** Markers that nobody can have posted, because this run has only just recorded what they stand for. */
  private readonly unposted = new Set<string>();

  constructor(forge: Forge) {
    this.forge = forge;
  }

  note(comments: Comment[]): void {
    for (const comment of comments.filter(({ marker }) => marker !== null)) {
      const key = `${comment.thread} ${comment.marker}`;
      if (comment.id <= (this.comments.get(key)?.id ?? comment.id)) this.comments.set(key, comment);
    }
  }

  knowUnposted(marker: string): void {
    this.unposted.add(marker);
  }

  find(thread: number, marker: string): Comment | null {
    return this.comments.get(`${thread} ${marker}`) ?? null;
  }

  /** Reads the forge again, back to a time, unless the answer is known. */
  async lookFor(thread: number, marker: string, since: string | null): Promise<Comment | null> {
    if (!this.find(thread, marker) && !this.unposted.has(marker))
      this.note(await this.forge.commentsSince(justBefore(since)));
    return this.find(thread, marker);
  }

  /** Makes a comment show this, writing only when it differs. Without `existing`, it posts one. */
  async put(thread: number, display: Display, existing: Comment | null): Promise<void> {
    if (existing && this.forge.shows(existing.body, display)) return;
    this.unposted.delete(display.marker);
    const comment = await (existing
      ? this.forge.editComment(existing.id, display)
      : this.forge.createComment(thread, display));
    this.comments.delete(`${thread} ${display.marker}`);
    if (comment) this.note([comment]);
  }
}

export function turnMarker(turn: string): string {
  return `turn:${turn}`;
}

export function turnShownBy({ marker }: Comment): string | null {
  return /^turn:(t\d+)$/.exec(marker ?? "")?.[1] ?? null;
}

/** Longer than the gap between two daily runs. It bounds what a worker with no cache looks at again. */
const RECENT_MS = 3 * 24 * 3_600_000;

/** The run that began something may have been stopped, so each machine checks all that is recent once more. */
export function isRecent({ machine }: Library, time: string | undefined): boolean {
  return time !== undefined && machine.now().getTime() - Date.parse(time) < RECENT_MS;
}
