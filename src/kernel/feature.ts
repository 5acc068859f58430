import type { Part } from "./agents/calling/cast.ts";
import type { Piece } from "./agents/calling/context.ts";
import type { CallGuard } from "./agents/calling/failure.ts";
import type { Administrator } from "./library/administrator.ts";
import type { FindingKind } from "./library/finding-kind.ts";
import type { RuleConflicts, RuleFileKind } from "./library/governance/files.ts";
import type { Individual, Rules } from "./library/governance/rules.ts";
import type { Library } from "./library/library.ts";
import type { Proceedings } from "./library/proceedings.ts";
import type { LibraryView } from "./library/view.ts";
import type { ToolMaker } from "./operations/derived.ts";
import type { Operation } from "./operations/operation.ts";
import type { SlashCommand } from "./operations/slash-command.ts";
import type { GovernanceRule } from "./proposals/checks/submission.ts";
import type { ItemKind } from "./proposals/item-kind.ts";
import type { Chore, Duty, ForgeDisplay, PullRequestDuty } from "./reconciler/duties.ts";
import type { Warning } from "./reconciler/warnings.ts";
import type { Stage } from "./reconciler/work.ts";
import type { Drafting } from "./record/drafting.ts";
import type { AnyRecordPart } from "./record/folds/fold.ts";
import type { ProposedEdge, Turn } from "./record/rows.ts";

/** All that a feature can add to Carrel. The kernel asks for each part when it needs it, in the order of `src/features.ts`. */
export interface Feature {
  /** Finds the text of a draft by its name, or throws. */
  drafts?: ((view: LibraryView, name: string) => { name: string; text: string })[];
  /** Its events, with their folds and tables. */
  record?: AnyRecordPart[];
  operations?: (Operation | SlashCommand)[];
  tools?: ToolMaker[];
  proposalKinds?: ItemKind[];
  findingKinds?: FindingKind[];
  chores?: Chore[];
  displays?: ForgeDisplay[];

  // What it owes in a run of the reconciler.
  stages?: Stage[];
  duties?: Duty[];
  onPullRequest?: PullRequestDuty[];
  warnings?: Warning[];
  /** Said after each command that writes. */
  reminders?: ((library: Library) => string[])[];

  // Its files on `main`.
  ruleFiles?: RuleFileKind[];
  ruleConflicts?: RuleConflicts[];
  checks?: GovernanceRule[];

  // Its part in a model's call.
  callGuards?: CallGuard[];
  individuals?: ((rules: Rules, role: string) => Individual)[];
  /** What a role reads before the conversation. */
  briefings?: ((view: LibraryView, part: Part) => Piece[])[];

  // Its part in what others show and do.
  underReply?: ((view: LibraryView, reply: Turn) => string[])[];
  /** Shown in a proposal to replace this edge. */
  underSupersession?: ((view: LibraryView, old: ProposedEdge) => string)[];
  proceedings?: ((view: LibraryView, turn: Turn) => Proceedings | null)[];
  /** Withholds what it made from these turns, in the same entry, and says what it did. */
  withholds?: ((
    draft: Drafting,
    library: Library,
    by: Administrator,
    withheld: { turns: string[]; reason: string },
  ) => string)[];
}

declare module "./feature-list.ts" {
  interface Declarations extends Feature {}
}
