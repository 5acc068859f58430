/** A piece of text on a US Letter page. `y` is its baseline, in points from the top. */
export interface Placed {
  text: string;
  x: number;
  y: number;
  size?: number;
  bold?: boolean;
  /** Degrees anticlockwise. */
  angle?: number;
  /** The name of a font other than the usual two, such as `Symbol`. */
  font?: string;
  /** PDF operators that draw a line or a picture after it. */
  drawing?: string;
}

export interface PdfOptions {
  /** The document's metadata, such as `{ Title: "…", Author: "…" }`. */
  info?: Record<string, string>;
  /** Locks the file with a password that nobody has. */
  encrypted?: boolean;
  /** The ranges of page labels, such as `0 << /S /D /St 417 >>`. */
  labels?: string;
  /** What the first page's annotations hold, such as `/Subtype /Text /Rect [0 0 9 9]`. */
  annotations?: string[];
}

/** Every character is this many times as wide as its type size. */
export const CHARACTER_WIDTH = 0.5;
const [WIDTH, HEIGHT, MARGIN, SIZE, LEADING] = [612, 792, 72, 10, 1.2];

/**
 * A PDF with a text layer, a page for each string. Long lines wrap, a blank line parts paragraphs, and a
 * paragraph that starts with `# ` or `## ` is set as a title or a heading. An empty page stands for a scan.
 */
export function pdfOf(pages: string[], options: PdfOptions = {}): Buffer {
  return pdfOfPlaced(pages.map(typeset), options);
}

/** Lines set one under another, as given. */
export function column(lines: string[], first: Omit<Placed, "text">): Placed[] {
  return lines.map((text, at) => ({ ...first, text, y: first.y + at * LEADING * (first.size ?? SIZE) }));
}

export function typeset(page: string): Placed[] {
  const placed: Placed[] = [];
  let y = MARGIN + SIZE;
  for (const paragraph of page.split(/\n{2,}/)) {
    const mark = /^##? /.exec(paragraph)?.[0] ?? "";
    const size = { "# ": 18, "## ": 13 }[mark] ?? SIZE;
    const room = Math.floor((WIDTH - 2 * MARGIN) / (size * CHARACTER_WIDTH));
    const lines =
      paragraph.slice(mark.length).match(new RegExp(`\\S.{0,${room - 1}}(?=\\s|$)|\\S{${room}}`, "g")) ?? [];
    placed.push(...column(lines, { x: MARGIN, y, size, bold: mark !== "" }));
    y += (lines.length + 1) * LEADING * size;
  }
  if (placed.some((line) => line.y > HEIGHT)) throw new Error("That is more text than one page holds.");
  return placed;
}

/** A PDF that draws each piece where it is placed, in the order given. */
export function pdfOfPlaced(
  pages: Placed[][],
  { info = {}, encrypted = false, labels, annotations = [] }: PdfOptions = {},
): Buffer {
  const objects: string[] = [
    `<< /Type /Catalog /Pages 2 0 R ${labels ? `/PageLabels << /Nums [${labels}] >> ` : ""}>>`,
    "",
  ];
  const add = (body: string): string => `${objects.push(body)} 0 R`;
  const stream = (data: string): string => add(`<< /Length ${data.length} >>\nstream\n${data}\nendstream`);
  const toUnicode = stream(
    unicodeTable(
      pages
        .flat()
        .map(({ text }) => text)
        .join(""),
    ),
  );
  const [regular, bold] = ["Plain", "Plain-Bold"].map((name) => add(font(name, toUnicode)));
  const others = [...new Set(pages.flat().flatMap((placed) => placed.font ?? []))].map(
    (name) => ` /${name} ${add(font(name, toUnicode))}`,
  );
  const annots = annotations.map((entries) => add(`<< /Type /Annot ${entries} >>`)).join(" ");
  const kids = pages.map((page, at) =>
    add(
      `<< /Type /Page /Parent 2 0 R ${at === 0 && annots ? `/Annots [${annots}] ` : ""}/Contents ${stream(page.map(drawn).join("\n"))} >>`,
    ),
  );
  objects[1] = `<< /Type /Pages /Kids [${kids.join(" ")}] /Count ${kids.length} /MediaBox [0 0 ${WIDTH} ${HEIGHT}] /Resources << /Font << /R ${regular} /B ${bold}${others.join("")} >> >> >>`;
  const entries = Object.entries(info).map(([key, value]) => `/${key} <feff${hex(value)}>`);
  const key = `<${"5a".repeat(32)}>`;
  const lock = encrypted
    ? `/ID [${key} ${key}] /Encrypt ${add(`<< /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`)}`
    : "";
  return serialised(objects, `/Root 1 0 R /Info ${add(`<< ${entries.join(" ")} >>`)} ${lock}`);
}

function drawn({ text, x, y, size = SIZE, bold = false, angle = 0, font, drawing }: Placed): string {
  const [cos, sin] = [Math.cos, Math.sin].map((ratio) => ratio((angle * Math.PI) / 180).toFixed(4));
  return `BT /${font ?? (bold ? "B" : "R")} ${size} Tf ${cos} ${sin} ${-Number(sin)} ${cos} ${x} ${HEIGHT - y} Tm <${hex(text)}> Tj ET${drawing ? ` ${drawing}` : ""}`;
}

function hex(text: string): string {
  return Buffer.from(text, "utf16le").swap16().toString("hex");
}

/** A font with no outlines, whose character codes are UTF-16 units. */
function font(name: string, toUnicode: string): string {
  const descriptor = `<< /Type /FontDescriptor /FontName /${name} /Flags 32 /FontBBox [0 -200 500 800] >>`;
  const system = "<< /Registry (Adobe) /Ordering (Identity) /Supplement 0 >>";
  const glyphs = `<< /Type /Font /Subtype /CIDFontType2 /BaseFont /${name} /CIDSystemInfo ${system} /DW ${CHARACTER_WIDTH * 1000} /FontDescriptor ${descriptor} >>`;
  return `<< /Type /Font /Subtype /Type0 /BaseFont /${name} /Encoding /Identity-H /DescendantFonts [${glyphs}] /ToUnicode ${toUnicode} >>`;
}

function unicodeTable(text: string): string {
  const pairs = [...new Set(text.split(""))].map((unit) => `<${hex(unit)}> <${hex(unit)}>`);
  return `begincmap 1 begincodespacerange <0000> <ffff> endcodespacerange ${pairs.length} beginbfchar ${pairs.join(" ")} endbfchar endcmap`;
}

function serialised(objects: string[], trailer: string): Buffer {
  let file = "%PDF-1.4\n%\u00e2\u00e3\u00cf\u00d3\n";
  let index = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  objects.forEach((body, at) => {
    index += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${at + 1} 0 obj\n${body}\nendobj\n`;
  });
  const ending = `trailer\n<< /Size ${objects.length + 1} ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + index + ending, "latin1");
}
