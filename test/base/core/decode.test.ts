import { createHash } from "node:crypto";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { decodeText } from "../../../src/base/core/decode.ts";

const little = (text: string): Buffer => Buffer.from(text, "utf16le");
const big = (text: string): Buffer => little(text).swap16();

describe("decoding text", () => {
  test("a damaged byte in UTF-8 spoils no other sign", () => {
    const bytes = Buffer.concat([
      Buffer.from("Take 5 µg at −20 °C, caf"),
      Buffer.of(0xe9),
      Buffer.from(" or not."),
    ]);
    expect(decodeText(bytes)).toEqual({ text: "Take 5 µg at −20 °C, caf\ufffd or not.", encoding: "utf-8" });
  });

  describe.each([
    "Café “tides”  \r\nrise 🌊\r",
    "Приливы и отливы\r\n",
    "潮汐的观测记录。\n每天两次。\n",
    "ok",
  ])("%j", (text) => {
    test.each([
      ["utf-8", "", Buffer.from],
      ["utf-8", "\ufeff", Buffer.from],

      ["utf-16le", "\ufeff", little],

      ["utf-16be", "\ufeff", big],
    ] as [string, string, (text: string) => Buffer][])(
      "in %s with mark %j comes back whole",
      (encoding, mark, encode) => {
        const bytes = encode(mark + text);
        expect(decodeText(bytes)).toEqual({ text, encoding });
        expect(bytes).toEqual(encode(mark + text));
      },
    );

    test("in UTF-16 with no mark is refused, and never misread", () => {
      expect([decodeText(little(text)), decodeText(big(text))]).toEqual([null, null]);
    });
  });

  test("Windows-1252 keeps its quotation marks, dashes and euro sign", () => {
    expect(decodeText(Buffer.from("\x93caf\xe9\x94 \x96 5\x80", "latin1"))).toEqual({
      text: "“café” – 5€",
      encoding: "windows-1252",
    });
  });

  test("English with a single accent stays UTF-8", () => {
    const text =
      "The tide rose in the morning and the boats of the harbour went out to the sea, as Müller said.";
    expect(decodeText(Buffer.from(text))).toEqual({ text, encoding: "utf-8" });
  });

  test.each([
    ["gbk", "茶园记录\r\n\r\n春季的茶叶产量比去年提高了两成。土壤的酸度没有变化。\r\n"],
    ["windows-1251", "Приливы и отливы повторяются дважды в сутки."],
    ["shift_jis", "潮の満ち引きは一日に二回あります。"],
  ])("a note saved as %s is read as it was written", (encoding, text) => {
    expect(decodeText(iconv.encode(text, encoding))?.text).toBe(text);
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
    expect(decodeText(Buffer.of(0, 1, 2, 0, 0xff))).toBeNull();
  });
});
