import { z } from "zod";
import { series } from "../../../base/core/words.ts";
import { textFor } from "../../../kernel/disclosure/withdrawn.ts";
import { castFileOf } from "../casts.ts";
import type { Outcome } from "../engine/form.ts";
import type { Seat } from "../engine/said.ts";
import type { Sitting } from "../engine/sitting.ts";
import { factsOf } from "../engine/standing.ts";
import { type Audited, shortfallIn } from "./audit.ts";
import { Cadence, cadenceOf, describeCadence, hasDrifted, pooled } from "./cadence.ts";
import type { Exchange, Minds } from "./exchange.ts";
import { type Minute, wordsOf } from "./minutes.ts";

/** The broad mind's usual cadence is that of its first sittings with no drift. A moving average would follow a slow drift. */
const BASELINE_SITTINGS = 3;

/** What a colloquy leaves for later ones. `disagreed` is null unless both minds spoke to the matter. */
const Facts = z.object({
  disagreed: z.boolean().nullable(),
  cadence: z.object({ voice: z.string(), narrow: Cadence, broad: Cadence, drifted: z.boolean() }).nullable(),
});
type Facts = z.infer<typeof Facts>;

const Earlier = z.array(Facts.extend({ number: z.int() }));
type Earlier = z.infer<typeof Earlier>;

type Findings = NonNullable<Outcome["findings"]>;

/** Looks for four signs that the minds are no longer independent. `differed` is the Interlocutor's, or null for one alone. */
export async function checkHealth(
  sitting: Sitting,
  { minds, minutes }: Exchange,
  audited: Audited[],
  differed: boolean | null,
): Promise<{ facts: Facts; findings: Findings }> {
  const { number } = sitting.opening;
  const ofCalls = [...spokeForAnother(number, minutes), ...summaryForRaw(number, audited)];
  if (differed === null) return { facts: { disagreed: null, cadence: null }, findings: ofCalls };

  const earlier = await sitting.once("earlier colloquies", Earlier, () =>
    factsOf(sitting.view, "colloquy", Facts).filter((other) => other.number < number),
  );
  const bothSpoke = [minds.narrow, minds.broad].every((mind) =>
    minutes.some((minute) => minute.mind === mind && minute.stance !== null),
  );
  const disagreed = bothSpoke ? differed || minutes.some(({ stance }) => stance === "differs") : null;
  const { cadence, findings: drift } = cadenceDrift(sitting, minds, minutes, earlier);
  const agreement = disagreed === false ? noDisagreement(sitting, minds, earlier) : [];
  return { facts: { disagreed, cadence }, findings: [...agreement, ...drift, ...ofCalls] };
}

/** It is raised once for each run of that many, and not at every sitting after the first run. */
function noDisagreement({ view, opening }: Sitting, { narrow, broad }: Minds, earlier: Earlier): Findings {
  const several = castFileOf(view, "colloquy").health["sittings-without-disagreement"];
  const since = earlier.slice(earlier.findLastIndex(({ disagreed }) => disagreed) + 1);
  const run = [...since.filter(({ disagreed }) => disagreed === false), opening];
  if (run.length % several !== 0) return [];
  const latest = series(run.slice(-several).map(({ number }) => String(number)));
  const message =
    `${narrow.name} and ${broad.name} have not disagreed in ${run.length} colloquies running, most lately sittings ${latest}. ` +
    "The questions may have been easy, or one may be deferring to the other. Try one on which you are torn, and read their charters in voices/.";
  return [{ kind: "no-disagreement", message }];
}

function cadenceDrift(
  { view, opening }: Sitting,
  minds: Minds,
  minutes: Minute[],
  earlier: Earlier,
): { cadence: Facts["cadence"]; findings: Findings } {
  const measure = (mind: Seat): Cadence | null =>
    cadenceOf(wordsOf(minutes, mind).map((pointer) => textFor("agent", view, pointer)));
  const [narrow, broad] = [measure(minds.narrow), measure(minds.broad)];
  if (!narrow || !broad) return { cadence: null, findings: [] };
  const voice = minds.broad.id;
  const undrifted = earlier.flatMap(({ cadence }) =>
    cadence?.voice === voice && !cadence.drifted ? cadence.broad : [],
  );
  const usual = pooled(undrifted.slice(0, BASELINE_SITTINGS));
  const drifted = hasDrifted({ narrow, broad, usual }, castFileOf(view, "colloquy").health["cadence-gap"]);
  const message =
    `In sitting ${opening.number}, ${minds.broad.name} fell into ${minds.narrow.name}'s cadence: ` +
    `${describeCadence(broad)}, against ${minds.narrow.name}'s ${describeCadence(narrow)}. ` +
    (usual ? `It used to write ${describeCadence(usual)}. ` : "") +
    `Look at its charter and its model, in voices/${voice}/.`;
  return {
    cadence: { voice, narrow, broad, drifted },
    findings: drifted ? [{ kind: "cadence-drift", message }] : [],
  };
}

function spokeForAnother(sitting: number, minutes: Minute[]): Findings {
  const times = minutes.flatMap(({ number, mind, other, stoppedAt }) =>
    stoppedAt ? `${mind.name} spoke for ${other.name} in minute ${number}` : [],
  );
  const message = `In sitting ${sitting}, ${series(times)}. The answer was stopped there, and the other was asked for itself.`;
  return times.length > 0 ? [{ kind: "spoke-for-another", message }] : [];
}

function summaryForRaw(sitting: number, audited: Audited[]): Findings {
  const short = audited.filter(shortfallIn);
  const [first] = short;
  if (!first) return [];
  const minds = series([...new Set(short.map(({ mind }) => mind))]);
  const message =
    `The call manifests of sitting ${sitting} do not show all the raw input going to ${minds}. ` +
    `When ${first.mind} spoke in minute ${first.minute}, ${shortfallIn(first)}. ` +
    "audit.md, in the sitting's folder, has every call. To have a turn read whole, name it in the question.";
  return [{ kind: "summary-for-raw", message }];
}
