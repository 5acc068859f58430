import { code, plain } from "../../base/core/markdown-text.ts";

export interface ChoreReport {
  name: string;
  /** `due` is a dry run's, a reread's or an upgrade's. `claimed`: another runner is doing it. `failed`: it broke off, or found something wrong. */
  outcome: "done" | "failed" | "due" | "not-due" | "claimed";
  summary: string | null;
  last: string | null;
  due: string | null;
  /** Lines for her shell that put files back. */
  restore?: string[];
}

export function choreLine({ name, outcome, summary, due, restore = [] }: ChoreReport): string {
  const words = {
    done: "",
    failed: "Needs your attention. ",
    due: due ? `Due since ${due.slice(0, 10)}.` : "",
    "not-due": due ? `Not due until ${due.slice(0, 10)}.` : "",
    claimed: "Another run is doing this now.",
  };
  const lines = restore.map((line) => `\n  To restore, run: ${code(line)}`).join("");
  return `- **${name}**: ${words[outcome]}${plain(summary ?? "")}${lines}`;
}
