import { escaped, type Formula, formulaAsCode } from "../core/dialect/portable.ts";

/** What the outbound filter acts on. It leaves code alone, so a formula with any of this is written as text. */
const FILTERED = /@|#\d|gh-\d|:\/\/|!\[|<[!?]|<(?:img|image|picture|source)\b|&#?\w+;/i;

/** What a forge would take for Markdown before it looks for formulas. */
const MARKUP = /[*~[\]|&\n]|\\[^a-z]|<[a-z/]|(?<![a-z\d])_|_(?![a-z\d])/i;

/**
 * GitHub and Gitea typeset what is between dollar signs, and have forms of it that Markdown does not touch.
 * They know no other delimiters, so other formulas are shown as code.
 */
export function formulaOnForge(formula: Formula): string {
  const { text, inTable, standsAlone } = formula;
  if (FILTERED.test(text)) return escaped(text.replaceAll("\n", " "));
  const [, dollars, tex = ""] = /^(\${1,2})(.*?)\1$/s.exec(text) ?? [];
  if (!dollars) return formulaAsCode(formula);
  if (!MARKUP.test(tex)) return text;
  if (dollars === "$$") return standsAlone ? `\`\`\`math\n${tex.trim()}\n\`\`\`` : formulaAsCode(formula);
  // In a cell a bar must be escaped, and Gitea would typeset that as a double bar.
  return inTable && tex.includes("|")
    ? formulaAsCode(formula)
    : `$${formulaAsCode({ text: tex, inTable, standsAlone: false })}$`;
}
