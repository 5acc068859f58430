import { z } from "zod";
import { plain } from "../../../base/core/markdown-text.ts";
import { paragraphs, series } from "../../../base/core/words.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import { legible } from "../../../kernel/disclosure/reading.ts";
import { castFileOf } from "../casts.ts";
import type { Named } from "../engine/bench.ts";
import { Page } from "../engine/page.ts";
import { asHeard } from "../engine/said.ts";
import { voiceOf } from "../voices/voice-file.ts";
import type { Members, Part } from "./members.ts";

/** In the order in which the minutes give them. */
export const VOICES = ["scout", "precedent", "steward", "dissenter", "beginner"] as const satisfies Part[];

export interface Called {
  parts: Part[];
  uncalled: Named[];
  /** Who was called and why, and who was not. */
  page: Page;
  pieces: Piece[];
}

/** The convener calls only the voices that are needed, and says why. */
export async function callVoices(members: Members, prompt: string): Promise<Called> {
  const { view } = members.sitting;
  const { parts } = castFileOf(view, "chorus");
  const voices = VOICES.map((part) => ({ part, ...voiceOf(view.main.rules, parts[part]) }));
  const said = await members.insist("convene", "convener", {
    prompt,
    clerical: true,
    shape: z.object({
      called: z.array(z.object({ voice: z.enum(voices.map(({ id }) => id)), why: z.string() })),
    }),
    material: [
      `# The voices\n\n${voices.map((voice) => `- ${voice.id}: ${legible(voice.for)}\n`).join("")}\n`,
    ],
    say: ({ called }) => paragraphs(...called.map(({ voice, why }) => `I call ${voice}: ${why.trim()}`)),
    check({ called }) {
      const reasoned = new Set(called.filter(({ why }) => why.trim()).map(({ voice }) => voice));
      return called.length > 0 && reasoned.size === called.length
        ? null
        : "Call at least one voice, each once, and say why.";
    },
  });
  const reasons = new Map(said.answer.called.map(({ voice, why }) => [voice, why]));
  const called = voices.filter(({ id }) => reasons.has(id));
  const left = voices.filter(({ id }) => !reasons.has(id));
  const page = new Page(view).frame(
    called.map(({ id, name }) => `- **${plain(name)}**: ${plain(reasons.get(id) ?? "")}`).join("\n"),
    left.length > 0 && `Not called: ${series(left.map(({ name }) => plain(name)))}.`,
  );
  return {
    parts: called.map(({ part }) => part),
    uncalled: left.map(({ id, name }) => ({ tier: "voice", id, name })),
    page,
    pieces: ["# Who was called\n\n", ...asHeard(view, said)],
  };
}
