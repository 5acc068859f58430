/**
 * All that the package promises to other programs: add to it, and never change it. It imports nothing, so that no
 * inner type becomes public by accident, and so that a caller needs no other package's types.
 */

export interface OpenOptions {
  /** Where keys and `CARREL_HOME` are read. By default, `process.env`. */
  env?: Record<string, string | undefined>;
  /** Hears what is being done, and any advice about the work tree. */
  onProgress?: (message: string) => void;
}

export interface FoundOptions extends OpenOptions {
  /** Begin with a few notes on caffeine and sleep. */
  sample?: boolean;
  /** Let it ask outside catalogues about works, and fetch those that are named. */
  lookUps?: boolean;
}

/** Each call reads the library as it stands, and holds nothing open afterwards. A refusal is a `CarrelError`. */
export interface Library {
  readonly folder: string;
  /** Any command of the command line, by its name, such as `status` or `map path`. It gives what `--json` prints. */
  run(name: string, input?: Record<string, unknown>, options?: { model?: string }): Promise<unknown>;
  /** Proposes files, or the files in folders. Nothing can be searched until its proposal is merged. */
  add(paths: string[], options?: { merge?: boolean; reason?: string }): Promise<Added>;
  /** One whole turn, the watchers' work included. `template` and `model` set up a new conversation. */
  say(text: string, options?: { conversation?: string; template?: string; model?: string }): Promise<Said>;
  /** The ten best hits in everything, unless told otherwise. */
  search(query: string, options?: { in?: "store" | "transcript" | "map"; limit?: number }): Promise<Hit[]>;
  /** Checks a text's claims against the holdings, and records the rulings. */
  verify(text: string, options?: { model?: string }): Promise<Verified>;
  /** The exact bytes at a pointer. */
  show(pointer: string): Promise<Uint8Array>;
  /** The open ones. */
  proposals(): Promise<Proposal[]>;
  merge(proposal: number, reason?: string): Promise<Decided>;
  reject(proposal: number, reason: string): Promise<Decided>;
  /** The approved map, in shelf order. */
  edges(): Promise<Edge[]>;
  check(): Promise<{ ok: boolean; faults: Fault[] }>;
  /** Rebuilds what each model was shown, and compares the hashes. */
  replay(): Promise<{ calls: number; matched: number; faults: Fault[] }>;
}

export interface Added {
  proposal: number | null;
  merged: boolean;
  files: {
    name: string;
    outcome: "shelved" | "duplicate" | "quarantined";
    sha256: string | null;
    title: string | null;
    doi: string | null;
    arxiv: string | null;
    isbn: string | null;
    ssrn: string | null;
    flags: string[];
    /** Why it is quarantined. */
    reason: string | null;
  }[];
}

export interface Said {
  conversation: string;
  /** A pointer to what was asked. */
  turn: string;
  /** Null for an aside, and in a paused conversation. `citations` are pointers. */
  reply: { id: string; text: string; citations: string[] } | null;
  /** From 0 to 100, or null when there was nothing to check. */
  score: number | null;
  proposal: number | null;
  /** What was left out or changed on the way, such as a turn that did not fit or a key that was removed. */
  notes: string[];
}

export interface Hit {
  pointer: string;
  /** A file's original name, a turn's imported id (or else its own), or an edge's number. */
  name: string;
  text: string;
  /** It compares only with the scores of the same search. */
  score: number;
}

export interface Verified {
  /** From 0 to 100, or null when there was nothing to check. */
  score: number | null;
  /** `evidence` holds pointers. */
  claims: {
    text: string;
    verdict: "supported" | "contradicted" | "unsupported";
    evidence: string[];
    /** It is true by `source`, and is not in the source that it cites. */
    miscited: boolean;
    source: string | null;
  }[];
}

export interface Proposal {
  number: number;
  kind: string;
  title: string;
  branch: string;
  /** Null without a forge. */
  url: string | null;
}

/** With a forge nothing is decided: the proposal stays open, and `url` says where to decide it. */
export interface Decided {
  number: number;
  decided: boolean;
  url: string | null;
}

export interface Edge {
  /** The shelf position, such as `000042` or `000042~1`. */
  seq: string;
  subject: string;
  /** Its ASCII name, such as `causes`. */
  operator: string;
  object: string;
  mechanism: string | null;
  hash: string;
  pointers: string[];
  /** Neither superseded nor retracted. */
  inForce: boolean;
  /** There when it has no evidence left, and says how it was lost. */
  lostEvidence?: "retracted" | "superseded" | "withdrawn";
}

export interface Fault {
  /** A stable code. */
  rule: string;
  where: string;
  message: string;
}
