import { expect, test } from "vitest";
import { attachedIn } from "../../../src/features/attachments/links.ts";

const WEB = "https://forge.example";
const ID = "52a985e4-ea6e-4b18-8dc4-ed73d6c919f0";

test.each([
  [`[a.pdf](/attachments/${ID})`, ID, "a.pdf", false],
  [`[a \\[2\\].pdf](attachments/${ID})`, ID, "a [2].pdf", false],
  [`[a.JPG](${WEB}/ada/library/attachments/${ID})`, ID, "a.JPG", true],
  [`![chart](/attachments/${ID})`, ID, "chart", true],
  [`<img width="4" alt="Image" src="${WEB}/user-attachments/assets/${ID}" />`, ID, "Image", true],
  [`[a.pdf](${WEB}/user-attachments/files/123/a.pdf)`, "123", "a.pdf", false],
])("%s is an attachment", (text, id, name, isPicture) => {
  expect(attachedIn(`See ${text}, or ${text}.`, WEB)).toEqual([{ id, name, isPicture }]);
});

test.each([
  `[a.pdf](https://elsewhere.example/attachments/${ID})`,
  `[a.pdf](//elsewhere.example/attachments/${ID})`,
  `[a.pdf](${WEB}.elsewhere.example/files/123/a.pdf)`,
  `[a.pdf](${WEB}/ada/library/blob/main/files/2019/a.pdf)`,
  `> [a.pdf](/attachments/${ID})`,
  `\`[a.pdf](/attachments/${ID})\``,
  `<!-- ![a](/attachments/${ID}) -->`,
])("%s is not", (text) => {
  expect(attachedIn(text, WEB)).toEqual([]);
});
