import { createHash } from "node:crypto";
import { DAMAGES } from "./disk.ts";
import {
  CALL_FAILURES,
  type Deed,
  type Failure,
  type Mishap,
  READ_FAILURES,
  type Role,
  type Run,
  type Schedule,
  type Step,
  type WorkerName,
} from "./schedule.ts";

const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const JUMPS = [3 * MINUTE, 20 * MINUTE, 2 * HOUR, 2 * DAY, 400 * DAY];
/** From no room for a lock file, through room for git's objects and not for the index, to room for most of that. */
const BLOCKS_LEFT = [0, 1, 2, 8, 64, 400, 1200];

/** The same seed always gives the same schedule. Schedules are short and dense, and few have a costly deed or fault. */
export function scheduleOf(seed: number): Schedule {
  return new Drawing(seed).schedule();
}

class Drawing {
  readonly #seed: number;
  #draws = 0;
  #texts = 0;

  constructor(seed: number) {
    this.#seed = seed;
  }

  schedule(): Schedule {
    const steps = this.#round();
    if (this.#below(3) === 0) steps.push(...this.#steps([this.#light()]));
    const finisher = this.#weighted<WorkerName>([12, "first"], [12, "second"], [1, "newcomer"]);
    return { name: `--seed ${this.#seed}`, start: "begun", steps, finisher };
  }

  #round(): Step[] {
    const [pick, nth] = [this.#pick(), ++this.#texts];
    const council = `/council lenses=sceptic,theory,user Is caffeine harmful in case ${nth}?`;
    return this.#weighted<() => Step[]>(
      [12, () => this.#steps([this.#message()])],
      [7, () => this.#steps([this.#message(), this.#light()])],
      [12, () => this.#steps([this.#decision()])],
      [3, () => this.#steps([{ do: "upload", pick, text: `Note ${nth} says that cocoa is bitter.` }])],
      [3, () => this.#steps([{ do: "sitting", pick, text: council }])],
      [2, () => this.#steps([{ do: "table", pick, text: `/tabulate Dose ${nth}? --works all --yes` }])],
      [1, () => [this.#reread(), { do: "merge", pick }, this.#run([])]],
    )();
  }

  /** Some deeds, perhaps some harm to a worker, and its run. */
  #steps(deeds: Deed[]): Step[] {
    const run = this.#run(deeds);
    const harm = this.#below(3) === 0 ? [this.#harm(run.worker)] : [];
    return [...deeds, ...harm, run];
  }

  #message(): Deed {
    const [pick, text] = [this.#pick(), this.#words()];
    return this.#weighted<Deed>(
      [2, { do: "open", text }],
      [3, { do: "comment", pick, text }],
      [2, { do: "comment", pick, text: `Thank you for Herb${this.#texts}.` }],
      [1, { do: "edit", pick, text }],
    );
  }

  #decision(): Deed {
    const kind = this.#oneOf("merge", "merge", "close", "review", "review", "drop", "drop and merge");
    return { do: kind, pick: this.#pick() };
  }

  /** A deed that seldom calls for a model. */
  #light(): Deed {
    const pick = this.#pick();
    return this.#weighted<() => Deed>(
      [6, () => this.#decision()],
      [1, () => ({ do: "comment", pick, text: this.#oneOf("/holdings", "/aside Hm.") })],
      [1, () => ({ do: "edit", pick, text: this.#words() })],
      [1, () => ({ do: "delete", pick })],
    )();
  }

  #harm(worker: WorkerName): Step {
    if (this.#below(2) === 0)
      return { do: "damage", worker, damage: this.#oneOf(...DAMAGES), pick: this.#pick() };
    return { do: "jump", worker, seconds: this.#oneOf(...JUMPS) * this.#oneOf(1, -1) };
  }

  #reread(): Run {
    const again: Run = { do: "run", worker: "researcher", mishaps: [] };
    const meanwhile = this.#oneOf<Step[]>([again], [{ do: "run", worker: "first", mishaps: [] }]);
    const write = 1 + this.#below(3);
    const failure = this.#oneOf<Failure>("landed", "cut-off", "refused");
    return { ...again, mishaps: [this.#oneOf<Mishap>({ write, meanwhile }, { write, failure })] };
  }

  #run(deeds: Deed[]): Run {
    const [worker, other] = this.#oneOf<[WorkerName, WorkerName]>(["first", "second"], ["second", "first"]);
    const kinds = deeds.map((deed) => deed.do);
    const isLong = kinds.includes("sitting") || kinds.includes("table");
    const isTalk = deeds.some((deed) => "text" in deed && /Herb/.test(deed.text));
    const roles: Role[] = isTalk ? ["performer", "performer", "verifier", "scribe"] : [];
    if (isLong) roles.push(kinds.includes("table") ? "extractor" : "seat");
    const write = (): number => 1 + this.#below(isLong || isTalk ? 9 : 4);
    const run: Run = { do: "run", worker, mishaps: [] };

    // A real process costs as much as a whole schedule, and has its own clock and disk.
    if (!kinds.includes("sitting") && this.#below(20) === 0)
      return { ...run, mishaps: [{ write: write(), failure: this.#oneOf("killed-before", "killed-after") }] };
    if (this.#below(9) === 0) {
      const blocksLeft = this.#oneOf(...BLOCKS_LEFT);
      return this.#below(3) === 0
        ? { ...run, blocksLeft }
        : { ...run, mishaps: [{ write: write(), blocksLeft }] };
    }

    if (this.#below(6) === 0) run.page = 1 + this.#below(2);
    const meanwhile = (): { meanwhile: Step[] } => ({ meanwhile: this.#meanwhile(worker, other) });
    const read = (): { read: number; of: "read" | "later page" | "fetch"; pick: number } => {
      const of = run.page && this.#below(3) > 0 ? "later page" : this.#oneOf("read", "read", "fetch");
      return { read: 1 + this.#below({ read: 12, fetch: 4, "later page": 2 }[of]), of, pick: this.#pick() };
    };
    const call = (): { call: number; of: Role; pick: number } => ({
      call: 1 + this.#below(isLong ? 4 : 1),
      of: this.#oneOf(...roles),
      pick: this.#pick(),
    });
    const mishap = (): Mishap =>
      this.#weighted<() => Mishap>(
        [3, () => ({ write: write(), failure: this.#failure() })],
        [3, () => ({ write: write(), ...meanwhile() })],
        [5, () => ({ ...read(), failure: this.#oneOf(...READ_FAILURES, "stale") })],
        [1, () => ({ ...read(), ...meanwhile() })],
        [roles.length && 5, () => ({ ...call(), failure: this.#oneOf(...CALL_FAILURES) })],
        [roles.length && 1, () => ({ ...call(), ...meanwhile() })],
      )();
    return { ...run, mishaps: Array.from({ length: 2 + this.#below(3) }, mishap) };
  }

  #failure(): Failure {
    return this.#oneOf("refused", "outage", "landed", "cut-off", "hang-up", "rate-limit");
  }

  #meanwhile(worker: WorkerName, other: WorkerName): Step[] {
    const mishaps = this.#below(3) === 0 ? [{ write: 1 + this.#below(6), failure: this.#failure() }] : [];
    const rival: Run = { do: "run", worker: other, mishaps };
    return this.#weighted<() => Step[]>(
      [3, () => [this.#light()]],
      [1, () => [this.#message()]],
      [2, () => [rival]],
      [2, () => [this.#light(), rival]],
      [2, () => [{ do: "wait" }, rival]],
      [2, () => [this.#harm(worker)]],
      [1, () => [this.#harm(other), rival]],
    )();
  }

  #words(): string {
    return `Herb${++this.#texts} goes with dish${this.#texts}.`;
  }

  #pick(): number {
    return this.#below(5040);
  }

  #below(limit: number): number {
    return (
      createHash("sha256")
        .update(`${this.#seed} ${this.#draws++}`)
        .digest()
        .readUInt32BE() % limit
    );
  }

  #oneOf<const T>(...choices: T[]): T {
    return choices[this.#below(choices.length)] as T;
  }

  #weighted<T>(...choices: [weight: number, choice: T][]): T {
    return this.#oneOf(...choices.flatMap(([weight, choice]) => Array<T>(weight).fill(choice)));
  }
}
