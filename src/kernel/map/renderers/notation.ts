import { numberShards } from "../../../base/core/shards.ts";
import { FiledEdge, type Pin } from "../filing.ts";

export const SEPARATOR = "_._";
/** How much of the structural hash a name shows. */
export const HASH_DIGITS = 12;

const TIME = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z$/;
const PIN_LINE = /^= #(?<seq>\S+) (?<filed>\S+) (?<hash>\S+)$/;

export function shelfOf(seq: string): string {
  return numberShards(Number.parseInt(seq, 10));
}

export function nameStart({ seq, filed }: FiledEdge): string {
  return `${seq}${SEPARATOR}${filed.replace(/[-:]/g, "")}${SEPARATOR}`;
}

/** Word processors and shared drives put spaces round the separator, and turn two hyphens into an en dash. */
export function partsOf(name: string): string[] {
  return name.split(SEPARATOR).map((part) => part.trim().replaceAll("–", "--"));
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Null unless it is written as 20261225T101500Z. */
export function timeInName(part: string): string | null {
  return TIME.test(part) ? part.replace(TIME, "$1-$2-$3T$4:$5:$6Z") : null;
}

export function linesOf(body: string): string[] {
  return body
    .replace(/^\ufeff/, "")
    .trimEnd()
    .split(/\r?\n/);
}

/** The pins and the pointers, as both text formats write them. */
export function filingLines({ pins = [], pointers }: FiledEdge): string[] {
  return [
    ...pins.map(({ seq, filed, hash }) => `= #${seq} ${filed} ${hash}`),
    ...pointers.map((pointer) => `@ ${pointer}`),
  ];
}

/** Not yet validated. A line of neither kind becomes an empty pointer, which no edge may have. */
export function readFilingLines(lines: string[]): { pins: Pin[]; pointers: string[] } {
  const pins = lines.flatMap((line): Pin[] => {
    const { seq = "", filed = "", hash } = PIN_LINE.exec(line)?.groups ?? {};
    return hash ? [{ seq, filed, hash }] : [];
  });
  const pointers = lines.slice(pins.length).map((line) => (line.startsWith("@ ") ? line.slice(2) : ""));
  return { pins, pointers };
}

export function validEdge(read: {
  pins?: unknown[] | undefined;
  [field: string]: unknown;
}): FiledEdge | { problem: string } {
  const { pins = [], ...rest } = read;
  const edge = FiledEdge.safeParse({ ...rest, ...(pins.length > 0 && { pins }) });
  return edge.success ? edge.data : { problem: `its ${edge.error.issues[0]?.path.join(" ")} is malformed` };
}
