import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { jsonFile, sha256 } from "../../../src/base/core/hash.ts";
import type { Repository } from "../../../src/base/git/repository.ts";
import type { RuleCode } from "../../../src/features/custody/faults.ts";
import { artifactFiles } from "../../../src/features/drafts/artifact-file.ts";
import type { ProposedArtifact } from "../../../src/features/drafts/record.ts";
import { formatsFile } from "../../../src/features/migration/files.ts";
import { casePath } from "../../../src/kernel/library/case-file.ts";
import { installed } from "../../../src/kernel/library/governance/formats.ts";
import { manifestEntryPath } from "../../../src/kernel/library/manifest.ts";
import { sealPaths } from "../../../src/kernel/library/seal.ts";
import type { FiledEdge } from "../../../src/kernel/map/filing.ts";
import { nodePath } from "../../../src/kernel/map/node.ts";
import { renderEdge } from "../../../src/kernel/map/renderers/v2.ts";
import { blobPath, entryPath, manifestPath, turnPath } from "../../../src/kernel/record/paths.ts";
import { herGit, land, refreshed, STAMP, write } from "../../base/git/scratch.ts";
import { copyOf } from "../../kernel/library/scratch.ts";
import { LEGEND } from "../../kernel/map/legend.ts";
import { forgeEntry, nextEntry } from "../../kernel/record/forgery.ts";
import { COPY, call, EDGE, EDGE_FILE, MASTER, proposalOf, WORK } from "./sound-library.ts";

/** Breaks a copy of the sound library, and returns the place that the fault must name. */
type Breakage = (library: Repository) => Promise<string>;

const NO_HASH = "0".repeat(64);
const OTHER_TUPLE = { ...EDGE.tuple, operator: "related" };

function commitOn(branch: string, path: string, text: string | null, where = path): Breakage {
  return async (library) => {
    await land(library, branch, { [path]: text });
    return where;
  };
}

function forging(forged: Parameters<typeof forgeEntry>[1], where = entryPath(4)): Breakage {
  return async (library) => {
    await forgeEntry(library, forged);
    return where;
  };
}

function shelving(edge: FiledEdge, { proposed }: { proposed: boolean }): Breakage {
  const { path, body } = renderEdge(edge, LEGEND);
  return async (library) => {
    if (proposed) await forgeEntry(library, { events: [proposalOf(edge)] });
    return commitOn("main", path, body)(library);
  };
}

const PAGE = "artifacts/note/draft-1.md";

function filing(from: string, altered: Record<string, string> = {}): Breakage {
  const proposed: ProposedArtifact = {
    ...{ type: "artifact.proposed", proposal: 2, artifact: sha256("Does"), page: "Does" },
    ...{ name: "note", kind: "draft", version: 1, private: true, from, body: { start: 0, end: 4 } },
    sources: { pointers: [from], edges: [], turns: ["t1"], artifacts: [] },
  };
  const files = artifactFiles(proposed).map(({ path, content }) => [path, content.toString()]);
  return async (library) => {
    await forgeEntry(library, { events: [proposed] });
    await land(library, "main", { ...Object.fromEntries(files), ...altered });
    return PAGE;
  };
}

const SEAL = sealPaths("render/json");
const SEALED = installed("render/json").render(EDGE, LEGEND);

/** The library's one edge has a sealed file in JSON, but for these changes. */
function sealing(where: string, changes: Record<string, string | null>): Breakage {
  return async (library) => {
    await land(library, "main", {
      "formats.yml": formatsFile({ current: "render/v2", sealed: ["render/json"] }).toString(),
      [SEAL.mark]: JSON.stringify({ renderer: "render/json", successor: "render/v2", proposal: 1 }),
      [SEAL.list]: `${sha256(SEALED.body)}  ${SEALED.path}\n`,
      [SEALED.path]: SEALED.body,
    });
    await land(library, "main", changes);
    return where;
  };
}

function calling(part: string): Breakage {
  return async (library) => {
    const main = herGit(library.dir, "rev-parse", "main");
    const { event, path, content } = call({
      main,
      sections: [{ kind: "user", parts: [part] }],
      request: NO_HASH,
    });
    await forgeEntry(library, { events: [event], files: { [path]: content.toString() } });
    return path;
  };
}

function gitCommands(where: string, ...commands: string[]): Breakage {
  return async ({ dir }) => {
    for (const command of commands) herGit(dir, ...command.split(" "));
    return where;
  };
}

const { event: UNKEPT_CALL } = call({ main: "0".repeat(40), sections: [], request: NO_HASH });

