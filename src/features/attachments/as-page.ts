/** A picture as a PDF's image: its size, the entries that say how to decode it, and its data. */
interface Image {
  width: number;
  height: number;
  entries: string;
  data: Buffer;
  /** Clockwise, in degrees. */
  turn: number;
  /** The function that lays a translucent pixel on white. */
  onWhite?: string | undefined;
}

const PNG = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
const JPEG = Buffer.from([0xff, 0xd8, 0xff]);
const SPACES: Record<number, string> = { 1: "/DeviceGray", 3: "/DeviceRGB", 4: "/DeviceCMYK" };
/** By a PNG's colour type. */
const CHANNELS: Record<number, number> = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };
/** By Exif's orientation. A phone stores a photograph as its sensor lay. */
const TURNS: Record<number, number> = { 3: 180, 6: 90, 8: 270 };

/**
 * A PNG or JPEG file as a PDF of one page, or null if it is neither, or is damaged. A PDF holds the data of both as it
 * is, so the confined reader that draws pages can decode and shrink a picture, and nothing is decoded here.
 */
export function asPage(bytes: Buffer): Buffer | null {
  try {
    const opens = (signature: Buffer): boolean => bytes.subarray(0, signature.length).equals(signature);
    const image = opens(PNG) ? fromPng(bytes) : opens(JPEG) ? fromJpeg(bytes) : null;
    return image?.width && image.height && image.data.length > 0 ? pdfOf(image) : null;
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}

function fromPng(bytes: Buffer): Image | null {
  const [width, height] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  const [depth, type, isInterlaced] = [bytes.readUInt8(24), bytes.readUInt8(25), bytes.readUInt8(28)];
  const channels = CHANNELS[type];
  if (!channels || isInterlaced) return null;
  const data: Buffer[] = [];
  let palette = "";
  for (let at = PNG.length, name = ""; name !== "IEND"; ) {
    const end = at + 8 + bytes.readUInt32BE(at);
    name = bytes.toString("latin1", at + 4, at + 8);
    if (name === "IDAT") data.push(bytes.subarray(at + 8, end));
    if (name === "PLTE") palette = bytes.toString("hex", at + 8, end);
    at = end + 4;
  }
  const colours = channels % 2 === 0 ? channels - 1 : channels;
  const blend = `${channels} -1 roll 1 sub 1 index mul 1 add exch `.repeat(colours);
  const bounds = (length: number): string => `[${"0 1 ".repeat(length)}]`;
  const program = `{ ${blend}pop }`;
  const onWhite =
    colours < channels
      ? `<< /FunctionType 4 /Domain ${bounds(channels)} /Range ${bounds(colours)} /Length ${program.length} >>\nstream\n${program}\nendstream`
      : undefined;
  const space = onWhite
    ? `[/DeviceN [${["/A", "/B", "/C", "/D"].slice(0, channels).join(" ")}] ${SPACES[colours]} 6 0 R]`
    : type === 3
      ? `[/Indexed /DeviceRGB ${palette.length / 6 - 1} <${palette}>]`
      : SPACES[colours];
  const rows = `<< /Predictor 15 /Colors ${channels} /BitsPerComponent ${depth} /Columns ${width} >>`;
  const entries = `/ColorSpace ${space} /BitsPerComponent ${depth} /Filter /FlateDecode /DecodeParms ${rows}`;
  return { width, height, entries, data: Buffer.concat(data), turn: 0, onWhite };
}

function fromJpeg(data: Buffer): Image | null {
  let turn = 0;
  for (let at = 2; data.readUInt8(at) === 0xff; at += 2 + data.readUInt16BE(at + 2)) {
    const marker = data.readUInt8(at + 1);
    if (marker === 0xe1 && data.toString("latin1", at + 4, at + 8) === "Exif")
      turn = turnIn(data.subarray(at + 10));
    if (marker < 0xc0 || marker > 0xc2) continue;
    const space = SPACES[data.readUInt8(at + 9)];
    const entries = `/ColorSpace ${space} /BitsPerComponent 8 /Filter /DCTDecode`;
    return space
      ? { width: data.readUInt16BE(at + 7), height: data.readUInt16BE(at + 5), entries, data, turn }
      : null;
  }
  return null;
}

function turnIn(exif: Buffer): number {
  const number = (at: number, length: number): number =>
    exif[0] === 0x49 ? exif.readUIntLE(at, length) : exif.readUIntBE(at, length);
  const first = number(4, 4);
  for (let tag = 0, at = first + 2; tag < number(first, 2); tag++, at += 12)
    if (number(at, 2) === 0x0112) return TURNS[number(at + 8, 2)] ?? 0;
  return 0;
}

function pdfOf({ width, height, entries, data, turn, onWhite = "null" }: Image): Buffer {
  const drawing = `${width} 0 0 ${height} 0 0 cm /I Do`;
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 ${width} ${height}] /Rotate ${turn} /Contents 4 0 R /Resources << /XObject << /I 5 0 R >> >> >>`,
    `<< /Length ${drawing.length} >>\nstream\n${drawing}\nendstream`,
    `<< /Subtype /Image /Width ${width} /Height ${height} ${entries} /Length ${data.length} >>\nstream\n${data.toString("latin1")}\nendstream`,
    onWhite,
  ];
  let pdf = "%PDF-1.7\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [place, object] of objects.entries()) {
    table += `${String(pdf.length).padStart(10, "0")} 00000 n \n`;
    pdf += `${place + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${pdf.length}\n%%EOF\n`;
  return Buffer.from(pdf + table + trailer, "latin1");
}

/** Whether a sound file is a PNG whose sides are no longer than this. */
export function isPngWithin(bytes: Buffer, side: number): boolean {
  return bytes[0] === PNG[0] && Math.max(bytes.readUInt32BE(16), bytes.readUInt32BE(20)) <= side;
}
