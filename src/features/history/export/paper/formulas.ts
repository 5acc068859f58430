import temml from "temml";
import { isSetApart, texOf } from "../../../../base/core/dialect/tex.ts";
import { clip, code } from "../../../../base/core/markdown-text.ts";
import { flattened } from "../../../../base/core/words.ts";
import type { Inline, Warn } from "./paper.ts";

/** What LaTeX knows with amsmath, amssymb and bm, and can do nothing with but set type. */
const COMMANDS = new Set(
  `alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi pi varpi rho
  varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
  frac dfrac tfrac cfrac binom dbinom tbinom over choose sqrt sum prod coprod int iint iiint oint bigcup bigcap bigvee
  bigwedge bigoplus bigotimes bigsqcup limits nolimits substack lim liminf limsup sup inf max min arg det dim exp gcd hom
  ker deg lg ln log Pr sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth mod bmod pmod operatorname
  text textrm textit textbf textsf texttt textnormal mathrm mathit mathbf mathsf mathtt mathcal mathbb mathfrak boldsymbol
  bm rm bf it cal mathop mathbin mathrel mathord displaystyle textstyle scriptstyle hat widehat tilde widetilde bar vec
  dot ddot dddot acute grave breve check mathring overline underline overbrace underbrace overrightarrow overleftarrow
  overset underset stackrel xrightarrow xleftarrow boxed phantom left right middle big Big bigg Bigg bigl bigr Bigl Bigr
  biggl biggr Biggl Biggr langle rangle lfloor rfloor lceil rceil lbrace rbrace lbrack rbrack vert Vert lvert rvert lVert
  rVert backslash quad qquad enspace thinspace dots ldots cdots vdots ddots dotsc dotsb colon pm mp times div cdot ast star
  circ bullet oplus ominus otimes odot oslash cap cup sqcap sqcup uplus vee wedge land lor lnot neg setminus dagger
  ddagger diamond le leq ge geq leqslant geqslant ne neq ll gg lesssim gtrsim nleq ngeq sim simeq approx cong equiv propto
  asymp doteq triangleq prec succ preceq succeq subset supset subseteq supseteq subsetneq nsubseteq sqsubseteq in notin ni
  not mid nmid parallel perp models vdash dashv vDash to gets mapsto longmapsto rightarrow leftarrow leftrightarrow
  Rightarrow Leftarrow Leftrightarrow longrightarrow longleftarrow longleftrightarrow Longrightarrow Longleftarrow
  Longleftrightarrow uparrow downarrow Uparrow Downarrow nearrow searrow hookrightarrow rightleftharpoons leadsto implies
  impliedby iff forall exists nexists emptyset varnothing infty partial nabla hbar ell Re Im wp aleph imath jmath prime
  top bot angle triangle square Box Diamond blacksquare therefore because checkmark complement intercal hline begin end`.split(
    /\s+/,
  ),
);
const ENVIRONMENT = /\\(?:begin|end)\{(?:aligned|gathered|cases|array|smallmatrix|[pbBvV]?matrix)\}/g;

/** A formula with its delimiters. One that could do more than set type, or would stop LaTeX, is shown as its source. */
export function formulaOf(written: string, mayDisplay: boolean, warn: Warn): Inline {
  const display = mayDisplay && isSetApart(written);
  const tex = texOf(written);
  const mathml = isHarmless(tex) ? mathmlOf(tex, display) : null;
  if (mathml) return { type: "formula", tex, display, mathml };
  warn(
    `The formula ${code(clip(flattened(written), 60))} is not in standard LaTeX maths, so it is shown as its source.`,
  );
  return { type: "code", value: flattened(written) };
}

/** `^^5c` is another way to write a backslash. */
function isHarmless(tex: string): boolean {
  const rest = tex.replace(ENVIRONMENT, " ");
  const isKnown = ([, name = ""]: RegExpExecArray): boolean =>
    /^[\\{}|,;:! %#$&_]$/.test(name) || (COMMANDS.has(name) && name !== "begin" && name !== "end");
  const breaksText = /\\text[a-z]*\s*\{[^{}]*(?:(?<!\\)[_^&]|\\[a-zA-Z])/.test(tex);
  return (
    tex !== "" && !tex.includes("^^") && !breaksText && [...rest.matchAll(/\\([a-zA-Z]+|.?)/g)].every(isKnown)
  );
}

function mathmlOf(tex: string, displayMode: boolean): string | null {
  try {
    return temml.renderToString(tex, { displayMode, throwOnError: true, xml: true, wrap: "none" });
  } catch {
    return null;
  }
}
