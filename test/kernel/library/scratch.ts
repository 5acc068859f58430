import { cpSync } from "node:fs";
import type { Actor } from "../../../src/base/core/actor.ts";
import type { Machine } from "../../../src/base/core/machine.ts";
import { runtimeOn } from "../../../src/features.ts";
import { foundLibrary } from "../../../src/kernel/library/found.ts";
import type { Library } from "../../../src/kernel/library/library.ts";
import { openLibrary } from "../../../src/kernel/library/locate.ts";
import { closedLater, folder } from "../../base/git/scratch.ts";

export const READER: Actor = { kind: "person", name: "reader", id: null };
export const HEADING = { subject: "Test", actor: READER, reason: "testing" };
export const NOW = "2026-01-02T03:04:05Z";

/** A machine with an index folder of its own. */
export function machine(): Machine {
  return { env: { CARREL_HOME: folder() }, now: () => new Date(NOW) };
}

export async function founded(dir = folder(), on = machine()): Promise<Library> {
  const library = await foundLibrary(dir, runtimeOn(on));
  closedLater(library.repository);
  return library;
}

export async function opened(dir: string, on = machine()): Promise<Library> {
  const library = await openLibrary(dir, runtimeOn(on));
  closedLater(library.repository);
  return library;
}

export function copyOf(dir: string): string {
  const copy = folder();
  cpSync(dir, copy, { recursive: true });
  return copy;
}

/** Records one turn, in a conversation of its own. Returns the turn's id. */
export function say(library: Library, text: string | Buffer): Promise<string> {
  return library.append(HEADING, (draft) => {
    const conversation = draft.conversation({ title: "Test", template: "default" }, READER);
    return draft.turn({ conversation, kind: "aside", actor: READER, text });
  });
}
