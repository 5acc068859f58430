/** "1 edge", "3 edges". */
export function count(number: number, noun: string, plural: string = `${noun}s`): string {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

/** "a", "a and b", "a, b and c". */
export function series(items: string[], conjunction: "and" | "or" = "and"): string {
  return items.length < 2
    ? items.join("")
    : `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

/** Joins the parts that are present as Markdown paragraphs. */
export function paragraphs(...parts: (string | null | undefined | false)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** Lower-case letters and digits of any script, joined by hyphens. Latin letters lose their accents. */
export function hyphenated(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/(?<=[a-z])\p{M}+|['’]/gu, "")
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "")
    .normalize("NFC");
}

export function bullets(lines: string[]): string {
  return lines.map((line) => `- ${line}`).join("\n");
}

/** On one line, with single spaces, and no control character or half of a surrogate pair. */
export function flattened(text: string): string {
  return text.replace(/[\s\p{Cc}\p{Cs}]+/gu, " ").trim();
}
