import { expect, test } from "vitest";
import { extract } from "../../../../src/features/holdings/extract/extract.ts";
import { pdfOf } from "../../../support/pdf.ts";
import { PROSE } from "./reading.ts";

const sprawling = Buffer.from(`<html>${"<p><b>ebb</b></p>".repeat(1_000_000)}`);

test("a file that takes too much time or memory is stopped, and the next is read", async () => {
  const [slow, greedy, next] = await Promise.all([
    extract("slow.html", sprawling, { timeMs: 50 }),
    extract("greedy.html", sprawling, { memoryBytes: 200 * 1024 * 1024 }),
    extract("next.pdf", pdfOf([PROSE])),
  ]);
  expect(slow).toMatchObject({ flag: "over-limit", reason: expect.stringContaining("0.05 seconds") });
  expect(greedy).toMatchObject({ flag: "over-limit", reason: expect.stringContaining("200 MiB of memory") });
  expect(next).toMatchObject({ markdown: expect.stringContaining(PROSE) });
});
