import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { decodeText } from "../../../src/base/core/decode.ts";

const little = (text: string): Buffer => Buffer.from(text, "utf16le");
const big = (text: string): Buffer => little(text).swap16();

describe("decoding text", () => {
  describe.each([
    "Café “tides”  \r\nrise 🌊\r",
    "Приливы и отливы\r\n",
    "潮汐的观测记录。\n每天两次。\n",
    "ok",
  ])("%j", (text) => {
    test.each([
      ["utf-8", "", Buffer.from],
      ["utf-8", "\ufeff", Buffer.from],
      ["utf-16le", "", little],
      ["utf-16le", "\ufeff", little],
      ["utf-16be", "", big],
      ["utf-16be", "\ufeff", big],
    ] as [string, string, (text: string) => Buffer][])(
      "in %s with mark %j comes back whole",
      (encoding, mark, encode) => {
        const bytes = encode(mark + text);
        expect(decodeText(bytes)).toEqual({ text, encoding });
        expect(bytes).toEqual(encode(mark + text));
      },
    );
  });

  test("Windows-1252 keeps its quotation marks, dashes and euro sign", () => {
    expect(decodeText(Buffer.from("\x93caf\xe9\x94 \x96 5\x80", "latin1"))).toEqual({
      text: "“café” – 5€",
      encoding: "windows-1252",
    });
  });

  test("one damaged byte does not garble the rest of a UTF-8 file", () => {
    const bytes = Buffer.concat([Buffer.from("été à Nîmes "), Buffer.of(0xc3)]);
    expect(decodeText(bytes)?.text).toBe("été à Nîmes \ufffd");
  });

  test("a stray control character does not make text binary or UTF-16", () => {
    const text = `${"high water ".repeat(30)}\u0000.`;
    expect(decodeText(Buffer.from(text))).toEqual({ text, encoding: "utf-8" });
  });

  test("binary data is refused", () => {
    const noise = (seed: number): Buffer =>
      createHash("shake256", { outputLength: 600 }).update(`${seed}`).digest();
    for (let seed = 0; seed < 200; seed++) expect(decodeText(noise(seed))).toBeNull();
    expect(decodeText(Buffer.alloc(64))).toBeNull();
  });
});
