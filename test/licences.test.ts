import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

test.each(["dist", "action/dist"])("%s carries PDFium's own notice, and not only its wrapper's", (folder) => {
  const notices = readFileSync(new URL(`../${folder}/LICENSES.txt`, import.meta.url), "utf8");
  expect(notices).toMatch(/The PDFium Authors[\s\S]*The FreeType Project/);
});
