import type { Lens } from "../lenses/lens-file.ts";
import type { Voice } from "../voices/voice-file.ts";
import type { Sitter, Tier } from "./record.ts";

/** Someone who can be called on in a sitting. */
export interface Seat {
  tier: Tier;
  id: string;
  /** As people read it. */
  name: string;
  /** A short name from carrel.yml, or a binding. */
  model: string;
  /** A lens's framework or a voice's charter. It follows the house rules in the prompt. */
  charter: string;
  /** Only a voice can. It is then shown its memory on each call, and adds to it afterwards. */
  remembers: boolean;
}

export function lensSeat(lens: Lens, usualModel: string): Seat {
  const { id, model = usualModel, framework } = lens;
  return { tier: "lens", id, name: id, model, charter: framework, remembers: false };
}

export function voiceSeat({ id, name, model, charter, memory }: Voice): Seat {
  return { tier: "voice", id, name, model, charter, remembers: memory === "own" };
}

export function officerSeat(id: string, name: string, model: string, charter: string = ""): Seat {
  return { tier: "officer", id, name, model, charter, remembers: false };
}

/** The name under which its calls and speeches are recorded. A lens and a voice can never share one. */
export function roleOf({ tier, id }: Pick<Sitter, "tier" | "id">): string {
  return `${tier}/${id}`;
}
