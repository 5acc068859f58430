import { LIMITS } from "../core/limits.ts";
import { numberShards } from "../core/shards.ts";
import { firstBytes } from "../core/span.ts";
import { FiledEdge } from "./filing.ts";
import type { Legend } from "./legend.ts";
import { edgeHash, operatorOf, type Tuple } from "./tuple.ts";

const MARKER = "[[map:v2:zh]]";
const HASH_DIGITS = 12;
const NAME = /^([\d~]+) ?_\._ ?(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z ?_\._ ?x(?:--|–)[0-9a-f-]+\.txt$/;
const DIALECT_LINE = /^(\S+) (\S+) (\S+)(?: ∵ (\S+))?$/u;

export interface EdgeFile {
  path: string;
  body: string;
}

export function dialectLine(tuple: Tuple, legend: Legend): string {
  const because = tuple.mechanism ? ` ∵ ${tuple.mechanism}` : "";
  return `${tuple.subject} ${operatorOf(tuple, legend).symbol} ${tuple.object}${because}`;
}

export function renderEdge(edge: FiledEdge, legend: Legend): EdgeFile {
  const line = dialectLine(edge.tuple, legend);
  const start = `${edge.seq}_._${edge.filed.replace(/[-:]/g, "")}_._x--`;
  const room = LIMITS.edgeNameBytes - start.length - ".txt".length;
  const meaning =
    hex(line).length <= room
      ? hex(line)
      : `${hex(firstBytes(line, Math.floor((room - 1 - HASH_DIGITS) / 2)))}-${edgeHash(edge.tuple, legend).slice(0, HASH_DIGITS)}`;
  return {
    path: `map/${numberShards(Number.parseInt(edge.seq, 10))}/${start}${meaning}.txt`,
    body: [MARKER, line, ...edge.pointers.map((pointer) => `@ ${pointer}`), ""].join("\n"),
  };
}

/** The body holds the meaning; the name adds only the number and the time. */
export function parseEdge(file: EdgeFile, legend: Legend): FiledEdge | { problem: string } {
  const name = NAME.exec(file.path.slice(file.path.lastIndexOf("/") + 1));
  if (!name) return { problem: "its name is not NUMBER_._TIME_._x--HEX.txt" };
  const [marker, line = "", ...rest] = file.body.trimEnd().split(/\r?\n/);
  if (marker !== MARKER) return { problem: `its first line is not ${MARKER}` };
  const [, subject, symbol, object, mechanism = null] = DIALECT_LINE.exec(line) ?? [];
  if (!symbol) return { problem: "its second line is not a node, a symbol and a node" };
  const operator = legend.operators.find((candidate) => candidate.symbol === symbol);
  if (!operator) return { problem: "its symbol is not in the legend" };
  const edge = FiledEdge.safeParse({
    tuple: { subject, operator: operator.name, object, mechanism },
    seq: name[1],
    filed: `${name.slice(2, 5).join("-")}T${name.slice(5, 8).join(":")}Z`,
    pointers: rest.map((pointer) => (pointer.startsWith("@ ") ? pointer.slice(2) : "")),
  });
  return edge.success ? edge.data : { problem: `its ${edge.error.issues[0]?.path.join(" ")} is malformed` };
}

function hex(text: string): string {
  return Buffer.from(text).toString("hex");
}
