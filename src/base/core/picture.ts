import { crc32, deflateSync } from "node:zlib";
import { sha256 } from "./hash.ts";

/** A PNG file, and the SHA-256 of its bytes. */
export interface Picture {
  id: string;
  png: Buffer;
}

const SIGNATURE = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a]);

export function pictureOf(png: Buffer): Picture {
  return { id: sha256(png), png };
}

export function pixelsIn({ png }: Picture): number {
  return png.readUInt32BE(16) * png.readUInt32BE(20);
}

export function dataUrlOf({ png }: Picture): string {
  return `data:image/png;base64,${png.toString("base64")}`;
}

/** Opaque RGBA pixels as a PNG. Each of red, green and blue keeps so many `shades`: fewer make a smaller file. */
export function pngOf(rgba: Uint8Array, width: number, height: number, shades: number): Buffer {
  const step = 255 / (shades - 1);
  const shade = Uint8Array.from({ length: 256 }, (_, value) => Math.round(Math.round(value / step) * step));
  const rows = Buffer.alloc(height * (1 + 3 * width));
  for (let pixel = 0, at = 0; pixel < width * height; pixel++) {
    // A row begins with its filter, which is none.
    if (pixel % width === 0) at++;
    for (let colour = 0; colour < 3; colour++) rows[at++] = shade[rgba[4 * pixel + colour] ?? 0] ?? 0;
  }
  const eightBitRgb = Buffer.from([8, 2, 0, 0, 0]);
  return Buffer.concat([
    SIGNATURE,
    chunk("IHDR", Buffer.concat([uint32(width), uint32(height), eightBitRgb])),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
