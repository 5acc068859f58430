import { z } from "zod";
import type { Permission } from "./forge.ts";
import { type ApiPull, ApiUser, Time } from "./responses.ts";
import type { Call, Query } from "./transport.ts";

export const Activity = z.object({
  before: z.string(),
  after: z.string(),
  activity_type: z.string(),
  actor: ApiUser.nullable(),
});
export type Activity = z.infer<typeof Activity>;

export const IssueEvent = z.object({ event: z.string(), actor: ApiUser.nullable(), created_at: Time });

/** The few calls in which forges differ. Everything else is asked in the same words of each. */
export interface Dialect {
  /** Asks for the largest page. */
  fullPage: Query;
  /** Whether reviews and line comments have ids of their own, which an ordinary comment may share. */
  reviewsApart: boolean;
  /** Orders pull requests so that a new one comes last. */
  oldestFirst: Query;
  /** All of a listing's items that were updated at or after `since`. */
  updatedSince<T extends { id: number; updated_at: string }>(
    call: Call<T[]>,
    since: string | null,
  ): Promise<T[]>;
  /** What was done to a thread, oldest first. */
  events(thread: number): Promise<z.infer<typeof IssueEvent>[]>;
  /** Pull requests that include all from this branch into `main`. */
  pullsFrom(branch: string): Promise<ApiPull[]>;
  /** Pull requests that the forge connects with a commit. */
  pullsWith(commit: string): Promise<ApiPull[]>;
  /** Movements of a branch, newest first, at least as far back as the one that ended at `until`. */
  activity(until: string, branch: string): Promise<Activity[]>;
  /** Labels by name, as a new issue takes them. */
  labels(names: string[]): Promise<(string | number)[]>;
  permission(login: string): Promise<Permission>;
  isCollaborator(login: string): Promise<boolean>;
  hasSecondAdministrator(): Promise<boolean>;
}

/** A deletion and the closing that it causes are logged apart: on a busy server, by seconds. */
export const SAME_ACT_MS = 3000;
