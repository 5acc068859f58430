import { sha256 } from "../../../base/core/hash.ts";
import { paragraphs } from "../../../base/core/words.ts";
import { pullUrl } from "../../../base/forge/address.ts";
import type { Check, Display, Forge, Pull } from "../../../base/forge/forge.ts";
import { lostEvidence } from "../../disclosure/retracted.ts";
import { turnText } from "../../disclosure/withdrawn.ts";
import type { Library } from "../../library/library.ts";
import type { ChangedHead } from "../changed-head.ts";
import { objectionsTo } from "../changed-head-text.ts";
import { edgesOf, proposalOn } from "../contents.ts";
import { listed } from "../display/holdings-text.ts";
import { approversOf } from "../two-person.ts";
import { type CheckResult, REQUIRED_CHECKS, runChecks } from "./checks.ts";

const REMARKS_SHOWN = 50;

export interface Reporting {
  library: Library;
  forge: Forge;
  /** Heads that this run made, which cannot have checks yet. */
  newHeads: ReadonlySet<string>;
  /** What people have changed on a proposal's branch. */
  changeOn(proposal: number): Promise<ChangedHead | null>;
  /** Keeps one comment on a thread; `create` is false when it is only to be brought up to date. */
  note(thread: number, display: Display, create: boolean): Promise<void>;
}

/** Puts the four checks on a pull request's head, unless this machine has done so and nothing has changed since. */
export async function reportChecks(
  { library, forge, newHeads, note, changeOn }: Reporting,
  pull: Pull,
): Promise<void> {
  const { state, home, memo } = library;
  const proposal = proposalOn(pull.branch);
  // A forge can be slow to notice a push, so for Carrel's own branches the home is asked instead.
  const head = (proposal && pull.branch && home.tip(pull.branch)) || pull.head;
  const explained =
    pull.body.replace(/<!--[\s\S]*?-->/g, "").trim() !== "" || hasReasonComment(library, pull);
  const edges = edgesOf(library, state.waitingIn(proposal ?? 0));
  const opinions = edges.map((edge) => [edge.verifier, edge.auditor, lostEvidence(library, edge)]);
  const objections = objectionsTo(proposal ? await changeOn(proposal) : null);
  const stamp = `${head} ${sha256(JSON.stringify([library.main.commit, explained, opinions, approversOf(library, head), objections]))}`;
  const checked = memo.get(`checked ${pull.number}`)?.value;
  if (checked === stamp) return;

  const readable = await home.fetchCommit(head, `refs/pull/${pull.number}/head`);
  const results = readable ? await runChecks(library, head, explained, { forge, objections }) : unreadable();
  const url = pullUrl(forge.address, pull.number);
  const checks = results.map(
    ({ remarks, ...result }): Check => ({ ...result, details: listed(remarks, REMARKS_SHOWN), url }),
  );
  await forge.ensureChecks(head, checks, { fresh: newHeads.has(head) });

  // A commit status has room for one line, so what must be mended is also said in a comment.
  const failed = results.filter(({ passed }) => !passed);
  const text = paragraphs(
    ...failed.map(({ name, remarks }) => `**The ${name} check fails.**\n\n${listed(remarks, REMARKS_SHOWN)}`),
  );
  // Another worker may have posted such a comment, on a head that this machine has neither made nor seen.
  const unfamiliar = !newHeads.has(head) && !checked?.startsWith(head);
  if (failed.length > 0 || !proposal || unfamiliar || memo.get(`failed ${pull.number}`)) {
    const display = { marker: `checks:${pull.number}`, text: text || "The required checks now pass." };
    await note(pull.number, display, failed.length > 0);
  }
  if (failed.length > 0) memo.put(`failed ${pull.number}`, { value: head });
  else memo.delete(`failed ${pull.number}`);
  if (readable) memo.put(`checked ${pull.number}`, { value: stamp });
}

function hasReasonComment({ state }: Library, pull: Pull): boolean {
  const turns = state.turns.where("conversation", state.conversationIn(pull.number)?.id ?? "");
  return turns.some(
    (turn) =>
      turn.kind === "command" &&
      !turn.editable &&
      state.stands(turn) &&
      /^\s*\/reason\s+\S/im.test(turnText(state, turn)),
  );
}

/** A required check that cannot run fails. An advisory one says so, and blocks nothing. */
function unreadable(): CheckResult[] {
  const remarks = [
    "The head of this pull request could not be fetched. Any new comment makes Carrel try again.",
  ];
  return [...REQUIRED_CHECKS, "verifier", "auditor"].map((name) => ({
    name,
    passed: !REQUIRED_CHECKS.includes(name),
    summary: "not checked",
    remarks,
  }));
}
