import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../base/core/errors.ts";
import { disclosed } from "../../kernel/disclosure/disclose.ts";
import type { Library } from "../../kernel/library/library.ts";
import { openLibrary } from "../../kernel/library/locate.ts";
import type { OperationCall } from "../../kernel/operations/operation.ts";
import { localWorker, sessionIn } from "../../kernel/operations/session.ts";
import { maintain, wasRun } from "./maintain.ts";
import { type ChoreReport, choreLine } from "./report.ts";

const LOOK_MS = 60_000;
/** The folder is looked at every time, but a chore that keeps failing must not be tried each minute. */
const LOOKS_PER_CHORE = 60;
const TROUBLE = "upkeep trouble";

type Place = Pick<OperationCall, "folder" | "machine"> & { model?: string | undefined };

/**
 * Does the upkeep of a library that has no forge, for as long as she has it open. It opens the library for itself and
 * prints nothing, so her conversation neither waits for it nor is broken into. Claims keep two from doing one chore.
 */
export class BackgroundUpkeep {
  private readonly place: Place;
  private readonly ending = new AbortController();
  private readonly ended: Promise<void>;
  private untold: string[] = [];
  private lastLines: string[] = [];
  private failedChores: ChoreReport[] = [];
  isBusy = false;

  constructor(place: Place) {
    this.place = place;
    this.ended = this.keepUp();
  }

  /** Markdown for what was done or found since this was last asked. Empty if nothing was. */
  news(): string {
    const lines = this.untold.splice(0);
    return lines.length > 0 ? `\nUpkeep:\n${lines.join("\n")}` : "";
  }

  /** Starts nothing more, and waits for what is under way. The machine's `interrupted` cuts that short. */
  finish(): Promise<void> {
    this.ending.abort();
    return this.ended;
  }

  private async keepUp(): Promise<void> {
    let looks = 0;
    do {
      this.isBusy = true;
      const lines = await this.look(looks++ % LOOKS_PER_CHORE === 0).catch((error: unknown) => [
        choreLine({ name: "upkeep", outcome: "failed", summary: messageOf(error), last: null, due: null }),
      ]);
      this.isBusy = false;
      this.untold = [...new Set([...this.untold, ...lines.filter((line) => !this.lastLines.includes(line))])];
      this.lastLines = lines;
    } while (await sleep(LOOK_MS, true, { signal: this.ending.signal, ref: false }).catch(() => false));
  }

  private async look(withChores: boolean): Promise<string[]> {
    const { folder, machine, model } = this.place;
    const library = await openLibrary(folder, machine);
    try {
      if (library.forge) return [];
      const worker = localWorker(await sessionIn(library));
      const { chores } = await maintain(worker, { model, ...(!withChores && { chores: [] }) });
      const failed = chores.filter(({ outcome }) => outcome === "failed");
      const isOfFolder = ({ name }: ChoreReport): boolean => name === "inbox" || name === "folder";
      if (withChores) this.failedChores = failed.filter((one) => !isOfFolder(one));
      const trouble = [...failed.filter(isOfFolder), ...this.failedChores].map(choreLine).join("\n");
      if (trouble !== upkeepTrouble(library)) library.memo.put(TROUBLE, { value: trouble });
      return disclosed(library, chores.filter(wasRun).map(choreLine));
    } finally {
      await library.close();
    }
  }
}

/** Markdown for what the last look on this machine found wrong. Empty if nothing. */
export function upkeepTrouble({ memo, forge }: Library): string {
  return (!forge && memo.get(TROUBLE)?.value) || "";
}
