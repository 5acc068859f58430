import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../../../src/base/core/limits.ts";
import { extract } from "../../../../src/features/holdings/extract/extract.ts";
import { pdfOf } from "../../../support/pdf.ts";
import { seeded } from "../../../support/seeded.ts";
import { PROSE, read } from "./reading.ts";

const WITHOUT_OCR = { machine: { env: {}, now: () => new Date() } };
const whole = pdfOf([PROSE, PROSE]);
const latin = (text: string): Buffer => Buffer.from(text, "latin1");
const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 9\n`;
const wrongTable = latin(whole.toString("latin1").replaceAll("/Identity-H", "/GBK-EUC-H "));

describe("a file that cannot be read", () => {
  test.each([
    ["empty.md", Buffer.alloc(0), "empty", /empty/],
    ["blank.txt", Buffer.from("\ufeff \r\n"), "empty", /no words/],
    ["data.txt", Buffer.of(1, 2, 3, 0, 0, 0, 4), "unsupported", /binary.*Export/],
    ["paper.docx", latin("PK\x03\x04 word/document.xml"), "truncated", /Word document stops short/],
    ["book.epub", latin("PK\x03\x04mimetypeapplication/epub+zip"), "truncated", /EPUB book stops short/],
    ["shell.html", latin("\n<!DOCTYPE html><html>"), "empty", /web page has no words/],
    ["lost.pdf", latin("<html><h1>404 Not Found"), "misnamed", /named \.pdf but holds a short web page/],
    ["photo.png", latin("\x89PNG\r\n\x1a\n"), "unsupported", /an image/],
    ["error.pdf", latin("Bad gateway"), "misnamed", /plain text.*Download/],
    ["large.pdf", latin(pointer), "unreadable", /git lfs pull/],
    ["locked.pdf", pdfOf([PROSE], { encrypted: true }), "encrypted", /password/],
    ["scan.pdf", pdfOf(["", ""]), "no-text", /OCR/],
    ["covered-scan.pdf", pdfOf(["Tides\n\nThis is a repository copy.", "", ""]), "no-text", /OCR/],
    ["symbols.pdf", pdfOf(["!#$%a&( ".repeat(60)]), "no-text", /gibberish/],
    ["wrong-table.pdf", wrongTable, "no-text", /gibberish/],
    ["half.pdf", whole.subarray(0, whole.length / 2), "truncated", /Download it again/],
    ["nearly.pdf", whole.subarray(0, whole.length - 30), "truncated", /stops short/],
    ["hollow.pdf", latin("%PDF-1.4\nstartxref\n0\n%%EOF"), "unreadable", /damaged/],
  ])("%s says why and what to do", async (name, bytes, flag, reason) => {
    expect(await extract(name, bytes, WITHOUT_OCR)).toEqual({
      readable: false,
      flag,
      reason: expect.stringMatching(reason),
    });
  });

  test("names the limit that it is over", async () => {
    expect(await extract("long.pdf", pdfOf(Array(LIMITS.filePages + 1).fill("")))).toMatchObject({
      flag: "over-limit",
      reason: expect.stringContaining("5,000"),
    });
    expect(await extract("huge.txt", Buffer.alloc(LIMITS.fileBytes + 1))).toMatchObject({
      flag: "over-limit",
      reason: expect.stringContaining("200 MiB"),
    });
  });
});

describe("any file", () => {
  test("is known by its content before its name", async () => {
    expect(await extract("photo.md", latin("\x89PNG\r\n\x1a\n"))).toMatchObject({
      flag: "unsupported",
      flags: ["misnamed"],
      reason: expect.stringMatching(/named \.md but is an image/),
    });
    expect((await read("download.txt", whole)).flags).toEqual(["misnamed"]);
    expect((await read("1706.03762v5", whole)).flags).toBeUndefined();
    expect((await read("download.txt", whole)).mediaType).toBe("application/pdf");
    expect((await read("a.md", "A PDF begins with %PDF-1.4 and so on.")).mediaType).toBe("text/markdown");
  });

  test("is left as it was, and damage never raises an error", async () => {
    const damage = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { maxLength: 20 });
    await fc.assert(
      fc.asyncProperty(damage, async (changes) => {
        const bytes = Buffer.from(whole);
        for (const [at, value] of changes) bytes[at] = value;
        const before = bytes.toString("hex");
        expect(await extract("a.pdf", bytes, WITHOUT_OCR)).toHaveProperty("readable");
        expect(bytes.toString("hex")).toBe(before);
      }),
      seeded(11, 60),
    );
  });
});
