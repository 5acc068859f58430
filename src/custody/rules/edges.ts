import { type EdgeWitness, isEdgePath, validateEdge } from "../../library/edge-file.ts";
import { shortSeq } from "../../map/filing.ts";
import { parseEdge } from "../../map/renderers/v2.ts";
import type { Report } from "../faults.ts";
import { readEach, type Snapshot } from "../snapshot.ts";

/** Here a pointer is resolved from git, which takes time. */
export type MapWitness = Omit<EdgeWitness, "resolves"> & { resolves(pointer: string): Promise<boolean> };

export async function checkEdges(main: Snapshot, witness: MapWitness, report: Report): Promise<void> {
  const shelved = new Map<string, string>();
  for await (const { path, bytes } of readEach(main, main.paths.filter(isEdgePath))) {
    const file = { path, body: bytes?.toString() ?? "" };
    const parsed = parseEdge(file, witness.legend);
    const resolved = new Set<string>();
    if (!("problem" in parsed)) {
      for (const pointer of parsed.pointers) if (await witness.resolves(pointer)) resolved.add(pointer);
      const other = shelved.get(parsed.seq);
      if (other) report("edge-number", path, `Number ${shortSeq(parsed.seq)} is also that of ${other}.`);
      else shelved.set(parsed.seq, path);
    }
    const edge = validateEdge(file, { ...witness, resolves: (pointer) => resolved.has(pointer) });
    if ("rule" in edge) report(edge.rule, path, edge.message);
  }
}
