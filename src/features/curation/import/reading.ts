import { readFileSync, statSync } from "node:fs";
import { decodeText } from "../../../base/core/decode.ts";
import { systemCode } from "../../../base/core/errors.ts";
import { inMib, LIMITS } from "../../../base/core/limits.ts";
import { readPointer } from "../../../base/core/pointer.ts";
import type { Pin } from "../../../kernel/map/filing.ts";
import { type Legend, operatorWritten, SUPERSEDES } from "../../../kernel/map/legend.ts";
import { linesOf, partsOf, readFilingLines, SEPARATOR } from "../../../kernel/map/renderers/notation.ts";
import { readV1 } from "../../../kernel/map/renderers/v1.ts";
import type { Tuple } from "../../../kernel/map/tuple.ts";
import { unveil } from "../../../kernel/map/veil.ts";
import type { Arrival } from "../../holdings/intake/gather.ts";
import { foreignNumber, foreignTime, type Replacing, splitReplacing } from "./foreign-names.ts";

/** What a file manager adds to the name of a second copy. It must not become part of a node. */
const COPY_MARK = /( - Copy| copy(?: \d+)?(?=\.\w+$)| ?\(\d{1,2}\))+(?=(\.\w+)?$)/;
const OTHER_EXTENSION = /(?<!_)\.(?!(txt|md|markdown|text)$)[a-z]{2,8}$/i;
const V2_MARKER = /^\[\[map:v2\b.*\]\]$/i;
/** The digits of the dialect line, and the mark of a cut. */
const V2_HEX = /^x--([0-9a-f]+)(-[0-9a-f]+)?(\.\w+)?$/i;

export type Problem = { problem: string };

/** An edge file that was made elsewhere. Its number, time and turns are another library's. */
export interface ForeignEdge {
  name: string;
  body: string;
  seq: string;
  /** Null when its name's time cannot be read as one. `time` is then as it is written. */
  filed: string | null;
  time: string;
  /** Its ends and mechanism are as they are written. */
  written: Tuple;
  veiled: boolean;
  /** Its name gives an edge, and then the edge that this one replaces. */
  replacing?: Replacing;
  pins: Pin[];
  /** Its pointers to sources, which are named by hash and so mean the same in every library. */
  sources: string[];
}

type Meaning = Pick<ForeignEdge, "written" | "veiled" | "replacing">;

export function readEdgeFile({ path, name }: Arrival, legend: Legend): ForeignEdge | Problem {
  const bare = name.replace(COPY_MARK, "");
  const parts = partsOf(bare);
  const [number = "", time = "", third = ""] = parts;
  const seq = foreignNumber(number);
  if (parts.length < 3 || !seq || !/^\d/.test(time))
    return { problem: "its name does not begin NUMBER_._TIME_._, as that of a v1 or v2 edge does" };
  if (OTHER_EXTENSION.test(bare)) return { problem: "its name ends in an extension other than .txt or .md" };
  const body = textOf(path);
  if (typeof body !== "string") return body;
  const lines = linesOf(body.replace(/\r(?!\n)/g, "\n"))
    .map((line) => line.trim())
    .filter(Boolean);
  const meaning =
    parts.length === 3 && /^x--/i.test(third) ? fromV2(third, lines, legend) : fromV1(bare, lines, legend);
  if ("problem" in meaning) return meaning;
  const filing = lines.map((line) => readFilingLines([line]));
  return {
    name,
    body,
    seq,
    filed: foreignTime(time),
    time: foreignTime(time) ?? time,
    ...meaning,
    pins: filing.flatMap(({ pins }) => pins),
    sources: filing.flatMap(({ pointers }) => pointers).filter((one) => readPointer(one)?.kind === "doc"),
  };
}

function textOf(path: string): string | Problem {
  try {
    const found = statSync(path);
    if (!found.isFile()) return { problem: "it is not an ordinary file" };
    if (found.size > LIMITS.messageBytes)
      return { problem: `it is over the limit of ${inMib(LIMITS.messageBytes)}` };
    return found.size === 0
      ? ""
      : (decodeText(readFileSync(path))?.text ?? { problem: "its body is not text" });
  } catch (error) {
    return { problem: `it cannot be opened (${systemCode(error) ?? "unknown cause"})` };
  }
}

function fromV1(name: string, lines: string[], legend: Legend): Meaning | Problem {
  const [seq = "", time = "", ...parts] = partsOf(name.replace(/(?<!_)\.(txt|md|markdown|text)$/i, ""));
  const ending = splitReplacing(parts, legend);
  if (!ending || ending.before.length === 1) return wholeV1(name, lines, legend);
  const { before, old, mechanism } = ending;
  // With nothing before the word, the successor is the edge that has this file's own number.
  if (before.length === 0)
    return { written: { subject: seq, operator: SUPERSEDES, object: old, mechanism }, veiled: false };
  const edge = wholeV1(`${[seq, time, ...before].join(SEPARATOR)}.txt`, lines, legend);
  return "problem" in edge ? edge : { ...edge, replacing: { old, mechanism } };
}

function wholeV1(name: string, lines: string[], legend: Legend): Meaning | Problem {
  const read = readV1({ path: name, body: lines.join("\n") }, legend);
  if ("problem" in read) return read;
  const { subject, operator, object, mechanism, veiled } = read;
  return { written: { subject, operator, object, mechanism }, veiled };
}

/** The name and the body each give the line. Either will do, and where both do they must agree. */
function fromV2(hexPart: string, lines: string[], legend: Legend): Meaning | Problem {
  const [, digits, cutMark, extension] = V2_HEX.exec(hexPart) ?? [];
  if (!digits) return { problem: "its name has something other than hex after x--" };
  const named = Buffer.from(digits, "hex").toString();
  const [first] = lines.filter((line) => !V2_MARKER.test(line) && !/^[@=] /.test(line));
  // Without its extension, the name may have been cut by something that left no mark.
  if (first === undefined && (cutMark || !extension || digits.length % 2 === 1))
    return { problem: "its name was cut, and its body does not give the rest" };
  const hidden = unveil(first?.replace("–", "--").toLowerCase() ?? "");
  const line = hidden ?? first ?? named;
  const tidy = (text: string): string => text.normalize("NFD").replace(/\s+/g, " ").trim();
  if (!tidy(line).startsWith(tidy(named.replace(/\ufffd$/, ""))))
    return { problem: "its name and its body do not give the same edge" };
  const [subject, sign = "", object, because, ...why] = line.split(/\s+/);
  if (!subject || !object || (because !== undefined && (because !== "∵" || why.length === 0)))
    return { problem: "its line is not a node, a symbol and a node, with or without ∵ and a mechanism" };
  const operator = operatorWritten(legend, sign);
  if (!operator) return { problem: "its operator is not in the legend" };
  return {
    written: { subject, operator: operator.name, object, mechanism: why.join(" ") || null },
    veiled: hidden !== null,
  };
}
