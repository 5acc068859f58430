import { z } from "zod";
import type { Piece } from "../agents/calling/context.ts";
import type { Sources } from "../agents/sources.ts";
import type { FeatureList, Runtime } from "../feature-list.ts";
import type { Administrator } from "../library/administrator.ts";
import type { Sight } from "../library/governance/roles.ts";
import type { Library, ReadOnlyLibrary } from "../library/library.ts";
import type { Search } from "../search/search.ts";
import type { Assistant } from "./assistant.ts";
import type { Session } from "./session.ts";

export type Surface = "cli" | "slash" | "web" | "mcp" | "api" | "tool";

/** What any surface hands to an operation. */
export interface OperationCall {
  surface: Surface;
  machine: Runtime;
  /** The library's folder, and the one from which a relative path counts. */
  folder: string;
  cwd: string;
  /** `--model`. */
  model: string | undefined;
  /** `--model` as it was typed, for a server, which outlasts a change in what she has connected. */
  typedModel?: string | undefined;
  progress(message: string, share?: number): void;
  warn(message: string): void;
  /** Shows some of the answer, in Markdown, before the work is over. */
  tell(markdown: string): void;
  /** Null where nobody is there to answer. */
  ask: ((question: string, options?: { secret: true }) => Promise<string>) | null;
  /** At the command line, `-` is standard input. */
  read(file: string): Promise<Buffer>;
  /** For a model: how many bytes it has room to read, and what its role may see. */
  room?: number;
  sights?: readonly Sight[];
  takesPictures?: boolean;
  /** For a model: its turn's search, whose calls are recorded with the turn. */
  search?: Search;
}

export type { ReadOnlyLibrary };

/** What an operation may need, and what it is then given. */
export interface Contexts {
  /** No library is opened for it. */
  machine: OperationCall;
  /** Anyone who may read. Nothing that it is given can write. */
  reader: OperationCall & { library: ReadOnlyLibrary };
  /** A person, with the library's repository. */
  library: OperationCall & { library: Library };
  /** A person who adds to the record. */
  session: Contexts["library"] & { session: Session };
  administrator: Contexts["session"] & { administrator: Administrator };
  /** An outside agent. Its session has no administrator, whoever is at the keyboard. */
  assistant: Contexts["session"] & { assistant: Assistant };
}
export type Needs = keyof Contexts;

/** Where each may be offered. Only what needs no more than a reader or an assistant can reach a model or an MCP client. */
interface MayBeOn {
  machine: "cli";
  reader: "cli" | "slash" | "web" | "mcp" | "tool";
  library: "cli" | "slash" | "web";
  session: "cli";
  administrator: "cli";
  assistant: "mcp";
}

/** How an operation is put on each surface. The API offers whatever the command line does. */
export interface Forms {
  cli: {
    /** The input's fields as arguments and options, such as `<paths...> --merge --reason <text>`. */
    usage?: string;
    alias?: string;
    /** It is what its group does when no subcommand is named. */
    isDefault?: true;
    /** This argument may be `-` for standard input, or with `--batch FILE`, a list of the file's lines. An option in `unless` takes its place. */
    batch?: { field: string; wanted: string; unless?: string[] };
    /** It uses nothing that another feature declares, so the command starts without loading them. */
    light?: true;
  };
  slash: {
    name?: string;
    /** What to write after the name, as `/help` shows it. */
    takes?: string;
    input?(argument: string): object;
  };
  /** A page at `/NAME`, with a link under this title. */
  web: { title: string };
  /** `adds` marks one that is recorded. */
  mcp: { adds?: true };
  tool: Record<string, never>;
}

export interface Definition<Need extends Needs, Input extends z.ZodObject, Result> {
  /** Two words make a subcommand. */
  name: string;
  does: string;
  /** Its result as the command reference gives it, in Markdown. */
  returns?: string;
  needs: Need;
  /** What a role must be allowed to see, for an agent to be given it. */
  sees?: Sight;
  input: Input;
  run(context: Contexts[Need], input: z.output<Input>): Result | Promise<Result>;
  /** What it does in place of refusing, when the keyboard proves no administrator. */
  otherwise?(context: Contexts["session"], input: z.output<Input>): Promise<NoInfer<Result>>;
  /** What programs are given, if not the whole result. */
  json?(result: Result): unknown;
  /** Markdown for people, or the bytes of a file. */
  text?(result: Result, context: Contexts[Need], input: z.output<Input>): string | Buffer | Promise<string>;
  /** What a model is shown in place of `text`, with each passage under a label that it can cite. */
  labelled?(result: Result, sources: Sources, context: Contexts[Need]): Piece[];
  /** 1 when the work found faults, and 2 when none of the input could be used. */
  exit?(result: Result): 0 | 1 | 2;
  /** A person is given it as it is, personal names included: it is her own words or files, or a look that is recorded. */
  verbatim?: true | ((input: z.output<Input>) => boolean);
  on: { [On in keyof Forms]?: On extends MayBeOn[Need] ? Forms[On] : never };
}

/** An operation as the surfaces have it. */
export type Operation = Omit<Definition<Needs, z.ZodObject, unknown>, "on"> & { on: Partial<Forms> };

export function operation<Need extends Needs, Input extends z.ZodObject, Result>(
  definition: Definition<Need, Input, Result>,
): Operation {
  return definition as unknown as Operation;
}

/** For an operation that only reads, and takes no input. */
export function everywhere(title: string): Forms {
  return { cli: {}, slash: {}, web: { title }, mcp: {}, tool: {} };
}

export function operationsOn(features: FeatureList, form: keyof Forms): Operation[] {
  return features.all("operations").flatMap((one) => ("on" in one && one.on[form] ? one : []));
}

export const NO_INPUT = z.object({});
export const Reason = z.string().describe("why, for the record");
