/** Every rule that `check` and `replay` apply, by its code. Scripts depend on the codes: add, never change. */
export const RULES = {
  "home-unreachable": "The library's home can be read.",
  "git-damaged": "Git can read the library's commits.",
  "record-missing": "The library has a record, with at least one entry.",
  "record-rewritten": "The home's record holds every commit that this copy has seen there.",
  "record-forked": "This folder's own record and the home's are one line of history.",
  "main-missing": "The library has a branch named main.",
  "main-rewritten": "Main holds the last commit that the record approved.",
  "uncommitted-change": "A checked-out record, master, access copy or edge is as it was committed.",

  "history-merge": "No commit of the record is a merge.",
  "history-add-only": "No commit of the record changes or deletes a file.",
  "commit-entry": "Each commit of the record adds one entry, with the files that it lists.",
  "commit-trailers": "Each commit of the record has an Actor and a Reason trailer.",

  "entry-malformed": "Each entry, and each event of a known type, has the shape that its format gives it.",
  "entry-number": "Entries are numbered from 1 without a gap, and each is filed under its number.",
  "entry-chain": "Each entry holds the SHA-256 of the one before it.",
  "file-missing": "Each file that an entry lists is there.",
  "file-hash": "Each file has the SHA-256 that its entry lists.",
  "file-name": "Each file under calls/ is named by its SHA-256.",
  "file-unlisted": "Each file on the record is an entry, or is listed by one.",

  "event-hash": "Each event has the structural hash that it states.",
  "event-pointer": "Each pointer in an event resolves.",
  "memory-actor": "Each addition to a voice's memory is made by that voice.",
  "turn-hash": "Each turn came with its entry, and has the hash and length that its event states.",

  "call-manifest": "Each call's manifest is on the record, well formed, and true to its name.",
  "call-part": "Each part of a call's request resolves.",
  "call-hash": "Each call's parts, joined, have the hash of the request that was sent.",

  "governance-missing": "Main has carrel.yml, legend.yml and roles.yml.",
  "governance-file": "Each governance file can be read, and fits its schema.",
  "governance-reference": "Each template, role and short model name that a governance file names is defined.",
  "governance-tier": "No name is both a lens and a voice, and each individual is a voice.",

  "manifest-entry": "Each manifest entry is well formed, and is filed under its id.",
  "manifest-reference": "Each work, expression and file that a manifest entry names is in the manifest.",
  "master-hash": "Each master is there, with the SHA-256 and length that the manifest gives.",
  "copy-hash": "Each access copy is there, with the SHA-256 that the manifest gives.",
  "store-unlisted": "Each master and access copy has a manifest entry.",

  "edge-malformed": "Each file under map/ reads as an edge.",
  "edge-unrecorded": "The record holds the proposal of each edge.",
  "edge-altered": "Each edge has the name, number, time and pointers that were proposed.",
  "edge-pointer": "Each pointer of an edge resolves.",
  "edge-node": "Both nodes of an edge are in the registry.",
  "edge-number": "No two edges have the same number.",
  "edge-unveiled": "An edge that is veiled in the current format is veiled in every other.",

  "seal-missing": "Each sealed format has its list of hashes, and a mark that names its successor.",
  "seal-hash": "Each file that a seal lists is there, with that SHA-256.",
  "seal-unlisted": "Each file in a sealed format is listed by its seal.",

  "artifact-unrecorded": "The record holds the proposal of each file under artifacts/.",
  "artifact-altered": "Each artifact has both its files, as they were proposed.",
  "artifact-pointer": "Each pointer of an artifact resolves.",

  "case-malformed": "Each case file is well formed, and is filed under its proposal's number.",
  "case-anchor": "The record holds the entry that each case file names, with that hash.",
} as const;

export type RuleCode = keyof typeof RULES;

export interface Fault {
  rule: RuleCode;
  /** A path on its branch, `path:line`, a commit or a branch. */
  where: string;
  message: string;
}

export type Report = (rule: RuleCode, where: string, message: string) => void;

/** The faults found so far, in order. One that is found again is kept once. */
export class Faults {
  private readonly found = new Map<string, Fault>();

  readonly report: Report = this.reportWith("");

  /** For this folder's own branches. What they share with the home has been reported by then. */
  readonly reportLocal: Report = this.reportWith(" This is in commits that only this folder has.");

  all(): Fault[] {
    return [...this.found.values()];
  }

  private reportWith(remark: string): Report {
    return (rule, where, message) => {
      const key = [rule, where, message].join("\n");
      if (!this.found.has(key)) this.found.set(key, { rule, where, message: `${message}${remark}` });
    };
  }
}
