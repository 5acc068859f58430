import type { Shown } from "../shown.ts";
export function chooseSentences(_question: string, passages: Shown[]): number[] {
  return passages[0]?.sentences.slice(0, 2).map(({ n }) => n) ?? [];
}
