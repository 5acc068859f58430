import { z } from "zod";

/** All that Carrel takes from an event, but for who unticked a box. What was said, and who may say it, it reads from the forge itself. */
export interface Hint {
  /** Something was removed, which only a sweep finds. */
  sweep: boolean;
  /** `main` moved. The forge may need a moment before it can say who moved it. */
  landing: boolean;
}

const Payload = z.object({
  action: z.string().optional(),
  ref: z.string().optional(),
  sender: z.object({ type: z.string().optional() }).nullish(),
  pull_request: z.object({ merged: z.boolean().nullish(), head: z.object({ ref: z.string() }) }).nullish(),
});

const THREAD_CHANGES = [
  "opened",
  "edited",
  "closed",
  "reopened",
  "labeled",
  "unlabeled",
  "label_updated",
  "label_cleared",
];
const REMOVALS = ["deleted", "transferred"];
const PULL_CHANGES = ["opened", "edited", "closed", "reopened", "synchronize", "synchronized"];

/** Null when an event can have left nothing to do. */
export function hintOf(event: string, payload: unknown): Hint | null {
  const { action = "", ref, sender, pull_request: pull } = Payload.safeParse(payload).data ?? {};
  const byBot = sender?.type === "Bot";
  const sweep = REMOVALS.includes(action);
  switch (event) {
    case "issues":
      return !byBot && (sweep || THREAD_CHANGES.includes(action)) ? { sweep, landing: false } : null;
    case "issue_comment":
      return byBot ? null : { sweep, landing: false };
    // GitHub's two names for a review, then Gitea's three.
    case "pull_request_review":
    case "pull_request_review_comment":
    case "pull_request_approved":
    case "pull_request_rejected":
    case "pull_request_comment":
      return byBot ? null : { sweep, landing: false };
    // The Action hears of a review from a workflow that holds no keys.
    case "workflow_run":
      return { sweep: false, landing: false };
    case "pull_request":
    case "pull_request_target": {
      // Another bot's pull request still needs its checks, and any bot's merge must raise the alarm.
      const echo = byBot && action !== "closed" && pull?.head.ref.startsWith("proposal/") === true;
      return !echo && PULL_CHANGES.includes(action) ? { sweep: false, landing: pull?.merged === true } : null;
    }
    case "push":
      return ref === "refs/heads/main" ? { sweep: false, landing: true } : null;
    case "check_run":
    case "check_suite":
      return action === "rerequested" ? { sweep: false, landing: false } : null;
    case "schedule":
    case "workflow_dispatch":
      return { sweep: true, landing: false };
    default:
      return null;
  }
}
