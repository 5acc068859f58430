import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { extract } from "../../src/features/holdings/extract/extract.ts";
import { Cli } from "../support/cli.ts";

const PAGE = `/Times-Roman findfont 16 scalefont setfont
  72 700 moveto (The tide tables of the estuary were kept by three masters.) show showpage`;

/** Ghostscript, which comes with ocrmypdf, draws the page as one picture. */
const scan = execFileSync("gs", ["-q", "-sDEVICE=pdfimage8", "-r200", "-sOutputFile=-", "-c", PAGE, "quit"]);

describe("a scan, with the real ocrmypdf", () => {
  test("is read, says by what, and is itself unchanged", async () => {
    const master = Buffer.from(scan);
    expect(await extract("scan.pdf", master)).toMatchObject({
      markdown: expect.stringContaining("tide tables of the estuary"),
      pages: 1,
      ocr: expect.stringMatching(/^ocrmypdf \d+\.\d+/),
      flags: ["ocr"],
    });
    expect(master.equals(scan)).toBe(true);
  });

  test("is shelved, with the program noted in its front matter", async () => {
    const cli = (await Cli.holding()).copy({ PATH: process.env.PATH ?? "" });
    const { files } = await cli.add({ "10.1234_tide.7.pdf": scan }, "--merge");
    expect(files).toMatchObject([{ outcome: "shelved", flags: ["ocr"] }]);
    expect(cli.git("grep", "-h", "^ocr", "main", "--", "store/access")).toMatch(
      /^ocr: true\nocr-by: "ocrmypdf/,
    );
  });

  test("is given up at the time limit", async () => {
    expect(await extract("scan.pdf", scan, { ocrTimeMs: 20 })).toMatchObject({
      flag: "no-text",
      reason: expect.stringContaining("OCR was stopped"),
    });
  });

  test("has no text where the program is not installed", async () => {
    const machine = { env: { PATH: "/nowhere" }, now: () => new Date() };
    expect(await extract("scan.pdf", scan, { machine })).toMatchObject({
      flag: "no-text",
      reason: expect.stringContaining("OCRmyPDF"),
    });
  });
});
