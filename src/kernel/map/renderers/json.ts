import { z } from "zod";
import { readJson } from "../../../base/core/hash.ts";
import type { FiledEdge } from "../filing.ts";
import { type Legend, operatorNamed } from "../legend.ts";
import { edgeHash } from "../tuple.ts";
import { unveil, veil } from "../veil.ts";
import { HASH_DIGITS, SEPARATOR, shelfOf, validEdge } from "./notation.ts";
import type { EdgeFile, Renderer } from "./renderer.ts";

const ID = "render/json";
const FOLDER = "map/json/";

const Stored = z.looseObject({
  renderer: z.literal(ID),
  hash: z.string(),
  pins: z.array(z.unknown()).optional(),
});

/** One JSON object a file, which any language can read without knowing the dialect. */
export const JSON_RENDERER: Renderer = {
  id: ID,
  rank: 3,
  owns: (path) => path.startsWith(FOLDER),
  render,
  parse,
};

/** Every key is named here, so that the bytes never depend on the order in which a caller built the edge. */
function render(edge: FiledEdge, legend: Legend, veiled: boolean = false): EdgeFile {
  const { subject, operator, object, mechanism } = edge.tuple;
  const tuple = { subject, operator, object, mechanism };
  const hash = edgeHash(tuple, legend);
  const stored = {
    renderer: ID,
    seq: edge.seq,
    filed: edge.filed,
    hash,
    tuple: veiled ? veil(JSON.stringify(tuple)) : tuple,
    pins: (edge.pins ?? []).map((pin) => ({ seq: pin.seq, filed: pin.filed, hash: pin.hash })),
    pointers: edge.pointers,
  };
  return {
    path: `${FOLDER}${shelfOf(edge.seq)}/${edge.seq}${SEPARATOR}${hash.slice(0, HASH_DIGITS)}.json`,
    body: `${JSON.stringify(stored, null, 2)}\n`,
  };
}

function parse(file: EdgeFile, legend: Legend): FiledEdge | { problem: string } {
  const stored = readJson(Buffer.from(file.body.replace(/^\ufeff/, "")), Stored);
  if (!stored) return { problem: `it is not a JSON object with a hash, whose renderer is ${ID}` };
  const hidden = typeof stored.tuple === "string" ? unveil(stored.tuple) : null;
  const edge = validEdge({ ...stored, tuple: hidden ? readJson(hidden, z.unknown()) : stored.tuple });
  if ("problem" in edge) return edge;
  if (!operatorNamed(legend, edge.tuple.operator)) return { problem: "its operator is not in the legend" };
  return edgeHash(edge.tuple, legend) === stored.hash
    ? edge
    : { problem: "its hash is not that of its tuple" };
}
