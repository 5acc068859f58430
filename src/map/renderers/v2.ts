import { LIMITS } from "../../core/limits.ts";
import { numberShards } from "../../core/shards.ts";
import { firstBytes } from "../../core/span.ts";
import { FiledEdge } from "../filing.ts";
import type { Legend } from "../legend.ts";
import { edgeAt, edgeEnd, edgeHash, operatorOf } from "../tuple.ts";
import { unveil, veil } from "../veil.ts";
import type { EdgeFile, Renderer } from "./renderer.ts";

const MARKER = "[[map:v2:zh]]";
const HASH_DIGITS = 12;
const NAME = /^([\d~]+) ?_\._ ?(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z ?_\._ ?x(?:--|–)[0-9a-f-]+\.txt$/;
const DIALECT_LINE = /^(\S+) (\S+) (\S+)(?: ∵ (\S+))?$/u;
const PIN_LINE = /^= #(?<seq>\S+) (?<filed>\S+) (?<hash>\S+)$/;

export const V2: Renderer = { id: "render/v2", rank: 2, render: renderEdge, parse: parseEdge };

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
  const pins = (edge.pins ?? []).map(({ seq, filed, hash }) => `= #${seq} ${filed} ${hash}`);
  const start = `${edge.seq}_._${edge.filed.replace(/[-:]/g, "")}_._x--`;
  const room = LIMITS.edgeNameBytes - start.length - ".txt".length;
  const meaning =
    hex(line).length <= room
      ? hex(line)
      : `${hex(firstBytes(line, Math.floor((room - 1 - HASH_DIGITS) / 2)))}-${edgeHash(edge.tuple, legend).slice(0, HASH_DIGITS)}`;
  return {
    path: `map/${numberShards(Number.parseInt(edge.seq, 10))}/${start}${meaning}.txt`,
    body: [
      MARKER,
      veiled ? veil(line) : line,
      ...pins,
      ...edge.pointers.map((pointer) => `@ ${pointer}`),
      "",
    ].join("\n"),
  };
}

/** The body holds the meaning; the name adds only the number and the time. */
export function parseEdge(file: EdgeFile, legend: Legend): FiledEdge | { problem: string } {
  const name = NAME.exec(file.path.slice(file.path.lastIndexOf("/") + 1));
  if (!name) return { problem: "its name is not NUMBER_._TIME_._x--HEX.txt" };
  const [marker, line = "", ...rest] = file.body.trimEnd().split(/\r?\n/);
  if (marker !== MARKER) return { problem: `its first line is not ${MARKER}` };
  const [, subject, symbol, object, mechanism = null] = DIALECT_LINE.exec(unveil(line) ?? line) ?? [];
  if (!symbol) return { problem: "its second line is not a node, a symbol and a node" };
  const operator = legend.operators.find((candidate) => candidate.symbol === symbol);
  if (!operator) return { problem: "its symbol is not in the legend" };
  const pins = rest.map((written) => PIN_LINE.exec(written)?.groups).filter((pin) => pin !== undefined);
  const end = (shown: string = ""): string => {
    const hash = pins.find(({ seq }) => `#${seq}` === shown)?.hash;
    return hash ? edgeEnd(hash) : shown;
  };
  const edge = FiledEdge.safeParse({
    tuple: { subject: end(subject), operator: operator.name, object: end(object), mechanism },
    ...(pins.length > 0 && { pins }),
    seq: name[1],
    filed: `${name.slice(2, 5).join("-")}T${name.slice(5, 8).join(":")}Z`,
    pointers: rest.slice(pins.length).map((pointer) => (pointer.startsWith("@ ") ? pointer.slice(2) : "")),
  });
  return edge.success ? edge.data : { problem: `its ${edge.error.issues[0]?.path.join(" ")} is malformed` };
}

function hex(text: string): string {
  return Buffer.from(text).toString("hex");
}
