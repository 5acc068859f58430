import { flattened } from "../core/words.ts";

const SIGNS: Record<string, string> = {
  "\\": "\\textbackslash{}",
  // BibTeX counts braces even after a backslash, so a lone one would run on into the next entry.
  "{": "\\textbraceleft{}",
  "}": "\\textbraceright{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
};
const COMMANDS: Record<string, string> = {
  i: "\\textit",
  b: "\\textbf",
  sc: "\\textsc",
  sup: "\\textsuperscript",
  sub: "\\textsubscript",
};
/** The markup that CSL allows in a field. */
const MARKED =
  /<(i|b|sc|sup|sub|span)((?<=span) (?:class="nocase"|style="font-variant: ?small-caps;?"))?>(.*?)<\/\1>/;

/** A field of a record as TeX. Letters of every script stay as they are. */
export function texOf(field: string): string {
  const convert = (text: string): string => {
    const marked = MARKED.exec(text);
    if (!marked) return escaped(text);
    const [whole, tag = "", attribute = "", inside = ""] = marked;
    const command = COMMANDS[attribute.includes("small-caps") ? "sc" : tag] ?? "";
    const [before, after] = [text.slice(0, marked.index), text.slice(marked.index + whole.length)];
    return `${convert(before)}${command}{${convert(inside)}}${convert(after)}`;
  };
  return convert(flattened(field).normalize());
}

/** Braces that pair are written as such, since pandoc does not know the commands for lone ones. */
function escaped(text: string): string {
  return text.replace(/\{([^{}]*)\}|[\\{}~^<>&%$#_]/g, (sign, inside?: string) =>
    inside === undefined ? (SIGNS[sign] ?? `\\${sign}`) : `\\{${escaped(inside)}\\}`,
  );
}

export function withoutMarkup(field: string): string {
  return MARKED.test(field) ? withoutMarkup(field.replace(MARKED, "$3")) : field;
}
