import { extname } from "node:path";
import { decodeText } from "../../../base/core/decode.ts";

const HEAD_BYTES = 2048;
/** How a zip file begins. */
export const ZIP = "PK\u0003\u0004";

export interface Source {
  bytes: Buffer;
  /** In lower case, without its dot. */
  extension: string;
  /** The first bytes, one character each, for matching signatures. */
  head: string;
  /** The first words, decoded. Null if the file is binary. */
  opening: string | null;
}

export function sourceOf(name: string, bytes: Buffer): Source {
  return {
    bytes,
    extension: extname(name).slice(1).toLowerCase(),
    head: bytes.toString("latin1", 0, HEAD_BYTES),
    opening: decodeText(bytes.subarray(0, HEAD_BYTES))?.text.trimStart() ?? null,
  };
}