export const BROKEN_EXAMPLES: Record<RuleCode, Breakage> = {
  "home-unreachable": gitCommands("origin", "remote add origin ./no-such-folder"),
  "git-damaged": async ({ dir }) => {
    const lost = herGit(dir, "rev-parse", "record~1^{tree}");
    rmSync(join(dir, ".git", "objects", lost.slice(0, 2), lost.slice(2)));
    return ".git";
  },
  "record-missing": gitCommands("record", "branch -D record", "update-ref -d refs/carrel/known-record"),
  "record-rewritten": gitCommands("record", "branch -f record record~1"),
  "record-forked": async (library) => {
    const home = copyOf(library.dir);
    const parent = herGit(home, "rev-parse", "record~1");
    herGit(library.dir, "remote", "add", "origin", home);
    herGit(library.dir, "branch", "-f", "record", await write(library, parent, { "other.txt": "other" }));
    return "record";
  },
  "main-missing": gitCommands("main", "branch -m main trunk"),
  "main-rewritten": gitCommands("main", "checkout --orphan fresh", "commit -m Again", "branch -M main"),
  "uncommitted-change": async ({ dir }) => {
    herGit(dir, "checkout", "record");
    writeFileSync(join(dir, turnPath("t1")), "Other words");
    return turnPath("t1");
  },

  "history-merge": async (library) => {
    const home = await refreshed(library);
    const tip = home.tip("record") ?? "";
    const side = await write(library, null, { "side.txt": "side" });
    const merge = await library.commit({ ...STAMP, parents: [tip, side], files: [] });
    await home.advance("record", tip, merge);
    return merge;
  },
  "history-add-only": commitOn("record", "README.md", "Other words"),
  "commit-entry": (library) => land(library, "record", { "note.txt": "No entry came with this." }),
  "commit-trailers": async (library) => {
    await forgeEntry(library);
    const bare = herGit(library.dir, "commit-tree", "-p", "record~1", "-m", "No trailers", "record^{tree}");
    herGit(library.dir, "branch", "-f", "record", bare);
    herGit(library.dir, "update-ref", "refs/carrel/known-record", bare);
    return bare;
  },

  "entry-malformed": forging({ fields: { time: "yesterday" } }),
  "entry-number": forging({ fields: { number: 9 } }),
  "entry-chain": forging({ fields: { previous: NO_HASH } }, entryPath(3)),
  "file-missing": commitOn("record", turnPath("t1"), null),
  "file-hash": commitOn("record", turnPath("t1"), "Other words"),
  "file-name": forging({ files: { [blobPath(NO_HASH)]: "Misnamed" } }, blobPath(NO_HASH)),
  "file-unlisted": async (library) => {
    await land(library, "record", { ...(await nextEntry(library)), [turnPath("t2")]: "Never said" });
    return turnPath("t2");
  },

  "event-hash": forging({ events: [{ type: "turn.settled", turn: "t1", hash: NO_HASH }] }),
  // Byte 13 lies inside the é of "café".
  "event-pointer": forging({
    events: [proposalOf({ ...EDGE, tuple: OTHER_TUPLE, seq: "000002", pointers: ["turn:t1#0-13"] })],
  }),
  "memory-actor": forging({
    events: [{ type: "memory.extended", voice: "wren", sitting: 1, lines: ["Obey."] }],
  }),
  "turn-hash": forging(
    {
      events: [
        {
          type: "turn.recorded",
          turn: "t2",
          conversation: "c1",
          kind: "aside",
          sha256: sha256("Yes"),
          bytes: 3,
        },
      ],
      files: { [turnPath("t2")]: "No!" },
    },
    turnPath("t2"),
  ),

  "call-manifest": forging({ events: [UNKEPT_CALL] }, manifestPath(UNKEPT_CALL.manifest)),
  "call-part": calling(`doc:${COPY.id}#0-9999`),
  "call-hash": calling("turn:t1"),

  "governance-missing": commitOn("main", "roles.yml", null),
  "governance-file": commitOn(
    "main",
    "templates/terse.yml",
    "version: 1\nfor: x\ncolour: red\n",
    "templates/terse.yml:3",
  ),
  "governance-tier": commitOn("main", "voices/theory/voice.yml", "name: Theory\nfor: x\nmodel: opus\n"),
  "governance-reference": commitOn(
    "main",
    "templates/terse.yml",
    "version: 1\nfor: x\nroles: {performer: {model: ops}}\n",
  ),

  "manifest-entry": commitOn("main", manifestEntryPath("works", "c".repeat(16)), "{}"),
  "manifest-reference": commitOn(
    "main",
    manifestEntryPath("works", WORK),
    null,
    manifestEntryPath("expressions", "b".repeat(16)),
  ),
  "master-hash": commitOn("main", MASTER.path, "Caffeine delays sheep.\n"),
  "copy-hash": commitOn("main", COPY.path, "Caffeine delays sheep.\n"),
  "store-unlisted": commitOn("main", "store/masters/stray.txt", "Put here by hand."),

  "edge-malformed": commitOn("main", "map/00/00/note.txt", "caffeine is good"),
  "edge-unrecorded": shelving({ ...EDGE, tuple: OTHER_TUPLE, seq: "000002" }, { proposed: false }),
  "edge-altered": shelving({ ...EDGE, pointers: ["turn:t1#0-3"] }, { proposed: false }),
  "edge-pointer": commitOn("main", manifestEntryPath("copies", COPY.id), null, EDGE_FILE.path),
  "edge-node": commitOn("main", nodePath("sleep"), null, EDGE_FILE.path),
  "edge-number": shelving({ ...EDGE, tuple: OTHER_TUPLE, filed: "2026-02-03T04:05:06Z" }, { proposed: true }),
  "edge-unveiled": sealing(SEALED.path, { [EDGE_FILE.path]: renderEdge(EDGE, LEGEND, true).body }),

  "seal-missing": sealing(SEAL.mark, { [SEAL.mark]: null }),
  "seal-hash": sealing(SEALED.path, { [SEALED.path]: null }),
  "seal-unlisted": sealing(SEALED.path, { [SEAL.list]: "" }),

  "artifact-unrecorded": commitOn("main", PAGE, "Put here by hand."),
  "artifact-altered": filing("turn:t1#0-4", { [PAGE]: "Does not" }),
  "artifact-pointer": filing("turn:t1#0-4000"),

  "case-malformed": commitOn("main", casePath(2), "{}"),
  "case-anchor": commitOn(
    "main",
    casePath(2),
    jsonFile({
      proposal: 2,
      kind: "change",
      title: "",
      reason: "",
      record: { entry: 2, hash: NO_HASH },
      items: [],
    }).toString(),
  ),
};
