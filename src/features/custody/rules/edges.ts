import {
  type EdgeFault,
  type EdgeWitness,
  isEdgePath,
  validateEdge,
} from "../../../kernel/library/edge-file.ts";
import { type Formats, placingOf } from "../../../kernel/library/governance/formats.ts";
import { shortSeq } from "../../../kernel/map/filing.ts";
import type { Report } from "../faults.ts";
import { readEach, type Snapshot } from "../snapshot.ts";

/** As `EdgeWitness`, but pointers are resolved from git, and so asynchronously. */
export type MapWitness = Omit<EdgeWitness, "resolves"> & { resolves(pointer: string): Promise<boolean> };

/** A sealed file must still be what the record proposed. What it names may have left the library since. */
const RULES_FOR_SEALED: EdgeFault["rule"][] = ["edge-malformed", "edge-unrecorded", "edge-altered"];

export async function checkEdges(
  main: Snapshot,
  witness: MapWitness,
  formats: Formats,
  report: Report,
): Promise<void> {
  const pathByNumber = new Map<string, string>();
  const veiled = new Set<string>();
  const unveiledCopies = new Map<string, string>();
  for await (const { path, bytes } of readEach(main, main.paths.filter(isEdgePath))) {
    const { part, renderer } = placingOf(formats, path);
    const file = { path, body: bytes?.toString() ?? "" };
    const parsed = renderer.parse(file, witness.legend);
    const resolved = new Set<string>();
    if (!("problem" in parsed) && part !== "sealed") {
      for (const pointer of parsed.pointers) if (await witness.resolves(pointer)) resolved.add(pointer);
      const other = pathByNumber.get(`${part} ${parsed.seq}`);
      if (other) report("edge-number", path, `Number ${shortSeq(parsed.seq)} is also that of ${other}.`);
      else pathByNumber.set(`${part} ${parsed.seq}`, path);
    }
    const resolves = (pointer: string): boolean => part === "sealed" || resolved.has(pointer);
    const edge = validateEdge(file, { ...witness, resolves }, renderer);
    if ("rule" in edge) {
      if (part !== "sealed" || RULES_FOR_SEALED.includes(edge.rule)) report(edge.rule, path, edge.message);
    } else if (part === "current" && edge.veiled) veiled.add(edge.hash);
    else if (part !== "current" && !edge.veiled) unveiledCopies.set(path, edge.hash);
  }
  for (const [path, hash] of unveiledCopies) {
    if (!veiled.has(hash)) continue;
    const remedy = "Mark its node with /personal again, and merge what that proposes.";
    report("edge-unveiled", path, `This edge is personal, and this file of it is in plain text. ${remedy}`);
  }
}
