import { extname } from "node:path";
import { decodeText } from "../../../base/core/decode.ts";
import type { Extraction } from "./extraction.ts";

const HEAD_BYTES = 2048;

export interface Source {
  bytes: Buffer;
  /** In lower case, without its dot. */
  extension: string;
  /** The first bytes, one character each, for matching signatures. */
  head: string;
  /** The first words, decoded. Null if the file is binary. */
  opening: string | null;
}

export interface Format {
  claims(source: Source): boolean;
  read(source: Source): Extraction | Promise<Extraction>;
}

export function sourceOf(name: string, bytes: Buffer): Source {
  return {
    bytes,
    extension: extname(name).slice(1).toLowerCase(),
    head: bytes.toString("latin1", 0, HEAD_BYTES),
    opening: decodeText(bytes.subarray(0, HEAD_BYTES))?.text.trimStart() ?? null,
  };
}
