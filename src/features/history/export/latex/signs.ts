/** How pdfLaTeX is to set the characters that it does not know. */

const MATHS = String.raw`α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ϑ\vartheta ι\iota κ\kappa
  λ\lambda μ\mu µ\mu ν\nu ξ\xi οo π\pi ρ\rho σ\sigma ς\varsigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi ω\omega
  Α\mathrm{A} Β\mathrm{B} Γ\Gamma Δ\Delta ∆\Delta Ε\mathrm{E} Ζ\mathrm{Z} Η\mathrm{H} Θ\Theta Ι\mathrm{I} Κ\mathrm{K}
  Λ\Lambda Μ\mathrm{M} Ν\mathrm{N} Ξ\Xi Ο\mathrm{O} Π\Pi Ρ\mathrm{P} Σ\Sigma Τ\mathrm{T} Υ\Upsilon Φ\Phi Χ\mathrm{X} Ψ\Psi
  Ω\Omega ≤\leq ≥\geq ⩽\leqslant ⩾\geqslant ≠\neq ≈\approx ≃\simeq ≅\cong ∼\sim ≡\equiv ∝\propto ≪\ll ≫\gg ≲\lesssim
  ≳\gtrsim −- ±\pm ∓\mp ×\times ÷\div ·\cdot ⋅\cdot ∙\bullet ∗\ast ∘\circ °{}^\circ ′{}^\prime ″{}^{\prime\prime} ∞\infty
  ∂\partial ∇\nabla √\surd ∑\sum ∏\prod ∫\int ∈\in ∉\notin ⊂\subset ⊃\supset ⊆\subseteq ⊇\supseteq ∪\cup ∩\cap ∅\emptyset
  ∀\forall ∃\exists ¬\neg ∧\wedge ∨\vee ⊕\oplus ⊗\otimes ⊥\perp ∥\parallel ∣\mid ∴\therefore ∠\angle →\rightarrow
  ←\leftarrow ↔\leftrightarrow ↑\uparrow ↓\downarrow ⇒\Rightarrow ⇐\Leftarrow ⇔\Leftrightarrow ↦\mapsto ⇌\rightleftharpoons
  ⟨\langle ⟩\rangle ⋯\cdots ℓ\ell ℏ\hbar ℝ\mathbb{R} ℕ\mathbb{N} ℤ\mathbb{Z} ℚ\mathbb{Q} ℂ\mathbb{C} ✓\checkmark ✔\checkmark
  ✗\times □\square ■\blacksquare ★\bigstar △\triangle ⁄/ ℃{}^\circ\mathrm{C}`;
const SIGNS = new Map(
  MATHS.split(/\s+/).map((entry) => [entry.charAt(0), `\\ensuremath{${entry.slice(1)}}`]),
);
const ACCENTS: Record<string, string> = {
  "\u0300": "`",
  "\u0301": "'",
  "\u0302": "^",
  "\u0303": "~",
  "\u0304": "=",
  "\u0306": "u",
  "\u0307": ".",
  "\u0308": '"',
  "\u030a": "r",
  "\u030c": "v",
  "\u0323": "d",
  "\u0327": "c",
  "\u0328": "k",
  "\u0331": "b",
};
const KNOWN =
  /[\0-\x7f\u00a0-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017eȘșȚț–—‘’‚“”„†‡•…‰‹›€™]/;

/** Null where LaTeX knows the character, and undefined where it cannot be set in these fonts. */
export function texFor(character: string): string | null | undefined {
  const sign = SIGNS.get(character);
  if (sign) return sign;
  if (KNOWN.test(character)) return null;
  if (/\p{Zs}/u.test(character)) return "\\,";
  if (/\p{Cf}|\p{Variation_Selector}/u.test(character)) return "{}";
  if (/[‐‑‒]/.test(character)) return "-";
  const [base = "", ...marks] = character.normalize("NFD");
  if (/[a-z]/i.test(base) && marks.every((mark) => mark in ACCENTS))
    return marks.reduce((inner, mark) => `\\${ACCENTS[mark]}{${inner}}`, base);
  const plain = character.normalize("NFKC").replace("−", "-").replace("⁄", "/");
  if (!/^[\w+=()/-]+$/.test(plain) || plain.includes("_")) return undefined;
  if (/[\u2070-\u207f]/.test(character)) return `\\ensuremath{{}^{${plain}}}`;
  if (/[\u2080-\u209c]/.test(character)) return `\\ensuremath{{}_{${plain}}}`;
  return /[\u2150-\u217f\ufb00-\ufb06]/.test(character) ? plain : undefined;
}
