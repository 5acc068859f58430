import { parseDocument, visit } from "yaml";

const BLOCK = /^---[ \t]*\n((?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const FENCE = /^(?:---+|\+\+\+)[ \t]*(?:\n|$)/;
const MAX_BLOCK_CHARS = 256 * 1024;
const MAX_ALIASES = 50;

export interface SplitNote {
  fields: Record<string, unknown>;
  /** Never opens with a fence, so that it cannot be taken for a second block of front matter. */
  body: string;
}

/** Parts a note from its front matter. A block that is not a sound YAML mapping stays, as text. */
export function splitFrontMatter(text: string): SplitNote {
  const note = withoutLeadingBlanks(text);
  const block = blockOf(note);
  const fields = block && fieldsOf(block.inside);
  if (!block || !fields) return { fields: {}, body: unfenced(note) };
  const body = unfenced(block.rest);
  return { fields, body: body.trim() === "" ? unfenced(block.inside) : body };
}

function blockOf(text: string): { inside: string; rest: string } | null {
  const match = BLOCK.exec(text.slice(0, MAX_BLOCK_CHARS));
  return match && { inside: match[1] ?? "", rest: text.slice(match[0].length) };
}

function unfenced(text: string): string {
  let body = withoutLeadingBlanks(text);
  while (FENCE.test(body)) {
    const block = body.includes("\n---") ? blockOf(body) : null;
    // A closing fence would turn the line above it into a heading.
    const isFieldLike = block !== null && /^[^\n]*[:=]/.test(block.inside);
    body = withoutLeadingBlanks(isFieldLike ? `${block.inside}\n${block.rest}` : body.replace(FENCE, ""));
  }
  return body;
}

function withoutLeadingBlanks(text: string): string {
  const firstMark = text.search(/\S/);
  return firstMark < 0 ? "" : text.slice(text.lastIndexOf("\n", firstMark) + 1);
}

function fieldsOf(source: string): Record<string, unknown> | null {
  try {
    const document = parseDocument(source, { logLevel: "silent", resolveKnownTags: false, merge: true });
    if (document.errors.length > 0) return null;
    visit(document, {
      Scalar(_key, node) {
        // As numbers, 1503.07580 and 0306406152 would lose digits, and .inf has no JSON form.
        if (typeof node.value === "number" && JSON.stringify(node.value) !== node.source)
          node.value = node.source;
        if (typeof node.value === "string") node.value = node.value.replace(/\p{Cs}/gu, "\ufffd");
      },
    });
    const json = JSON.stringify(document.toJS({ maxAliasCount: MAX_ALIASES }));
    if (json.length > 4 * MAX_BLOCK_CHARS || !json.startsWith("{")) return null;
    return JSON.parse(json);
  } catch {
    return null;
  }
}

/** The value of the first of `names` that the note gives, in whatever case it spells it. */
export function fieldOf(fields: Record<string, unknown>, ...names: string[]): unknown {
  const entries = Object.entries(fields).filter(([, value]) => value !== null && value !== "");
  return names.flatMap((name) => entries.filter(([key]) => key.toLowerCase() === name))[0]?.[1];
}
