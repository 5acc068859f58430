import type { ProviderName } from "./provider.ts";

/** In tokens. `output` is what one call may write unless its seat says otherwise, and includes thinking. */
export interface Capacity {
  context: number;
  output: number;
}

const ROOM_TO_THINK = 64_000;

/** By name, the first that matches. Any other is taken to hold 200,000. */
const HOSTED: [RegExp, Capacity][] = [
  [/^claude-[a-z]+-[5-9]/, { context: 1_000_000, output: ROOM_TO_THINK }],
  [/^claude-opus-4-(?:[01]|20)/, { context: 200_000, output: 32_000 }],
  [/^gpt-4/, { context: 128_000, output: 16_000 }],
  [/^gpt-[5-9]/, { context: 272_000 + ROOM_TO_THINK, output: ROOM_TO_THINK }],
];

/** The few hosted models that take text alone. */
export const TEXT_ONLY = /^(?:gpt-3|gpt-4(?:-\d{4}|-32k|$)|o[13]-mini|o1-preview)/;

/** A compatible server cannot be asked, so its context is whatever carrel.yml says. */
export function capacityOf(
  named: { provider: ProviderName; model: string } | null,
  compatibleContext: number,
): Capacity {
  if (named?.provider === "compatible")
    return {
      context: compatibleContext,
      output: Math.min(ROOM_TO_THINK, Math.max(16_000, Math.floor(compatibleContext / 4))),
    };
  return (
    HOSTED.find(([name]) => name.test(named?.model ?? ""))?.[1] ?? { context: 200_000, output: ROOM_TO_THINK }
  );
}
