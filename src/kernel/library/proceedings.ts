import type { Turn } from "../record/rows.ts";
import type { LibraryView } from "./view.ts";

/** In the folder of proceedings that have `minutes`. */
export const MINUTES_FILE = "full-minutes.md";

/** The work of several models on one command, as a surface needs it to show who said what. */
export interface Proceedings {
  number: number;
  /** Nothing is shown of it, unless someone goes to look. */
  silent: boolean;
  /** False once words that it rests on are withdrawn. */
  stands: boolean;
  /** It goes no further unless she asks. */
  suspended: boolean;
  /** The sentences of its notices that name the commands to stop it or go on. */
  advice: string[];
  result: string | null;
  /** The turn that holds the full minutes, for as long as they may be shown. */
  minutes: string | null;
  /** On the record, once it is written up. */
  folder: string | null;
  steps: {
    seat?: { name: string; binding: string } | undefined;
    manifest?: string | undefined;
    speech?: string | undefined;
    absent?: { message: string } | undefined;
  }[];
}

/** Those that a turn began, was said in, or is the result of. */
export function proceedingsOf(view: LibraryView, turn: Turn): Proceedings | null {
  const found = view.state.features.all("proceedings").map((find) => find(view, turn));
  return found.find(Boolean) ?? null;
}
