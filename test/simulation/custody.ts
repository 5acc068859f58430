import type { Actor } from "../../src/base/core/actor.ts";
import { checkLibrary } from "../../src/features/custody/check.ts";
import { replayLibrary } from "../../src/features/custody/replay.ts";
import type { EventBody, EventOf, EventType } from "../../src/kernel/record/event.ts";
import { RUNTIME } from "../support/features.ts";
import { BareGit } from "../support/github/bare-git.ts";

/** Those of any of these types, oldest first, each with who is said to have done it. */
export type Events = <Type extends EventType>(...types: Type[]) => (EventOf<Type> & { actor: Actor })[];

/** Reads the record with plain git, so that no fold or index of Carrel's has a say. */
export async function eventsIn(folder: string): Promise<Events> {
  const text = await new BareGit(folder).run(["grep", "-h", "", "record", "--", "log"]);
  const all = text.split(/^(?=\{)/m).flatMap((json) => {
    const { actor, events } = JSON.parse(json);
    return events.map((event: EventBody) => ({ actor, ...event }));
  });
  return (...types) => all.filter(({ type }) => types.includes(type));
}

/** What `carrel check` and `carrel replay` find. */
export async function custodyFaults(folder: string): Promise<string[]> {
  const { faults } = await checkLibrary(folder, RUNTIME);
  const replay = await replayLibrary(folder, RUNTIME);
  return [
    ...[...faults, ...replay.faults].map(({ rule, where, message }) => `${rule} at ${where}: ${message}`),
    ...(replay.matched === replay.calls ? [] : [`Only ${replay.matched} of ${replay.calls} calls replay.`]),
  ];
}
