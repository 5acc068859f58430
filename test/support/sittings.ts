import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { Cli, type Files } from "./cli.ts";
import { type Call, type ModelServer, type Reply, startModelServer } from "./model-server.ts";
import { NOTES, roleOf, USUAL } from "./stage.ts";

/** Plays a seat. When it returns nothing, a voice remembers three lines, and any other call fails the test. */
export type Seats = (seat: string, call: Call) => Reply | undefined | Promise<Reply | undefined>;

/** The name of the seat that a call is to, or null for a watcher or the performer. */
export function seatOf(call: Call): string | null {
  return /^# Your seat: (.+)$/m.exec(call.system)?.[1] ?? null;
}

/** The fields of the answer that a call asks for. */
export function fieldsOf(call: Call): string[] {
  const [, told = "{}"] = call.system.split("Its JSON Schema:\n");
  return Object.keys((call.schema ?? JSON.parse(told)).properties ?? {});
}

export function isRemembering(call: Call): boolean {
  return call.system.includes("# Your task: add to your memory");
}

export function words(length: number, word = "word"): string {
  return Array.from({ length }, () => word).join(" ");
}

export const SETTLE = "Weighing two beds would settle it.";

/** A script need not write the half page of a synthesis, unless its test is about that. */
function withHalfPage(reply: Reply, call: Call): Reply {
  if (!fieldsOf(call).includes("would_settle") || typeof reply !== "object" || !("json" in reply))
    return reply;
  const given = Object.entries(reply.json ?? {}).filter(([, value]) => value !== undefined);
  const usual = { answer: "It depends on the bed.", differences: [], would_settle: SETTLE };
  return { ...reply, json: { ...usual, ...Object.fromEntries(given) } };
}

export function scriptOf(seats: () => Seats): (call: Call) => Promise<Reply> {
  return async (call) => {
    const seat = seatOf(call);
    if (seat === null) return USUAL[roleOf(call)](call);
    const reply = await seats()(seat, call);
    if (reply) return withHalfPage(reply, call);
    if (!isRemembering(call)) throw new Error(`Nobody plays ${seat}, asked for ${fieldsOf(call)}`);
    return {
      json: { lines: ["first", "second", "third"].map((nth) => `${seat} remembers a ${nth} thing.`) },
    };
  };
}

export interface Chamber {
  seats: Seats;
  /** A copy of the library, whose seats are played by `seats`. It forgets earlier calls. */
  open(seats: Seats): Cli;
  /** The calls to one seat, or to all seats, apart from those for their memories. */
  calls(seat?: string): Call[];
  server(): ModelServer;
}

/** One library and one model server for a file of tests. */
export function chamberFor(notes: Files = NOTES): Chamber {
  let library: Cli;
  let server: ModelServer;
  const chamber: Chamber = {
    seats: () => undefined,
    open(seats) {
      chamber.seats = seats;
      server.calls.length = 0;
      return library.fork(server.env("anthropic"));
    },
    calls: (seat) =>
      server.calls.filter((call) => !isRemembering(call) && seatOf(call) === (seat ?? seatOf(call) ?? "")),
    server: () => server,
  };
  beforeAll(async () => {
    [library, server] = await Promise.all([
      Cli.holding(notes),
      startModelServer(scriptOf(() => chamber.seats)),
    ]);
  });
  afterEach(() => expect(server.rejections.splice(0)).toEqual([]));
  afterAll(() => server.close());
  return chamber;
}

/** The full minutes of the latest sitting. */
export function fullMinutes(cli: Cli): string {
  return sittingFile(cli, "full-minutes.md");
}

/** A file in the folder of the latest sitting. */
export function sittingFile(cli: Cli, path: string): string {
  return cli.git("show", `record:${cli.events("sitting.closed").at(-1)?.folder}/${path}`);
}
