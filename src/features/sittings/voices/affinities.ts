import { plain } from "../../../base/core/markdown-text.ts";
import { bullets, count, paragraphs, series } from "../../../base/core/words.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { castFileOf } from "../casts.ts";
import { affinityOf, driftsInUse, pairKey, pairsOf, toneOf } from "../roundtable/affinity.ts";
import type { AffinityRules } from "../roundtable/cast.ts";
import type { Drift } from "../roundtable/record.ts";

const MOVES_SHOWN = 5;

/** How the roundtable's pairs get on, the coolest first: all of them, or those of one voice. Null when there are none. */
export function describeAffinities(view: LibraryView, voice?: string): string | null {
  if (!view.main.rules.has("casts/roundtable.yml")) return null;
  const { personas, affinity: rules } = castFileOf(view, "roundtable");
  const drifts = driftsInUse(view);
  const lines = pairsOf(personas)
    .filter((pair) => !voice || pair.includes(voice))
    .map((pair) => ({ pair, now: affinityOf(rules, drifts, ...pair) }))
    .sort((a, b) => a.now - b.now)
    .map(
      ({ pair, now }) =>
        `**${plain(series(pair))}**: ${figure(now)}, mostly ${toneOf(rules, now, 1)} in tone. ${movesOf(rules, drifts, pair)}`,
    );
  if (lines.length === 0) return null;
  return paragraphs(
    "### Affinities",
    `How each pair gets on at the roundtable, from ${rules.least.toFixed(2)} (opposed) to ${rules.most.toFixed(2)} (close).`,
    bullets(lines),
  );
}

function movesOf(rules: AffinityRules, drifts: Drift[], pair: [string, string]): string {
  const theirs = drifts.filter(({ between }) => pairKey(between) === pairKey(pair));
  if (theirs.length === 0) return "It has not moved.";
  const after = (moves: number): string => figure(affinityOf(rules, theirs.slice(0, moves), ...pair));
  const earlier = Math.max(0, theirs.length - MOVES_SHOWN);
  const moves = theirs
    .slice(earlier)
    .map(({ sitting }, place) => `${after(earlier + place + 1)} after sitting ${sitting}`);
  const skipped = earlier > 0 ? [`${after(earlier)} after ${count(earlier, "move")}`] : [];
  return `It began at ${after(0)}, and was ${series([...skipped, ...moves])}.`;
}

function figure(hundredths: number): string {
  return (hundredths / 100).toFixed(2);
}
