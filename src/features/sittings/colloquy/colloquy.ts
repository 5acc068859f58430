import { misuse } from "../../../base/core/errors.ts";
import { code, plain } from "../../../base/core/markdown-text.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { castFileOf } from "../casts.ts";
import type { Asked, Form, Outcome } from "../engine/form.ts";
import { writtenUp } from "../engine/half-page.ts";
import { Page } from "../engine/page.ts";
import { voiceSeat } from "../engine/said.ts";
import type { Sitting } from "../engine/sitting.ts";
import { audit, auditTable } from "./audit.ts";
import { Exchange, type Minds } from "./exchange.ts";
import { checkHealth } from "./health.ts";
import { hearInterlocutor } from "./interlocutor.ts";
import { benchOf, minutesPage } from "./minutes.ts";

/** Not plain `tally`, with which a question may well begin. */
const ALONE = "tally-alone";

export const colloquy: Form = {
  name: "colloquy",
  takes: `[${ALONE}] [rounds=1|2] QUESTION`,
  does: "has a narrow mind and a broad one answer each other, and leaves the deciding to you",
  modes: () => ["colloquy", ALONE],
  settings: ["rounds"],

  plan(view, asked) {
    const { narrow, broad } = mindsOf(view);
    const rounds = roundsOf(view, asked);
    const models = [narrow.model, broad.model];
    const remembering = {
      least: Number((asked.mode === ALONE ? narrow : broad).remembers),
      most: Number(narrow.remembers) + Number(broad.remembers),
    };
    const typical = { seats: [narrow, broad], prompt: "colloquy-reply", words: 250, inTurn: true as const };
    if (asked.mode === ALONE) return { calls: { least: 1, most: 2 }, remembering, models, typical };
    // Any speech may be stopped for speaking for the other, who is then asked.
    const speeches = 2 + 2 * rounds;
    return {
      calls: { least: 3, most: 2 * speeches + 1 },
      remembering,
      typical,
      models: [...models, castFileOf(view, "colloquy").interlocutor],
      remark: () =>
        `That is ${speeches + 1 + remembering.most} if each takes every turn and speaks only for itself. ` +
        `${plain(broad.name)} is waited for, however long it takes.`,
    };
  },

  async sit(sitting) {
    const { view, opening } = sitting;
    const exchange = new Exchange(sitting, mindsOf(view));
    const { narrow, broad } = exchange.minds;
    if (opening.mode === ALONE) {
      await exchange.open(narrow, { alone: true });
      return writeUp(sitting, exchange, null);
    }
    await exchange.open(narrow);
    await exchange.open(broad);
    for (let round = 1; round <= roundsOf(view, opening); round++) {
      await exchange.reply(narrow, round);
      await exchange.reply(broad, round);
    }
    return writeUp(sitting, exchange, await hearInterlocutor(sitting, exchange.minutes));
  },
};

function mindsOf(view: LibraryView): Minds {
  const { narrow, broad } = castFileOf(view, "colloquy");
  return { narrow: voiceSeat(view, narrow), broad: voiceSeat(view, broad) };
}

function roundsOf(view: LibraryView, { mode, settings: { rounds } }: Omit<Asked, "topic">): number {
  if (rounds === undefined) return castFileOf(view, "colloquy").rounds;
  if (mode === ALONE) throw misuse(colloquy, "One mind alone has nobody to answer, so there are no rounds.");
  if (rounds === "1" || rounds === "2") return Number(rounds);
  throw misuse(colloquy, `A colloquy has 1 or 2 rounds, not ${code(rounds)}.`);
}

/** `report` is null when one mind was asked alone. */
async function writeUp(
  sitting: Sitting,
  exchange: Exchange,
  report: Awaited<ReturnType<typeof hearInterlocutor>> | null,
): Promise<Outcome> {
  const { view } = sitting;
  const { minds, minutes } = exchange;
  const audited = await audit(sitting, minutes);
  const health = await checkHealth(sitting, exchange, audited, report?.differed ?? null);
  const alone = `**${plain(minds.narrow.name)} was asked alone.** The matter was not put to ${plain(minds.broad.name)}, so this is one mind's answer, and no colloquy.`;
  const minuted = new Page(view).heading("Minutes").append(minutesPage(view, minutes));
  const files: Outcome["files"] = {
    "minutes.md": sitting
      .page()
      .frame(!report && alone)
      .append(minuted),
    "audit.md": auditTable(audited),
  };
  if (report) files["interlocutor.md"] = report.page;
  const stopped = minutes.filter(({ stoppedAt }) => stoppedAt);
  const inFull = new Page(view);
  for (const { heard, number } of stopped) inFull.speech(heard, `minute ${number}`);
  if (stopped.length > 0) files["stopped.md"] = inFull;
  const differing = minutes.flatMap(({ mind, stance, words }) =>
    stance === "differs" && words ? { seat: mind, pointer: words, how: "differs" } : [],
  );
  const written = writtenUp(sitting, {
    bench: benchOf(minutes),
    gist: report?.gist ?? minutesPage(view, minutes),
    heading: report ? "What each came to" : "The answer",
    notices: [!report && alone, "The decision is yours. `/decide`, followed by your own words, records it."],
    dissents: [...new Map(differing.map((one) => [one.seat.id, one])).values()],
    minutes: report ? minuted.append(report.page) : new Page(view),
  });
  return { ...written, files, ...health };
}
