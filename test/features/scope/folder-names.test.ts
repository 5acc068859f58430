import { expect, test } from "vitest";
import { isTelling } from "../../../src/features/holdings/intake/folder-names.ts";

test.each(["Sleep trials", "x-linked", "COVID19", "Temperature", "Thesis chapter 2", "睡眠", "Zinc papers"])(
  "the folder %s is offered as a tag",
  (name) => expect(isTelling(name)).toBe(true),
);

test.each([
  ...["", "Downloads", "New folder (2)", "My PDFs", "tmp.Xk3fQ9", "tmpa8x_k2lq", "2024-05-01"],
  ...["7XK2M9QD", "2101.00001v2", "A page_files", "drive-download-20240501T101500Z-001"],
])("the folder %s is not", (name) => expect(isTelling(name)).toBe(false));
