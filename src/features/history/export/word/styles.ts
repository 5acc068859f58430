import type { IParagraphStyleOptions, IStylesOptions } from "docx";

/** Word measures type in half points, and the page in twentieths of a point. */
export const INDENT = 720;
/** Between the margins of an A4 page. */
export const TEXT_WIDTH = 9026;
export const CODE_FONT = "Courier New";

function heading(size: number, italics = false): Omit<IParagraphStyleOptions, "id"> {
  return {
    run: { size, bold: true, italics, color: "000000" },
    paragraph: { keepNext: true, spacing: { before: 280, after: 120 } },
  };
}

function named(name: string, looks: Omit<IParagraphStyleOptions, "id">): IParagraphStyleOptions {
  return { id: name.replace(" ", ""), name, basedOn: "Normal", quickFormat: true, ...looks };
}

/** All looks are in named styles, so that she can change each in one place. */
export const STYLES: IStylesOptions = {
  default: {
    document: {
      run: { font: "Times New Roman", size: 24 },
      paragraph: { spacing: { after: 140, line: 276, lineRule: "auto" } },
    },
    title: { run: { size: 36, bold: true }, paragraph: { spacing: { after: 280 } } },
    heading1: heading(30),
    heading2: heading(26),
    heading3: heading(24),
    heading4: heading(24, true),
    heading5: heading(24, true),
    heading6: heading(24, true),
  },
  paragraphStyles: [
    { id: "Normal", name: "Normal", quickFormat: true },
    named("Quote", { paragraph: { indent: { left: INDENT, right: INDENT } } }),
    named("Source Code", { run: { font: CODE_FONT, size: 20 } }),
    named("Table Text", {
      run: { size: 22 },
      paragraph: { spacing: { before: 40, after: 40, line: 240, lineRule: "auto" } },
    }),
    named("Bibliography", { paragraph: { indent: { left: INDENT, hanging: INDENT } } }),
  ],
};
