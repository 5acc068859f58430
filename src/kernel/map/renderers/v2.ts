import { LIMITS } from "../../../base/core/limits.ts";
import { firstBytes } from "../../../base/core/span.ts";
import type { FiledEdge } from "../filing.ts";
import type { Legend } from "../legend.ts";
import { edgeAt, edgeEnd, edgeHash, operatorOf } from "../tuple.ts";
import { unveil, veil } from "../veil.ts";
import {
  baseName,
  filingLines,
  HASH_DIGITS,
  linesOf,
  nameStart,
  partsOf,
  readFilingLines,
  shelfOf,
  timeInName,
  validEdge,
} from "./notation.ts";
import type { EdgeFile, Renderer } from "./renderer.ts";

export const MARKER = "[[map:v2:zh]]";
const HEX_PART = /^x--[0-9a-f-]+\.txt$/;
const DIALECT_LINE = /^(\S+) (\S+) (\S+)(?: ∵ (\S+))?$/u;

export const V2: Renderer = {
  id: "render/v2",
  rank: 2,
  owns: (path) => /^map\/\d+\//.test(path),
  render: renderEdge,
  parse: parseEdge,
};

function dialectLine({ tuple, pins = [] }: FiledEdge, legend: Legend): string {
  const shown = (end: string): string => {
    const pin = pins.find(({ hash }) => hash === edgeAt(end));
    return pin ? `#${pin.seq}` : end;
  };
  const because = tuple.mechanism ? ` ∵ ${tuple.mechanism}` : "";
  return `${shown(tuple.subject)} ${operatorOf(tuple, legend).symbol} ${shown(tuple.object)}${because}`;
}

/** A personal edge is `veiled`: its dialect line is hex in the body, as it always is in the name. */
export function renderEdge(edge: FiledEdge, legend: Legend, veiled: boolean = false): EdgeFile {
  const line = dialectLine(edge, legend);
  const start = `${nameStart(edge)}x--`;
  const room = LIMITS.edgeNameBytes - start.length - ".txt".length;
  const meaning =
    hex(line).length <= room
      ? hex(line)
      : `${hex(firstBytes(line, Math.floor((room - 1 - HASH_DIGITS) / 2)))}-${edgeHash(edge.tuple, legend).slice(0, HASH_DIGITS)}`;
  return {
    path: `map/${shelfOf(edge.seq)}/${start}${meaning}.txt`,
    body: [MARKER, veiled ? veil(line) : line, ...filingLines(edge), ""].join("\n"),
  };
}

/** The body holds the meaning; the name adds only the number and the time. */
export function parseEdge(file: EdgeFile, legend: Legend): FiledEdge | { problem: string } {
  const [seq, time = "", hexPart = "", ...more] = partsOf(baseName(file.path));
  const filed = timeInName(time);
  if (!filed || !HEX_PART.test(hexPart) || more.length > 0)
    return { problem: "its name is not NUMBER_._TIME_._x--HEX.txt" };
  const [marker, line = "", ...rest] = linesOf(file.body);
  if (marker !== MARKER) return { problem: `its first line is not ${MARKER}` };
  const meaning = unveil(line.replace("–", "--")) ?? line;
  const [, subject, symbol, object, mechanism = null] = DIALECT_LINE.exec(meaning) ?? [];
  if (!subject || !object) return { problem: "its second line is not a node, a symbol and a node" };
  const operator = legend.operators.find((candidate) => candidate.symbol === symbol);
  if (!operator) return { problem: "its symbol is not in the legend" };
  const { pins, pointers } = readFilingLines(rest);
  // An end that is another edge is written as `#` and its number.
  const end = (shown: string): string => {
    const hash = pins.find((pin) => `#${pin.seq}` === shown)?.hash;
    return hash ? edgeEnd(hash) : shown;
  };
  const tuple = { subject: end(subject), operator: operator.name, object: end(object), mechanism };
  return validEdge({ tuple, seq, filed, pointers, pins });
}

function hex(text: string): string {
  return Buffer.from(text).toString("hex");
}
