import type { Dialect } from "./dialect.ts";
import type { Display } from "./forge.ts";
import { bodyOf, outbound } from "./outbound.ts";
import type { Transport } from "./transport.ts";

/** What each part of the adapter works with. */
export interface Connection {
  transport: Transport;
  dialect: Dialect;
  secrets: string[];
  /** The login that Carrel posts as. */
  self(): Promise<string>;
}

const TITLE_CHARACTERS = 256;

/** The fields that write an issue or a pull request, filtered. Those not given are left out of the JSON. */
export function fieldsOf(
  { title, display, open }: { title?: string; display?: Display; open?: boolean },
  secrets: string[],
): { title?: string; body?: string; state?: string } {
  return {
    ...(title !== undefined && {
      title: outbound(title, { secrets, lineCharacters: TITLE_CHARACTERS }) || "Untitled",
    }),
    ...(display !== undefined && { body: bodyOf(display, secrets) }),
    ...(open !== undefined && { state: open ? "open" : "closed" }),
  };
}
