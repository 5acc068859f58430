import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import type { FormName } from "../casts.ts";
import type { Page } from "./page.ts";
import type { SittingFinding, SittingRow } from "./record.ts";
import type { Seat } from "./said.ts";
import type { Sitting } from "./sitting.ts";

/** What she asked for: `/form [MODE] [SETTING=VALUE…] TOPIC`. */
export interface Asked {
  mode: string;
  settings: Record<string, string>;
  /** Empty when she gave none. The conversation's last message then stands in for it. */
  topic: string;
}

export type HowMany = { least: number; most: number };

export function exactly(number: number): HowMany {
  return { least: number, most: number };
}

export interface Plan {
  /** Without the voices' memories, which the engine counts, and without answers that are sent back. */
  calls: HowMany;
  /** How many voices will add to their memories afterwards. */
  remembering?: HowMany;
  /** The models of all the seats that may be called. */
  models: string[];
  /** Its usual call, from which its cost is estimated. */
  typical: {
    seats: Seat[];
    prompt: string;
    /** The length of an answer. */
    words: number;
    /** Each hears all who spoke before. Otherwise only the last call does. */
    inTurn?: true;
    /** What one call reads of the holdings. Otherwise each reads the passages that the topic finds. */
    passages?(agents: AgentContext, topic: string): string[];
  };
  /** It can sit without a topic. */
  topicless?: true;
  silent?: true;
  /** Markdown for the announcement. `bindings` are the distinct ones that `models` came to. */
  remark?(bindings: string[]): string | null;
}

export interface Outcome {
  /** Becomes the reply. Null for a silent sitting. */
  result: Page | null;
  /** All that was said, of which the result is the beginning. `writtenUp` makes both. */
  minutes?: Page;
  /** By path in the sitting's folder. The engine adds manifest.json and topic.md. */
  files: Record<string, Page | string>;
  facts?: SittingRow["facts"];
  /** In code's own words, since `/withhold` cannot reach a finding. */
  findings?: { kind: SittingFinding; message: string }[];
  /** Whatever else must go into the entry that closes the sitting. It may run more than once. */
  draft?(draft: Drafting, closing: { time: string; result: string | null }): void;
}

/** One way to put a question to several minds. */
export interface Form {
  name: FormName;
  takes: string;
  does: string;
  /** The first is the default. */
  modes(view: LibraryView): string[];
  /** The settings that it takes, besides `seed`. */
  settings: string[];
  /** Throws a `CarrelError` at a request that it cannot sit on, before anything is recorded. */
  plan(view: LibraryView, asked: Asked): Plan;
  /**
   * Runs again from the top whenever a stopped sitting resumes, and finished steps then answer from the record. So it
   * must write nothing itself, and must read whatever can change through `sitting.once`.
   */
  sit(sitting: Sitting): Promise<Outcome>;
}
