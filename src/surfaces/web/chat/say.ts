import type { Context, Hono } from "hono";
import { z } from "zod";
import { turnNamed } from "../../../features/conversation/commands/flow.ts";
import { conversationNamed } from "../../../features/conversation/local-turn.ts";
import { say, seeThrough } from "../../../features/conversation/say.ts";
import { takeUp } from "../../../features/conversation/take-up.ts";
import { formOf, reading, streaming, type Workbench, wantsEvents } from "../requests.ts";
import { type Following, follow } from "./follow.ts";
import { runOn, runWork, type Work } from "./runs.ts";

const Message = z.object({
  text: z.string(),
  conversation: z.string().optional(),
  template: z.string().optional(),
  submission: z.string().optional(),
  only: z.string().optional(),
});

export function sayPages(app: Hono, bench: Workbench): void {
  app.post("/say", async (context) => {
    const { text, ...rest } = await formOf(context.req, Message);
    // A browser sends each line end as CRLF, which she did not type.
    const message = { ...rest, text: text.replaceAll("\r\n", "\n"), model: bench.model };
    return answerWith(context, bench, (session, ...listeners) => say(session, message, ...listeners));
  });

  app.post("/turns/:turn/retry", async (context) => {
    const { seen } = await formOf(context.req, z.object({ seen: z.string() }));
    const turn = context.req.param("turn");
    return answerWith(context, bench, (session, ...listeners) =>
      seeThrough(session, (worker) => takeUp(worker, session, turn, seen), ...listeners),
    );
  });

  app.post("/turns/:turn/stop", async (context) => {
    const turn = await reading(bench, ({ state }) => turnNamed(state, context.req.param("turn")));
    const run = turn.owed ? runOn(turn) : undefined;
    run?.stop();
    await run?.ended();
    return context.redirect(`/c/${turn.conversation}#composer`, 303);
  });

  app.get("/c/:id/live", (context) =>
    streaming(context, (send) =>
      reading(bench, (library) => {
        const { id } = conversationNamed(library.state, context.req.param("id"), "");
        return follow(library, { ...pageOf(context), conversation: id, send, awaits: () => false });
      }),
    ),
  );
}

function pageOf({ req }: Context): Pick<Following, "from" | "gone"> {
  return { from: Number(req.query("from")) || undefined, gone: req.raw.signal };
}

/** Starts some work. A page that listens then follows its whole conversation, and so needs only the one connection. */
async function answerWith(context: Context, bench: Workbench, work: Work): Promise<Response> {
  let onRecorded = (_: string): void => {};
  const recorded = new Promise<string>((resolve) => {
    onRecorded = resolve;
  });
  if (!wantsEvents(context)) {
    await runWork(bench, work, onRecorded);
    return context.redirect(`/c/${await recorded}#composer`, 303);
  }
  return streaming(context, (send) =>
    reading(bench, async (library) => {
      let isRunning = true;
      const ended = runWork(bench, work, onRecorded).finally(() => {
        isRunning = false;
      });
      const conversation = await Promise.race([recorded, ended.then(() => recorded)]);
      send("recorded", conversation);
      await follow(library, { ...pageOf(context), conversation, send, awaits: () => isRunning });
      await ended;
    }),
  );
}
