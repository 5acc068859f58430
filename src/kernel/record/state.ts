import type { Sqlite } from "../../base/external/sqlite.ts";
import { Cell, Table } from "../../base/external/table.ts";
import type { MapNode } from "../map/node.ts";
import type {
  Conversation,
  Counters,
  Finding,
  Head,
  Intrusion,
  Item,
  Proposal,
  ProposedEdge,
  Standing,
  Turn,
} from "./rows.ts";
import { AmendmentTables } from "./tables/amendments.ts";
import { ArtifactTables } from "./tables/artifacts.ts";
import { AttentionTables } from "./tables/attention.ts";
import { BackupTables } from "./tables/backup.ts";
import { ChorusTables } from "./tables/chorus.ts";
import { ColloquyTables } from "./tables/colloquy.ts";
import { CrawlTables } from "./tables/crawl.ts";
import { GrantTables } from "./tables/grants.ts";
import { MapTables } from "./tables/map.ts";
import { MigrationTables } from "./tables/migration.ts";
import { RoundtableTables } from "./tables/roundtable.ts";
import { SittingTables } from "./tables/sittings.ts";
import { UsageTables } from "./tables/usage.ts";
import { VoicesTables } from "./tables/voices.ts";
import { Texts } from "./texts.ts";

/** Everything that the record says, folded into tables. It is derived, and can always be folded again. */
export class RecordState {
  static readonly SCHEMA = [
    Texts.SCHEMA,
    MapTables.SCHEMA,
    MigrationTables.SCHEMA,
    BackupTables.SCHEMA,
    CrawlTables.SCHEMA,
    AmendmentTables.SCHEMA,
    GrantTables.SCHEMA,
    ArtifactTables.SCHEMA,
    AttentionTables.SCHEMA,
    UsageTables.SCHEMA,
    SittingTables.SCHEMA,
    ChorusTables.SCHEMA,
    ColloquyTables.SCHEMA,
    RoundtableTables.SCHEMA,
    VoicesTables.SCHEMA,
    Table.schema("head"),
    Table.schema("counters"),
    Table.schema("standing"),
    Table.schema("conversations", ["thread", "alias", "closed", "owesAudit"]),
    Table.schema("turns", [
      "conversation",
      "alias",
      "answers",
      "failure",
      "about",
      "comment",
      "owed",
      "unshown",
      "withdrawn",
      "sitting",
    ]),
    Table.schema("proposals", ["status", "conversation", "pull"]),
    Table.schema("items", ["proposal", "status"]),
    Table.schema("edges", ["gist", "conversation", "subject", "object"]),
    Table.schema("nodes"),
    Table.schema("findings", ["number", "kind", "turn", "status", "unseen"]),
    Table.schema("spend"),
    Table.schema("stored"),
    Table.schema("intrusions"),
  ].join("\n");

  readonly texts: Texts;
  readonly map: MapTables;
  readonly migration: MigrationTables;
  readonly backup: BackupTables;
  readonly crawl: CrawlTables;
  readonly amendments: AmendmentTables;
  readonly grants: GrantTables;
  readonly artifacts: ArtifactTables;
  readonly attention: AttentionTables;
  readonly usage: UsageTables;
  readonly sittings: SittingTables;
  readonly voices: VoicesTables;
  readonly roundtable: RoundtableTables;
  readonly colloquy: ColloquyTables;
  readonly chorus: ChorusTables;
  readonly head: Cell<Head>;
  readonly counters: Cell<Counters>;
  readonly standing: Cell<Standing>;
  readonly conversations: Table<Conversation>;
  readonly turns: Table<Turn>;
  readonly proposals: Table<Proposal>;
  readonly items: Table<Item>;
  /** Every edge and node that was ever proposed, whatever became of it. */
  readonly edges: Table<ProposedEdge>;
  readonly nodes: Table<MapNode>;
  readonly findings: Table<Finding>;
  /** Tokens, under the keys that `spendKeys` gives. */
  readonly spend: Table<{ tokens: number }>;
  /** The paths of the content-addressed files, each of which is added once. */
  readonly stored: Table<object>;
  readonly intrusions: Table<Intrusion>;

  constructor(database: Sqlite) {
    this.texts = new Texts(database);
    this.map = new MapTables(database);
    this.migration = new MigrationTables(database);
    this.backup = new BackupTables(database);
    this.crawl = new CrawlTables(database);
    this.amendments = new AmendmentTables(database);
    this.grants = new GrantTables(database);
    this.artifacts = new ArtifactTables(database);
    this.attention = new AttentionTables(database);
    this.usage = new UsageTables(database);
    this.sittings = new SittingTables(database);
    this.voices = new VoicesTables(database);
    this.roundtable = new RoundtableTables(database);
    this.colloquy = new ColloquyTables(database);
    this.chorus = new ChorusTables(database);
    this.head = new Cell<Head>(database, "head", { commit: null, link: null });
    this.counters = new Cell(database, "counters", {
      turn: 0,
      conversation: 0,
      proposal: 0,
      edge: 0,
      sitting: 0,
    });
    this.standing = new Cell<Standing>(database, "standing", {
      forge: null,
      cursor: { threads: null, comments: null },
      approved: null,
      approvedBy: null,
      doubted: null,
      foreign: null,
    });
    this.conversations = new Table(database, "conversations");
    this.turns = new Table(database, "turns");
    this.proposals = new Table(database, "proposals");
    this.items = new Table(database, "items");
    this.edges = new Table(database, "edges");
    this.nodes = new Table(database, "nodes");
    this.findings = new Table(database, "findings");
    this.spend = new Table(database, "spend");
    this.stored = new Table(database, "stored");
    this.intrusions = new Table(database, "intrusions");
  }

  textOf(turn: Turn): string {
    return this.texts.text(`turn:${turn.id}`);
  }

  /** The newest turn under an outside id: an edit keeps the alias of what it replaces. */
  turnByAlias(alias: string): Turn | null {
    return this.turns.last("alias", alias, 1)[0] ?? null;
  }

  conversationIn(thread: number): Conversation | null {
    return this.conversations.last("thread", thread, 1)[0] ?? null;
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
