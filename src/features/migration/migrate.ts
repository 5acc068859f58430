import { CarrelError } from "../../base/core/errors.ts";
import { count } from "../../base/core/words.ts";
import type { Administrator } from "../../kernel/library/administrator.ts";
import type { Renderer } from "../../kernel/map/renderers/renderer.ts";
import { catchUp, type Session } from "../../kernel/operations/session.ts";
import { type Comparison, compareFormats } from "./comparison.ts";
import { type MigrationStanding, migrationStanding, waitingStep } from "./standing.ts";
import { draftAbandonment, prepareBeginning, USUAL_COMPARISONS } from "./steps.ts";

export interface MigrationRequest {
  /** With neither this nor `abandon`, nothing is done. */
  to?: Renderer | undefined;
  comparisons?: number | undefined;
  abandon?: boolean | undefined;
  reason?: string | undefined;
}

export interface Migrated extends MigrationStanding {
  /** The comparison that this run made. */
  comparison: Comparison | null;
}

/** Does whichever step is next on the way to a format. Nothing on `main` changes: each step ends in a proposal. */
export async function migrate(session: Session, request: MigrationRequest): Promise<Migrated> {
  const { library, progress } = session;
  const { to, abandon, comparisons } = request;
  await catchUp(session);
  const { current, beside } = library.main.rules.formats();
  const underWay = beside ?? waitingStep(library);
  if (underWay && comparisons !== undefined && comparisons !== underWay.comparisons)
    throw new CarrelError(
      "usage",
      `This migration was set to need ${count(underWay.comparisons, "clean comparison")}.`,
      "To change that, reject or abandon it, and begin again.",
    );
  let comparison: Comparison | null = null;
  if (abandon) {
    const [administrator, reason] = [administratorOf(session, "abandon REASON"), reasonOf(request)];
    const heading = { subject: "Propose to abandon the migration", actor: administrator.actor, reason };
    await library.append(heading, (draft) => draftAbandonment(draft, library, administrator, reason));
  } else if (to && to.id === beside?.renderer) {
    comparison = await compareFormats(library, session.administrator, progress);
  } else if (to && to.id !== current && waitingStep(library)?.to !== to.id) {
    const administrator = administratorOf(session, `${to.id} COMPARISONS REASON`);
    const reason = reasonOf(request);
    const beginning = { to, reason, progress, comparisons: comparisons ?? USUAL_COMPARISONS };
    const heading = { subject: `Propose a migration to ${to.id}`, actor: administrator.actor, reason };
    await library.append(heading, await prepareBeginning(library, administrator, beginning));
  }
  await catchUp(session);
  return { ...migrationStanding(library), comparison };
}

function administratorOf({ administrator }: Session, words: string): Administrator {
  if (administrator) return administrator;
  throw new CarrelError(
    "not-allowed",
    "Only an administrator can do that, and this library's administrators are known by its forge.",
    `There, comment \`/migrate ${words}\` on any issue.`,
  );
}

function reasonOf({ reason }: MigrationRequest): string {
  if (reason?.trim()) return reason.trim();
  throw new CarrelError("usage", "That needs a reason.", "Give one with --reason TEXT.");
}
