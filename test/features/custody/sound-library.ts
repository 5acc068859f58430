import { agent } from "../../../src/base/core/actor.ts";
import { jsonFile, sha256 } from "../../../src/base/core/hash.ts";
import { casePath } from "../../../src/kernel/library/case-file.ts";
import { type ManifestKind, manifestEntryPath } from "../../../src/kernel/library/manifest.ts";
import type { FiledEdge } from "../../../src/kernel/map/filing.ts";
import { nodeFile, nodePath } from "../../../src/kernel/map/node.ts";
import { renderEdge } from "../../../src/kernel/map/renderers/v2.ts";
import { edgeGist, edgeHash } from "../../../src/kernel/map/tuple.ts";
import {
  type CallManifest,
  type RequestSection,
  requestHash,
} from "../../../src/kernel/record/call-manifest.ts";
import type { EventOf } from "../../../src/kernel/record/event.ts";
import { blobPath, manifestPath } from "../../../src/kernel/record/paths.ts";
import { land } from "../../base/git/scratch.ts";
import { founded, HEADING, NOW, say } from "../../kernel/library/scratch.ts";
import { LEGEND } from "../../kernel/map/legend.ts";

export const QUESTION = "Does the café’s coffee delay sleep?\r\n";
export const PROMPT = "Answer from the holdings.\n";

const MASTER_TEXT = "Caffeine delays sleep.\n";
const COPY_TEXT = `---\nextractor: text/v1\n---\n${MASTER_TEXT}`;
export const MASTER = { id: sha256(MASTER_TEXT), path: "store/masters/note.txt" };
export const COPY = { id: sha256(COPY_TEXT), path: "store/access/note.md" };
export const WORK = "a".repeat(16);
const EXPRESSION = "b".repeat(16);
const PASSAGE = `doc:${COPY.id}#27-49`;

export const EDGE: FiledEdge = {
  tuple: { subject: "caffeine", operator: "correlates", object: "sleep", mechanism: null },
  seq: "000001",
  filed: NOW,
  pointers: ["turn:t1#0-4", PASSAGE],
};
export const EDGE_FILE = renderEdge(EDGE, LEGEND);

const FIRST_ROUND: RequestSection[] = [
  { kind: "system", text: PROMPT },
  { kind: "user", text: `${QUESTION}Does` },
];
export const TOOL_ROUND: RequestSection[] = [
  ...FIRST_ROUND,
  { kind: "tool-result", id: "call-1", text: "Caffeine delays sleep." },
];

export function proposalOf(edge: FiledEdge): EventOf<"edge.proposed"> {
  const hashes = { edge: edgeHash(edge.tuple, LEGEND), gist: edgeGist(edge.tuple, LEGEND) };
  return { type: "edge.proposed", proposal: 1, conversation: "c1", ...hashes, ...edge };
}

/** A call's event, and the file of its manifest. */
export function call(given: Pick<CallManifest, "main" | "sections" | "request"> & Partial<CallManifest>): {
  event: EventOf<"call.made">;
  path: string;
  content: Buffer;
} {
  const who = { role: "performer", binding: "offline", outcome: "complete" } as const;
  const manifest: CallManifest = {
    ...{ format: 1, time: NOW, ...who, settings: {}, codec: "test/v1", edges: [], parent: null },
    ...{ problem: null, model: null, usage: null, response: null },
    prompt: { path: "prompts/performer.md", sha256: sha256(PROMPT) },
    ...given,
  };
  const content = jsonFile(manifest);
  const tokens = { input: 0, cached: 0, output: 0 };
  const event = { type: "call.made", manifest: sha256(content), ...who, tokens, payer: "reader" } as const;
  return { event, path: manifestPath(event.manifest), content };
}

function entry(kind: ManifestKind, row: { id: string; [field: string]: unknown }): Record<string, string> {
  return { [manifestEntryPath(kind, row.id)]: jsonFile(row).toString() };
}

const UNKNOWN = { year: null, doi: null, arxiv: null, isbn: null, ssrn: null };
export const HOLDING: Record<string, string> = {
  [MASTER.path]: MASTER_TEXT,
  [COPY.path]: COPY_TEXT,
  ...entry("works", { id: WORK, title: "A note", authors: [], species: "note", ...UNKNOWN }),
  ...entry("expressions", { id: EXPRESSION, work: WORK, mediaType: "text/plain", pages: null }),
  ...entry("copies", { ...COPY, master: MASTER.id, extractor: "text/v1" }),
  ...entry("files", {
    ...{ ...MASTER, expression: EXPRESSION, name: "note.txt", bytes: MASTER_TEXT.length },
    ...{ outcome: "shelved", flags: [], reason: null, fields: {} },
  }),
};

/** A library of three entries: one holding, a question, two calls, and a merged edge. Returns its folder. */
export async function soundLibrary(): Promise<string> {
  const library = await founded();
  const main = await land(library.repository, "main", HOLDING);
  await library.refresh();
  await say(library, QUESTION);

  const first = call({
    main,
    request: requestHash(FIRST_ROUND),
    sections: [
      { kind: "system", parts: [`blob:${sha256(PROMPT)}`] },
      { kind: "user", parts: ["turn:t1", "turn:t1#0-4"] },
    ],
  });
  const second = call({
    main,
    request: requestHash(TOOL_ROUND),
    parent: first.event.manifest,
    sections: [{ kind: "tool-result", id: "call-1", parts: [PASSAGE] }],
  });
  const proposal = { kind: "edges", title: "One edge", reason: "testing" } as const;
  await library.append(HEADING, (draft) => {
    draft.proposal(proposal, agent("scribe"));
    draft.add(first.event, second.event, proposalOf(EDGE));
    draft.attach(first, second, { path: blobPath(sha256(PROMPT)), content: Buffer.from(PROMPT) });
  });

  const nodes = ["caffeine", "sleep"].map((code) => [
    nodePath(code),
    nodeFile({ code, label: code, aliases: [] }).toString(),
  ]);
  const items = [`edge:${proposalOf(EDGE).edge}`];
  const record = library.state.head.get().link;
  await land(library.repository, "main", {
    ...Object.fromEntries(nodes),
    [EDGE_FILE.path]: EDGE_FILE.body,
    [casePath(1)]: jsonFile({ proposal: 1, ...proposal, record, items }).toString(),
  });
  await library.close();
  return library.repository.dir;
}
