const VEILED = /^x--((?:[0-9a-f]{2})+)$/;

/** Personal words as files hold them. Hex keeps them from a passing eye and from a search; it is not encryption. */
export function veil(text: string): string {
  return `x--${Buffer.from(text).toString("hex")}`;
}

/** Null when the text is not veiled. */
export function unveil(text: string): string | null {
  const hex = VEILED.exec(text)?.[1];
  return hex ? Buffer.from(hex, "hex").toString() : null;
}
