import { z } from "zod";

export const OperatorName = z
  .string()
  .regex(/^[a-z]+(-[a-z]+)*$/, "must be lower-case words joined by hyphens");

export const Sign = z.enum(["positive", "negative", "zero"]);
export type Sign = z.infer<typeof Sign>;

export const Operator = z.strictObject({
  /** The name, symbol and symmetry are part of every edge that uses them, so they never change. */
  name: OperatorName,
  symbol: z.string().regex(/^[^\s∵]{1,16}$/u, "must be a short mark with no space in it"),
  symmetric: z.boolean().default(false),
  transitive: z.boolean().default(false),
  says: z.string().min(1),
  /** The words that stand between the two nodes when an edge is read aloud. */
  reads: z.string().min(1),
  "verify-by": z.string().min(1),
  /** The weaker operator to file when no mechanism is given. */
  "without-mechanism": OperatorName.optional(),
  /** Whether more of the subject goes with more of the object, with less, or was found to make no difference. */
  sign: Sign.optional(),
  /** The sign is that of an effect of the subject on the object, and not only of an association. */
  causal: z.boolean().optional(),
  /** Only operators that join nodes are offered to agents. */
  joins: z.enum(["nodes", "edges"]).default("nodes"),
});
export type Operator = z.infer<typeof Operator>;

export const DEFAULT_OPERATOR = "related";
export const CONTRADICTS = "contradicts";
export const SUPERSEDES = "supersedes";

export const Legend = z
  .strictObject({ operators: z.array(Operator) })
  .superRefine(({ operators }, context) => {
    const complain = (path: (string | number)[], message: string): void =>
      context.addIssue({ code: "custom", path: ["operators", ...path], message });
    const names = operators.map((operator) => operator.name);
    if (!names.includes(DEFAULT_OPERATOR))
      complain([], `must include the default operator, ${DEFAULT_OPERATOR}`);
    operators.forEach((operator, place) => {
      for (const field of ["name", "symbol"] as const) {
        if (operators.findIndex((other) => other[field] === operator[field]) < place) {
          complain([place, field], "is already used by another operator");
        }
      }
      const weaker = operator["without-mechanism"];
      if (weaker && !names.includes(weaker)) complain([place, "without-mechanism"], "names no operator");
      else if (weaker && operator.sign && operators[names.indexOf(weaker)]?.sign !== operator.sign)
        complain([place, "without-mechanism"], "must name an operator with the same sign, or be left out");
      if (operator.causal && (!operator.sign || operator.symmetric))
        complain([place, "causal"], "is only for an operator that has a sign and is not symmetric");
    });
  });
export type Legend = z.infer<typeof Legend>;

export function operatorNamed(legend: Legend, name: string): Operator | null {
  return legend.operators.find((operator) => operator.name === name) ?? null;
}

/** A legend from before there were signs has none, and its library keeps the rules of that time. */
export function hasSigns({ operators }: Legend): boolean {
  return operators.some(({ sign }) => sign);
}

/** By its name or its symbol, in any case. An exact spelling comes first. */
export function operatorWritten({ operators }: Legend, written: string): Operator | null {
  const folded = (text: string): string =>
    text
      .normalize("NFC")
      .toLowerCase()
      .replace(/[\s_]+/g, "-");
  return (
    operators.find(({ name }) => name.toUpperCase() === written) ??
    operators.find(({ symbol }) => symbol === written) ??
    operators.find(({ name, symbol }) => [name, folded(symbol)].includes(folded(written))) ??
    null
  );
}
