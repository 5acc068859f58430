import type { Worker } from "../../conversation/worker.ts";
import type { Library } from "../../library/library.ts";

/** Work that falls due with time. */
export interface Chore {
  name: string;
  /** What she types to do it now. */
  command: string;
  /** When it was last done and when it is next due, or null where this library or machine has no such chore. */
  schedule(library: Library): { last: string | null; due: string } | null;
  /** Records its own result, good or bad, and says in a sentence of plain text what came of it. */
  run(worker: Worker): Promise<{ ok: boolean; summary: string }>;
}
