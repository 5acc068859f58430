import type { Context, HonoRequest } from "hono";
import { streamSSE } from "hono/streaming";
import type { z } from "zod";
import { CarrelError, messageOf } from "../../base/core/errors.ts";
import type { Runtime } from "../../kernel/feature-list.ts";
import type { Library } from "../../kernel/library/library.ts";
import { callFrom, withLibrary } from "../../kernel/operations/perform.ts";
import { type Session, withSession } from "../../kernel/operations/session.ts";
import { type Html, type Page, page } from "./layout.ts";
import { inWords } from "./ways/mentions.ts";

/** All that the workbench knows. It opens the library afresh for each request, and so holds no state. */
export interface Workbench {
  folder: string;
  machine: Runtime;
  /** For new conversations. */
  model?: string | undefined;
  /** `--model` or CARREL_MODEL, which stands before her choice on the page. */
  namedModel?: string | undefined;
}

export function reading<Result>(
  bench: Workbench,
  work: (library: Library) => Result | Promise<Result>,
): Promise<Result> {
  return withLibrary(callFrom({ surface: "web", ...bench }), work);
}

export function writing<Result>(
  bench: Workbench,
  work: (session: Session) => Promise<Result>,
  progress?: Session["progress"],
): Promise<Result> {
  const call = callFrom({ surface: "web", ...bench, ...(progress && { progress }) });
  return withLibrary(call, (library) => withSession(call, library, work));
}

/** The handler for a page that only reads the library. */
export function showing<Path extends string>(
  bench: Workbench,
  make: (library: Library, request: HonoRequest<Path>) => Page | Promise<Page>,
): (context: Context) => Promise<Response> {
  return (context) =>
    reading(bench, async (library) => context.html(page(library, await make(library, context.req))));
}

/** Bad input in one field of a form. The page shows it there. */
export class Mistake extends CarrelError {
  readonly field: string;

  constructor(field: string, words: string) {
    super("usage", words, "");
    this.field = field;
  }
}

/** Does some work, and lays any bad input to this field. */
export async function blaming<Result>(field: string, work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const isBad = error instanceof CarrelError && error.isBadInput && !(error instanceof Mistake);
    throw isBad ? new Mistake(field, error.message) : error;
  }
}

/** A field's own message, where its schema has one, is what she reads. */
export async function formOf<Fields>(request: HonoRequest, shape: z.ZodType<Fields>): Promise<Fields> {
  const parsed = shape.safeParse(await request.parseBody(), {
    error: ({ path }) => `The ${String(path?.[0] ?? "form")} is missing, or is not as it should be.`,
  });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new Mistake(String(issue?.path[0] ?? ""), issue?.message ?? "");
}

export function wantsEvents({ req }: Context): boolean {
  return req.header("accept") === "text/event-stream";
}

export type Send = (event: string, data: string | Html) => void;

/** Sends the page events as some work goes on. The work runs to its end even if the page is closed. */
export function streaming(
  context: Context,
  work: (send: Send, progress: Session["progress"]) => Promise<void>,
): Response {
  return streamSSE(context, async (stream) => {
    let sent: Promise<void> = Promise.resolve();
    const send: Send = (event, data) => {
      sent = sent.then(async () => stream.writeSSE({ event, data: JSON.stringify(String(await data)) }));
    };
    await work(send, (words) => send("progress", inWords(words))).then(
      () => send("done", ""),
      (error: unknown) =>
        error instanceof Mistake
          ? send("refused", JSON.stringify([inWords(error.message), error.field]))
          : send("failed", inWords(messageOf(error))),
    );
    await sent;
  });
}
