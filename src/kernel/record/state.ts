import type { Actor } from "../../base/core/actor.ts";
import type { Sqlite } from "../../base/external/sqlite.ts";
import { Tables } from "../../base/external/table.ts";
import type { FeatureList } from "../feature-list.ts";
import type { MapNode } from "../map/node.ts";
import type { Link } from "./entry.ts";
import type { Reservation } from "./events/agents.ts";
import type {
  Conversation,
  Counters,
  Finding,
  Item,
  Proposal,
  ProposedEdge,
  Standing,
  Tally,
  Turn,
} from "./rows.ts";
import { Texts } from "./texts.ts";
import { UsageTables } from "./usage-tables.ts";

export class MapTables extends Tables {
  /** Every number that was ever given out, and its edge. */
  readonly shelf = this.table<{ seq: string; edge: string }>("shelf");
  /** The latest mark on each node that has had one. */
  readonly personal = this.table<{ code: string; account: string | null }>("personal");
  /** What relied on what. Each end is `doc:<copy>`, `turn:<id>` or `edge:<hash>`. */
  readonly leaning = this.table<{ by: string; on: string }>("leaning", ["on"]);

  /** Notes that `by` relies on these. A pointer's range is dropped: what is retracted is a whole text. */
  lean(by: string, supports: string[]): void {
    for (const on of new Set(supports.map((support) => support.replace(/#.*/, ""))))
      this.leaning.put(`${by} ${on}`, { by, on });
  }
}

/** Everything that the record says, folded into tables. It is derived, and can always be folded again. */
export class RecordState extends Tables {
  readonly texts = new Texts(this.database);
  readonly map = new MapTables(this.database);
  readonly usage = new UsageTables(this.database);
  readonly head = this.cell<{ commit: string | null; link: Link | null }>("head", {
    commit: null,
    link: null,
  });
  readonly counters = this.cell<Counters>("counters", {
    turn: 0,
    conversation: 0,
    proposal: 0,
    edge: 0,
    replies: 0,
  });
  readonly standing = this.cell<Standing>("standing", {
    forge: null,
    cursor: { threads: null, comments: null },
    approved: null,
    approvedBy: null,
    doubted: null,
    foreign: null,
  });
  readonly conversations = this.table<Conversation>("conversations", [
    "thread",
    "alias",
    "closed",
    "owesAudit",
  ]);
  readonly turns = this.table<Turn>("turns", [
    "conversation",
    "alias",
    "submission",
    "answers",
    "failure",
    "about",
    "comment",
    "owed",
    "unshown",
    "withdrawn",
    "formerKind",
    "sitting",
  ]);
  readonly proposals = this.table<Proposal>("proposals", ["status", "conversation", "pull"]);
  readonly items = this.table<Item>("items", ["proposal", "status"]);
  /** Every edge and node that was ever proposed, whatever became of it. */
  readonly edges = this.table<ProposedEdge>("edges", ["gist", "conversation", "subject", "object"]);
  readonly nodes = this.table<MapNode>("nodes");
  readonly findings = this.table<Finding>("findings", ["number", "kind", "turn", "status", "unseen"]);
  /** Tokens, under the keys that `spendKeys` gives. */
  readonly spend = this.table<{ tokens: number }>("spend");
  /** The paths of the content-addressed files, each of which is added once. */
  readonly stored = this.table<object>("stored");
  /** Commits on the record that did something other than add the next entry and its files. */
  readonly intrusions = this.table<{ commit: string; paths: string[] }>("intrusions");
  /** Who has approved each commit, under the two-person rule. */
  readonly approvals = this.table<{ by: Actor[] }>("approvals");
  /** Edges that were dropped, or accepted after a drop, since the map was last held against the record. */
  readonly redecided = this.table<{ hash: string }>("redecided");
  readonly features: FeatureList;
  private readonly featureTables = new Map<unknown, Tables>();

  constructor(database: Sqlite, features: FeatureList) {
    super(database);
    this.features = features;
  }

  /** A feature's own tables. */
  of<Own extends Tables>(Own: new (database: Sqlite) => Own): Own {
    if (!this.featureTables.has(Own)) this.featureTables.set(Own, new Own(this.database));
    return this.featureTables.get(Own) as Own;
  }

  /** Every reply asks for this, so it is counted in the indexes, and no row is read. */
  tally(): Tally {
    const sql = `SELECT (SELECT count(*) FROM findings WHERE row ->> 'unseen' = 1) AS findings,
      (SELECT count(*) FROM proposals WHERE row ->> 'status' = 'open') AS proposals`;
    return { findings: 0, proposals: 0, ...this.database.get<Tally>(sql) };
  }

  /** The newest turn under an outside id: an edit keeps the alias of what it replaces. */
  turnByAlias(alias: string): Turn | null {
    return this.turns.last("alias", alias, 1)[0] ?? null;
  }

  conversationIn(thread: number): Conversation | null {
    return this.conversations.last("thread", thread, 1)[0] ?? null;
  }

  /** The proposal on whose pull request a conversation is held. */
  proposalDiscussedIn(conversation: string): Proposal | null {
    const thread = this.conversations.get(conversation)?.thread;
    return thread === undefined ? null : (this.proposals.last("pull", thread, 1)[0] ?? null);
  }

  waitingIn(proposal: number): Item[] {
    return this.items.where("proposal", proposal).filter((item) => item.status === "waiting");
  }

  /** Whether a turn may be shown to a model, quoted, or found. */
  stands(turn: Turn): boolean {
    return turn.withdrawn === null && turn.replacedBy === null;
  }
}

export function findingKey(finding: { kind: string; about: string }): string {
  return `${finding.kind} ${finding.about}`;
}

/** Whether it is news that a finding holds: it was never raised, or it was taken to be fixed. */
export function isNews(known: Finding | null): boolean {
  return known === null || known.status === "fixed" || known.status === "checking";
}

/** A day is a day in UTC. */
export function spendKeys(time: string, payer: string): { day: string; person: string } {
  const day = time.slice(0, 10);
  return { day, person: `${day} ${payer}` };
}

/** Calls that carry one `sitting` number share a budget of their own. */
export function sittingSpendKey(sitting: number): string {
  return `sitting ${sitting}`;
}

export function isInForce({ turns }: RecordState, { until, claim }: Reservation, time: string): boolean {
  const turn = claim && turns.get(claim.turn);
  return until > time && (!claim || (Boolean(turn?.owed) && turn?.claim?.worker === claim.worker));
}
