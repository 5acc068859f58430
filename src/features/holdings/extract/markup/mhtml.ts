import iconv from "iconv-lite";
import { type Extraction, unreadable } from "../extraction.ts";
import { decodeMarkup, readPage } from "./html.ts";

interface Part {
  headers: string;
  /** One character to a byte. */
  body: string;
}

/** A page saved as one file by Chrome, Edge or Word: a MIME message of the page, its style sheets and its pictures. */
export function readMhtml(bytes: Buffer): Extraction {
  const message = partOf(bytes.toString("latin1"));
  const boundary = /boundary=(?:"([^"]+)"|([^\s;]+))/i.exec(message.headers)?.slice(1).join("");
  const pieces = boundary ? `\n${message.body}`.split(`\n--${boundary}`).slice(1) : [];
  const parts = boundary ? pieces.slice(0, -1).map(partOf) : [message];
  const ofType = (type: string): Part[] =>
    parts.filter((part) => header(part, "type").toLowerCase().startsWith(type));
  const [page] = ofType("text/html");
  if (!page) return unreadable("truncated", "The web archive holds no whole page.", "Save the page again.");
  const sheets = new Map(ofType("text/css").map((part) => [header(part, "location"), part]));
  const content = contentOf(page);
  const charset = /charset="?([\w-]+)/i.exec(header(page, "type"))?.[1]?.toLowerCase() ?? "";
  const decoded =
    iconv.encodingExists(charset) && !/^(?:utf|unicode|us-ascii|iso-8859-1$)/.test(charset)
      ? { text: iconv.decode(content, charset), encoding: charset }
      : decodeMarkup(content);
  return readPage(decoded, (address) => {
    const sheet = sheets.get(address);
    return sheet ? contentOf(sheet).toString() : "";
  });
}

function partOf(text: string): Part {
  const end = /\r?\n\r?\n/.exec(text);
  return {
    headers: text.slice(0, end?.index).replace(/\r?\n[ \t]+/g, " "),
    body: end ? text.slice(end.index + end[0].length) : "",
  };
}

function header({ headers }: Part, name: string): string {
  return new RegExp(`^content-${name}:(.*)`, "im").exec(headers)?.[1]?.trim() ?? "";
}

function contentOf(part: Part): Buffer {
  const encoding = header(part, "transfer-encoding").toLowerCase();
  if (encoding !== "quoted-printable")
    return Buffer.from(part.body, encoding === "base64" ? "base64" : "latin1");
  const unquoted = part.body.replace(/=(?:\r?\n|\r?$|([\da-f]{2}))/gi, (_all, hex) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : "",
  );
  return Buffer.from(unquoted, "latin1");
}
