import type { Pull } from "../../base/forge/forge.ts";
import type { Connection, Worker } from "./worker.ts";

export interface Round {
  /** Whether to read all of the forge, to find what was deleted. */
  sweeping: boolean;
}

/** Work that a feature owes in one step of each run. It must write nothing when nothing is due. */
export interface Duty {
  /** `review` comes once, after all the work and before anything is shown. */
  when: "take-in" | "settle" | "work" | "review";
  run(worker: Worker, round: Round): Promise<void>;
}

/** Makes some part of the forge match the record. Only the library's bot does this. */
export type ForgeDisplay = (worker: Worker, connection: Connection, round: Round) => Promise<void>;

/** May add a commit to an open pull request before it is checked. Returns the new head if it did. */
export type PullRequestDuty = (worker: Worker, connection: Connection, pull: Pull) => Promise<string | null>;

export async function doDuties(when: Duty["when"], worker: Worker, round: Round): Promise<void> {
  for (const duty of worker.library.state.features.all("duties"))
    if (duty.when === when) await duty.run(worker, round);
}
