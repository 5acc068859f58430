import { expect, test } from "vitest";
import { READERS_NOTE } from "../../../../src/base/core/readers-notes.ts";
import { column, pdfOfPlaced } from "../../../support/pdf.ts";
import { read } from "./reading.ts";

const PAGE = column(["The tide rose in spring. The tide fell in autumn."], { x: 100, y: 192 });
/** Over the second "tide". */
const TIDE = "/Rect [245 597 265 610] /QuadPoints [245 610 265 610 245 597 265 597]";
const FELL = "“The tide fell in autumn.”";

async function notesOf(...annotations: string[]): Promise<string[]> {
  const { markdown } = await read("a.pdf", pdfOfPlaced([PAGE], { annotations }));
  return markdown
    .split(READERS_NOTE)
    .slice(1)
    .map((note) => note.trim());
}

test("a highlight of one word that recurs is tied to its own sentence", async () => {
  expect(await notesOf(`/Subtype /Highlight ${TIDE}`)).toEqual([`> Highlighted in: ${FELL}`]);
});

test("marked words that a viewer copied into the comment are not hers", async () => {
  expect(await notesOf(`/Subtype /Highlight ${TIDE} /Contents (tide)`)).toEqual([
    `> Highlighted in: ${FELL}`,
  ]);
});

test("a comment that is written only as rich text is kept", async () => {
  const rich = '<body xmlns="http://www.w3.org/1999/xhtml"><p>Which gauge?</p></body>';
  expect(await notesOf(`/Subtype /Highlight ${TIDE} /RC (${rich})`)).toEqual([
    `Which gauge?\n\n> Highlighted in: ${FELL}`,
  ]);
});

test("handwriting is noted once, and a drawing's lettering is no comment", async () => {
  const ink = "/Subtype /Ink /Rect [60 597 90 610] /InkList [[60 597 90 610]]";
  expect(await notesOf(ink, ink, `/Subtype /Square ${TIDE} /T (AutoCAD SHX Text) /Contents (VALVE)`)).toEqual(
    [expect.stringMatching(/^> Drawn by hand, and not read, beside: “The tide rose/)],
  );
});
