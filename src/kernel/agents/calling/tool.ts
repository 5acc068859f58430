import type { z } from "zod";
import type { Picture } from "../../../base/core/picture.ts";
import type { LibraryView } from "../../library/view.ts";
import type { Search } from "../../search/search.ts";
import type { Sources } from "../sources.ts";
import type { Part } from "./cast.ts";
import type { Piece } from "./context.ts";

/** What the model is told. A refusal also goes on the record, as an attempt. */
export type ToolAnswer = { text: string } | { pieces: Piece[]; pictures?: Picture[] } | { refused: string };

/** What a tool needs, to put the library's texts before a model. */
export interface Desk {
  /** The library as it is read in this conversation. */
  view: LibraryView;
  search: Search;
  sources: Sources;
  /** How many bytes the model has room to read. */
  room: number;
}

/** A way for a role that answers in prose to ask for something. Whoever hands it over decides, and does the work. */
export interface Tool {
  name: string;
  input: z.ZodType;
  /** What the model is told of it, if anything. A model can name a tool unasked, so `run` must decide for itself. */
  offer(part: Part): string | null;
  run(part: Part, input: unknown, desk: Desk): Promise<ToolAnswer>;
}
