import { LIMITS } from "../../../base/core/limits.ts";
import { firstBytes } from "../../../base/core/span.ts";
import type { FiledEdge } from "../filing.ts";
import { type Legend, operatorWritten } from "../legend.ts";
import { edgeAt, edgeEnd, edgeHash, type Tuple } from "../tuple.ts";
import { unveil, veil } from "../veil.ts";
import {
  baseName,
  filingLines,
  HASH_DIGITS,
  linesOf,
  nameStart,
  partsOf,
  readFilingLines,
  SEPARATOR,
  shelfOf,
  timeInName,
  validEdge,
} from "./notation.ts";
import type { EdgeFile, Renderer } from "./renderer.ts";

const FOLDER = "map/v1/";
const EXTENSION = ".txt";
const BECAUSE = "BECAUSE";
const PERSONAL = "PERSONAL";
/** Node codes are in lower case, so this cannot begin one. */
const EDGE = "EDGE-";
const WHOLE = ": ";
const CUT = /~[0-9a-f]{12}$/;
/** ASCII and the common hanzi: no file system refuses or respells these. */
const PORTABLE = /^[A-Za-z0-9\u4e00-\u9fa5-]+$/;

/** The meaning is in the file's name. The body has the pins and pointers, and the meaning too if the name was cut. */
export const V1: Renderer = {
  id: "render/v1",
  rank: 1,
  owns: (path) => path.startsWith(FOLDER),
  render,
  parse,
};

function meaningOf({ tuple, pins = [] }: FiledEdge, veiled: boolean): string {
  const word = (text: string): string => (veiled || PORTABLE.test(text) ? text : veil(text));
  const end = (code: string): string => {
    const hash = edgeAt(code);
    if (!hash) return word(code);
    const seq = pins.find((pin) => pin.hash === hash)?.seq;
    return EDGE + (pins.find((pin) => pin.seq === seq)?.hash === hash ? seq : hash);
  };
  const because = tuple.mechanism ? [BECAUSE, word(tuple.mechanism)] : [];
  const meaning = [end(tuple.subject), tuple.operator.toUpperCase(), end(tuple.object), ...because].join(
    SEPARATOR,
  );
  return veiled ? PERSONAL + SEPARATOR + veil(meaning) : meaning;
}

function render(edge: FiledEdge, legend: Legend, veiled: boolean = false): EdgeFile {
  const digits = edgeHash(edge.tuple, legend).slice(0, HASH_DIGITS);
  const meaning = meaningOf(edge, veiled);
  const start = nameStart(edge);
  const room = LIMITS.edgeNameBytes - start.length - EXTENSION.length;
  const fits = Buffer.byteLength(meaning) <= room;
  const shown = fits ? meaning : `${firstBytes(meaning, room - 1 - HASH_DIGITS)}~${digits}`;
  return {
    path: `${FOLDER}${shelfOf(edge.seq)}/${start}${shown}${EXTENSION}`,
    body: [...(fits ? [] : [WHOLE + meaning]), ...filingLines(edge), ""].join("\n"),
  };
}

/** What a v1 file says, as it is written: the ends are not yet codes, nor the number a shelf position. */
export interface V1Reading extends Tuple {
  seq: string;
  time: string;
  veiled: boolean;
  /** The lines of the body that do not give the meaning. */
  rest: string[];
}

export function readV1(file: EdgeFile, legend: Legend): V1Reading | { problem: string } {
  const [seq = "", time = "", ...named] = partsOf(
    baseName(file.path).replace(/(?<!_)\.(txt|md|markdown|text)$/i, ""),
  );
  const lines = linesOf(file.body);
  const cut = CUT.test(named.at(-1) ?? "");
  if (cut && !lines[0]?.startsWith(WHOLE))
    return { problem: "its name was cut, and its body does not give the rest" };
  const written = cut ? partsOf(lines[0]?.slice(WHOLE.length) ?? "") : named;
  const hidden = written.length === 2 && written[0] === PERSONAL ? unveil(written[1] ?? "") : null;
  const parts = (hidden === null ? written : partsOf(hidden)).map((part) => unveil(part) ?? part);
  const [subject, sign, object, ...why] = parts;
  // The word may be left out. Where it stands alone, there is no mechanism.
  const [mechanism, ...more] = why[0]?.toUpperCase() === BECAUSE ? why.slice(1) : why;
  if (!subject || !sign || !object || more.length > 0)
    return {
      problem:
        "its name is not NUMBER_._TIME_._node_._OPERATOR_._node, with or without _._BECAUSE_._mechanism",
    };
  const operator = operatorWritten(legend, sign);
  if (!operator) return { problem: "its operator is not in the legend" };
  const tuple = { subject, operator: operator.name, object, mechanism: mechanism || null };
  return { seq, time, ...tuple, veiled: hidden !== null, rest: lines.slice(cut ? 1 : 0) };
}

function parse(file: EdgeFile, legend: Legend): FiledEdge | { problem: string } {
  const read = readV1(file, legend);
  if ("problem" in read) return read;
  const { pins, pointers } = readFilingLines(read.rest);
  const end = (shown: string): string => {
    if (!shown.startsWith(EDGE)) return shown.normalize("NFC");
    const named = shown.slice(EDGE.length);
    return edgeEnd(pins.find(({ seq }) => seq === named)?.hash ?? named);
  };
  const { seq, operator, mechanism } = read;
  const tuple = { subject: end(read.subject), operator, object: end(read.object), mechanism };
  return validEdge({ tuple, seq, filed: timeInName(read.time), pointers, pins });
}
