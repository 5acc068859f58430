/** Those that stand alone in LaTeX, by the ones that may stand inside a formula. */
const INNER: Record<string, string> = {
  align: "aligned",
  eqnarray: "aligned",
  split: "aligned",
  gather: "gathered",
  multline: "gathered",
};

/** Whether a formula, with its delimiters, asks for a line of its own. */
export function isSetApart(written: string): boolean {
  return /^(?:\$\$|\\\[|\\begin)/.test(written);
}

/** A formula's TeX, on one line, without its delimiters, labels or automatic numbers. */
export function texOf(written: string): string {
  const tex = written
    .replace(/^(?:\$\$?|\\[([])([\s\S]*?)(?:\$\$?|\\[)\]])$/, "$1")
    .replace(/\\(?:begin|end)\{equation\*?\}|\\label\{[\w:.-]*\}|\\(?:nonumber|notag)\b/g, "")
    .replace(/(?<=\\(?:begin|end)\{)([a-z]+)\*?(?=\})/g, (_, name: string) => INNER[name] ?? name)
    .replace(/\\tag\{([^{}]*)\}/g, "\\qquad\\text{($1)}")
    .replace(/\\([lg])t\b/g, (_, side: string) => (side === "l" ? "<" : ">"))
    .replace(/\\[\s\S]|[%#$]/g, (mark) => (mark.length === 1 ? `\\${mark}` : mark))
    .replace(/\s+/g, " ")
    .trim();
  if (tex.includes("\\begin") || !/\\\\|(?<!\\)&/.test(tex.replace(/\\substack\{.*?\}/g, ""))) return tex;
  return `\\begin{aligned}${tex}\\end{aligned}`;
}
