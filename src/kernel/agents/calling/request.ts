import type { Completion } from "../../../base/providers/provider.ts";
import type { RequestSection } from "../../record/call-manifest.ts";
import type { RecordFile } from "../../record/entry.ts";
import type { NewEvent } from "../../record/event.ts";
import type { Part } from "./cast.ts";
import type { Section } from "./context.ts";

export interface Request {
  part: Part;
  prompt: { path: string; text: string };
  codec: string;
  context: Section[];
  edges?: string[];
  /** In a tool round, the call that this one extends. */
  parent?: MadeCall | null;
  /** Told of the whole text so far, as it streams in. */
  onText?: ((text: string) => void) | undefined;
}

export interface MadeCall {
  manifest: string;
  sections: RequestSection[];
  completion: Completion;
}

/** What calls leave for the record. Whoever made the `Caller` appends it. */
export interface CallRecords {
  events: NewEvent[];
  files: RecordFile[];
}
