const SIGNS = new Map(
  `pm=± mp=∓ times=× cdot=· div=÷ le=≤ leq=≤ leqslant=≤ ge=≥ geq=≥ geqslant=≥ lt=< gt=> ne=≠ neq=≠ sim=∼ approx=≈
  mu=μ upmu=μ %=%`
    .split(/\s+/)
    .map((pair) => pair.split("=") as [string, string]),
);

/** The character for a formula that is one sign and belongs to the number beside it, as in `$-$0.35`. */
export function signOf(tex: string): string | undefined {
  const bare = tex.replace(/\\[,;:! ]|[\s{}]/g, "");
  if (bare === "^\\circ") return "°";
  if (bare === "-") return "−";
  if (/^[+<>=.,/]$/.test(bare)) return bare;
  return bare.startsWith("\\") ? SIGNS.get(bare.slice(1)) : undefined;
}
