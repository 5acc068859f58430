export type Breaches = Generator<string>;

export function* once(found: unknown[], what: string): Breaches {
  if (found.length !== 1) yield `${what}: ${found.length}, and not 1.`;
}
