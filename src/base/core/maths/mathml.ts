import temml from "temml";
import { MATHS_CLASSES } from "./style.ts";

const MOST_CHARACTERS = 200_000;
/** With these, a short formula can grow without bound. */
const GROWS =
  /\\(?:[gex]?def|let|futurelet|(?:re)?newcommand|providecommand)(?![a-zA-Z])|at\*?\}\s*\{[^}]{3}/;

const TAG = /<(\/?)([a-z]+)((?: [\w-]+="[^"<>]*")*)>|</g;
const ELEMENT =
  /^(?:math|m(?:[ino]|text|space|row|frac|sqrt|root|style|padded|phantom|enclose|su[bp]|subsup|under|over|underover|multiscripts|prescripts|table|t[rd])|none)$/;
const ATTRIBUTE =
  /^(?:display|displaystyle|scriptlevel|mathvariant|form|fence|separator|stretchy|symmetric|largeop|movablelimits|accent|accentunder|[lr]space|m(?:in|ax)size|linethickness|width|height|depth|voffset|notation|columnalign|columnspan|rowspan)$/;

/** Fine spacing, the choice of a font, and colour, which might not show on the page's own. The meaning needs none. */
const FINE_CLASS =
  /^(?:(?:chr|wbk|ff)-|tml-(?:display|prime|jot|small|\w+-pad|(?:hat|tilde)-\d)$|math(?:cal|scr)$|special-fraction$)/;
const FINE_STYLE = /^(?:padding|margin|display|(?:background-)?color|font-family|math-depth|text-align)\b/;

/** The workbench's policy refuses inline styles, so those that matter become classes. */
const STYLES: [RegExp, string][] = [
  [/^font-weight:bold$/, "maths-bold"],
  [/^font-style:italic$/, "maths-italic"],
  [/^math-depth:0$/, "maths-accent"],
  [/^margin-left:-.*/, "maths-tight"],
  [/^padding-left:1em$/, "maths-column"],
  [/^padding-(left|right):0(?:em|pt)?$/, "maths-flush-$1"],
  [/^border-(top|right|bottom|left):.*/, "maths-rule-$1"],
  [/^border:.*/, "tml-fbox"],
];

/** MathML with no link, id or inline style. Null for bad TeX, and for what could not be shown truly without those. */
export function mathmlOf(tex: string, displayMode: boolean): string | null {
  if (GROWS.test(tex)) return null;
  try {
    const options = { displayMode, throwOnError: true, trust: false };
    const markup = temml.renderToString(tex, { ...options, wrap: "none", maxSize: [4, 40] });
    return markup.length > MOST_CHARACTERS ? null : markup.replace(TAG, inertTag);
  } catch {
    return null;
  }
}

function inertTag(tag: string, closing = "", name = "", attributes = ""): string {
  if (!ELEMENT.test(name)) throw new Error(`${tag} is not plain MathML.`);
  const kept: string[] = [];
  const classes: string[] = [];
  for (const [whole, key = "", value = ""] of attributes.matchAll(/ ([\w-]+)="([^"]*)"/g)) {
    if (key === "class") classes.push(...value.split(" ").filter((one) => one && !FINE_CLASS.test(one)));
    else if (key === "style") classes.push(...value.split(";").flatMap(classesFor));
    else if (ATTRIBUTE.test(key)) kept.push(whole);
    else throw new Error(`${tag} is not plain MathML.`);
  }
  if (!classes.every((one) => Object.hasOwn(MATHS_CLASSES, one))) throw new Error(`${tag} cannot be drawn.`);
  return `<${closing}${name}${kept.join("")}${classes.length > 0 ? ` class="${classes.join(" ")}"` : ""}>`;
}

/** A style that has no class is handed back, and so is refused as an unknown one. */
function classesFor(style: string): string[] {
  const known = STYLES.find(([pattern]) => pattern.test(style));
  if (known) return [style.replace(...known)];
  return style === "" || FINE_STYLE.test(style) ? [] : [style];
}
