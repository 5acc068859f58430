import { createContext, Script } from "node:vm";
import { toHtml } from "hast-util-to-html";
import { isSetApart, texOf } from "../dialect/tex.ts";
import { mathmlOf } from "./mathml.ts";

const MOST_MS = 1000;
/** More signs than this may not fit across a phone. */
const SIGNS_THAT_FIT = 20;
/** Two characters that Unicode sets aside for a program's own use. They carry a highlight through the Markdown. */
const [OPEN, CLOSE] = ["\ufdd0", "\ufdd1"];
const HIGHLIGHT = /[\ufdd0\ufdd1]/g;

const CALL = new Script("work()");
const CALLER = createContext({});

/** The HTML of a text's formulas, each given with its delimiters. One that is missing from the answer stays as written. */
export function typeset(formulas: string[]): Map<string, string> {
  const done = new Map<string, string>();
  if (formulas.length === 0) return done;
  CALLER.work = (): void => {
    for (const written of new Set(formulas)) {
      const html = formulaHtml(written);
      if (html) done.set(written, html);
    }
  };
  try {
    // Nested TeX can take exponential time, and only this stops a function that does not return.
    CALL.runInContext(CALLER, { timeout: MOST_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
  }
  return done;
}

function formulaHtml(marked: string): string | null {
  const written = marked.replace(HIGHLIGHT, "");
  const [tex, displayed] = [texOf(written), isSetApart(written)];
  const [, opening, inner] = /^(<math[^>]*>)(.+)<\/math>$/s.exec(mathmlOf(tex, displayed) ?? "") ?? [];
  if (!inner) return null;
  const source = `<annotation encoding="application/x-tex">${toHtml({ type: "text", value: written })}</annotation>`;
  const scrolls =
    displayed || tex.replace(/\\[a-zA-Z]+/g, "x").replace(/[{}^_ ]/g, "").length > SIGNS_THAT_FIT;
  const span = `<span class="maths${displayed ? " displayed" : ""}"${scrolls ? ' tabindex="0"' : ""}>`;
  // A highlight that begins or ends inside a formula takes in all of it.
  const marks = marked.match(HIGHLIGHT) ?? [];
  const [before, after] = [marks[0] === OPEN ? OPEN : "", marks.at(-1) === CLOSE ? CLOSE : ""];
  return `${before}${span}${opening}<semantics><mrow>${inner}</mrow>${source}</semantics></math></span>${after}`;
}
