import { chorus } from "./chorus/chorus.ts";
import { colloquy } from "./colloquy/colloquy.ts";
import { council } from "./council/council.ts";
import type { Form } from "./engine/form.ts";
import { prism } from "./prism/prism.ts";
import { roundtable } from "./roundtable/roundtable.ts";

/** Every form of sitting, in the order in which `/help` lists them. */
export const FORMS: readonly Form[] = [council, chorus, prism, colloquy, roundtable];
