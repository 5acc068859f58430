import { CarrelError } from "../../../base/core/errors.ts";
import type { TurnListener } from "../../../features/conversation/say.ts";
import type { Session } from "../../../kernel/operations/session.ts";
import { STOP_ASKED } from "../../../kernel/reconciler/worker.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { type Workbench, writing } from "../requests.ts";
import { forgetUnrecorded, keepUnrecorded } from "./unrecorded.ts";

/** How often a reply that is being written is copied to disk. */
const KEEP_MS = 500;

/** Work that this process is doing for a conversation, and what the record does not have of it yet. */
export interface Run {
  /** The reply so far, by the turn that it answers. */
  texts: Map<string, string>;
  progress: string;
  stop(): void;
  /** Resolves when all that it wrote and spent is on the record. */
  ended(): Promise<unknown>;
}

export type Work = (session: Session, onReply: () => void, listener: TurnListener) => Promise<unknown>;

/** By the worker that a turn's claim names. */
const runs = new Map<string, Run>();
const followers = new Set<() => void>();

export function runOn({ claim }: Turn): Run | undefined {
  return runs.get(claim?.worker ?? "");
}

export function allRunsEnded(): Promise<unknown> {
  return Promise.all([...runs.values()].map((run) => run.ended()));
}

/** Tells `follower` of each reply as it is recorded, until the returned function is called. */
export function onEachReply(follower: () => void): () => void {
  followers.add(follower);
  return () => void followers.delete(follower);
}

/** Does some work where any page can follow it or stop it. It goes on when the page that asked for it is closed. */
export function runWork(
  bench: Workbench,
  work: Work,
  onRecorded: (conversation: string) => void,
): Promise<unknown> {
  const stopping = new AbortController();
  let worker = "";
  const run: Run = {
    texts: new Map(),
    progress: "",
    stop: () => stopping.abort(STOP_ASKED),
    ended: () => ended.catch(() => undefined),
  };
  const listener: TurnListener = {
    signal: stopping.signal,
    onWorker(id) {
      worker = id;
      runs.set(id, run);
    },
    onText(text, turn) {
      run.texts.set(turn, text);
      run.progress = "";
    },
    onRecorded: ({ conversation }) => onRecorded(conversation),
  };
  const onReply = (): void => {
    for (const follower of followers) follower();
  };
  const ended: Promise<unknown> = writing(
    bench,
    async (session) => {
      const { library } = session;
      const kept = new Map<string, string>();
      const keep = (): void => {
        for (const [turn, text] of run.texts) {
          if (kept.get(turn) !== text) keepUnrecorded(library, turn, { worker, text });
          kept.set(turn, text);
        }
      };
      const keeping = setInterval(keep, KEEP_MS);
      try {
        return await work(session, onReply, listener);
      } catch (error) {
        // Work that she stopped has not gone wrong.
        if (isStop(error)) return null;
        throw error;
      } finally {
        clearInterval(keeping);
        for (const turn of run.texts.keys()) forgetUnrecorded(library, turn);
      }
    },
    (words) => {
      run.progress = words;
    },
  ).finally(() => runs.delete(worker));
  return ended;
}

function isStop(error: unknown): boolean {
  return error instanceof CarrelError && error.code === "interrupted";
}
