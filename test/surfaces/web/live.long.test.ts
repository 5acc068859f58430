import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { councillors, THREE } from "../../features/sittings/council-script.ts";
import type { Cli } from "../../support/cli.ts";
import { chamberFor } from "../../support/sittings.ts";
import { QUESTION, stageFor } from "../../support/stage.ts";
import { type Bench, benchFor } from "../../support/workbench.ts";
import { CARREL, endPrograms, eventually, launch } from "../programs.ts";

const EVENTS = { accept: "text/event-stream" };
const halting = () => ({ cut: "Mulch, so far, is [S", by: "silence" }) as const;
const never = () => new Promise<never>(() => {});
const stage = stageFor();
const chamber = chamberFor();
let bench: Bench;
afterEach(() => Promise.all([bench.close(), endPrograms()]));

async function readUntil(response: Response, words: string): Promise<void> {
  let read = "";
  for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    read += text;
    if (read.includes(words)) return;
  }
  throw new Error(`The stream ended without "${words}": ${read}`);
}

/** Presses a button twice at once, and then once more. */
async function pressThrice(label: string, conversation = "c1"): Promise<void> {
  const forms = (await bench.page(`/c/${conversation}`))
    .split("<form ")
    .map((one) => one.split("</form>")[0]);
  const form = forms.find((one) => one?.includes(`>${label}</button>`)) ?? "";
  const fields = [...form.matchAll(/name="(\w+)" value="(.*?)"/g)].map(([, name, value]) => [name, value]);
  const press = () => bench.post(/action="(.*?)"/.exec(form)?.[1] ?? "/none", Object.fromEntries(fields));
  const responses = [...(await Promise.all([press(), press()])), await press()];
  expect(responses.map(({ status }) => status)).toEqual([200, 200, 200]);
}

async function expectSound(cli: Cli): Promise<void> {
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  const calls = cli.events("call.made").length;
  expect(await cli.json("replay")).toMatchObject({ calls, matched: calls });
}

test("a stopped reply is kept, paid for and marked everywhere; and no retry pays twice", async () => {
  const cli = stage.open({ performer: halting });
  bench = await benchFor(cli);
  await readUntil(await bench.post("/say", { text: QUESTION }, EVENTS), "so far");
  await readUntil(await bench.get("/c/c1/live"), "so far");
  expect((await cli.say("/retry t1")).reply?.text).toBe("t1 is still being worked on.");
  await bench.post("/turns/t1/retry", { seen: "response unanswered" });
  await pressThrice("Stop");

  expect(stage.calls()).toHaveLength(1);
  expect(cli.events("turn.recorded").at(-1)).toMatchObject({ answer: { truncated: true, stopped: "asked" } });
  expect(cli.events("call.made")).toMatchObject([
    { outcome: "failed", tokens: { output: expect.toSatisfy((n) => n > 0) } },
  ]);
  for (const path of ["/c/c1", "/c/c1/export", "/c/c1/export?format=html"])
    expect(await bench.page(path)).toMatch(/Mulch, so far, is(?! \[S)[\s\S]*This reply was stopped/);
  expect(await cli.text("search", "so far mulch", "--in", "transcript")).toContain("stopped before its end");

  stage.players = { performer: () => ({ text: "Hello!" }) };
  await bench.post("/say", { text: "Go on.", conversation: "c1" });
  expect(stage.calls("performer").at(-1)?.text).toContain("[This reply was stopped before its end");
  await pressThrice("Retry");
  expect(stage.calls("performer")).toHaveLength(3);
  expect(await bench.page("/c/c1")).not.toMatch(/so far|Retry/);
  await expectSound(cli);
});

test("a reply that breaks off keeps its words, but not those of a round that ended well", async () => {
  const cli = stage.open({ performer: () => ({ cut: "Mulch, so far, is [S" }) });
  bench = await benchFor(cli);
  await bench.post("/say", { text: QUESTION });
  expect(cli.events("turn.recorded").at(-1)).toMatchObject({
    answer: { truncated: true, stopped: "failed" },
  });
  expect(await bench.page("/c/c1")).toMatch(
    /so far, is<.*This reply broke off.*check your connection.*>Retry</s,
  );
  expect(await bench.page("/c/c1/export")).toContain("This reply broke off");
  expect(stage.calls()).toHaveLength(1);

  const tool = { name: "consult_research", input: { question: "mulch soil" } };
  stage.players = {
    performer: ({ messages }) =>
      messages.at(-1)?.role === "tool" ? { status: 402 } : { tool, text: "Let me look." },
  };
  await bench.post("/turns/t1/retry", { seen: "settled t2" });
  const page = await bench.page("/c/c1");
  expect(page).toMatch(/so far, is<.*There is no answer this time/s);
  expect(page).not.toMatch(/Let me look/);
  await expectSound(cli);
});

test("one sending is one message; a failure, a stop before any word and a stopped check each have a way on", async () => {
  const cli = stage.open({ performer: () => ({ status: 400 }) });
  bench = await benchFor(cli);
  const send = () => bench.post("/say", { text: QUESTION, submission: "one" });
  const sent = [...(await Promise.all([send(), send()])), await send()];
  expect(sent.map(({ url }) => new URL(url).pathname)).toEqual(["/c/c1", "/c/c1", "/c/c1"]);
  expect(cli.events("turn.recorded")).toMatchObject([{ kind: "message" }, { failure: "failed" }]);
  expect(await bench.page("/c/c1")).toMatch(/safe on the record as t1\.<\/p>.*>Retry</s);

  const stopAtCall = async (seen: string, calls: number) => {
    const retrying = bench.post("/turns/t1/retry", { seen });
    await eventually(() => expect(stage.calls()).toHaveLength(calls));
    await pressThrice("Stop");
    return (await retrying).text();
  };
  stage.players = { performer: never };
  expect(await stopAtCall("settled t2", 2)).toContain("stopped before any of it was written");
  stage.players = { performer: () => ({ text: "Mulch keeps soil moist." }), verifier: never };
  const unchecked = await stopAtCall("settled t3", 4);
  expect(unchecked).toContain("The check of this reply was stopped");
  expect(unchecked).not.toContain("Checking…");
  stage.players = {};
  await pressThrice("Check it now");
  expect(stage.calls("performer")).toHaveLength(3);
  expect(cli.events("text.verified")).toHaveLength(1);
  expect((await bench.post("/turns/t4/retry", { seen: "" })).status).toBe(404);
  await expectSound(cli);
});

test("a stopped sitting keeps its voices, and goes on once", async () => {
  const cli = chamber.open((seat, call) => (seat === "The synthesiser" ? never() : councillors(seat, call)));
  bench = await benchFor(cli);
  await readUntil(await bench.post("/say", { text: THREE }, EVENTS), "Voice by voice (3)");
  await eventually(() => expect(chamber.calls("The synthesiser")).toHaveLength(1));
  await pressThrice("Stop");
  expect(await bench.page("/c/c1/export")).toContain("It was stopped before its end.");
  expect(await bench.page("/c/c1")).not.toMatch(/<code>\/(reconvene|adjourn)/);
  const before = chamber.calls("theory").length;
  chamber.seats = councillors;
  await pressThrice("Go on");
  expect(await bench.page("/c/c1")).toContain("Lay straw on half the bed.");
  expect(cli.events("sitting.reconvened")).toHaveLength(1);
  expect(chamber.calls("theory")).toHaveLength(before);
  await expectSound(cli);
});

test("however the workbench ends in mid-reply, the next one says so and offers Retry at once", async () => {
  const cli = stage.open({ performer: halting });
  cli.time = new Date().toISOString();
  bench = await benchFor(cli);
  const unrecorded = join(cli.dir, ".git", "carrel", "unrecorded");
  for (const [place, signal] of (["SIGINT", "SIGHUP", "SIGTERM", "SIGKILL"] as const).entries()) {
    const running = launch([CARREL, "web", "--port", "0"], cli.env, cli.dir);
    await eventually(() => expect(running.output()).toContain("token="));
    const link = new URL(/http:\S+/.exec(running.output())?.[0] ?? "");
    const cookie = (await fetch(link, { redirect: "manual" })).headers.get("set-cookie")?.split(";")[0] ?? "";
    const [body, headers] = [
      new URLSearchParams({ text: QUESTION }),
      { cookie, origin: link.origin, ...EVENTS },
    ];
    await readUntil(await fetch(`${link.origin}/say`, { method: "POST", body, headers }), "so far");
    if (signal === "SIGKILL")
      await eventually(() => expect(readdirSync(unrecorded)).toEqual([expect.stringMatching(/json$/)]));
    running.child.kill(signal);
    if (signal === "SIGHUP") setTimeout(() => running.child.kill(signal), 10);
    await running.exit;
    expect(await bench.page(`/c/c${place + 1}`)).toMatch(
      signal === "SIGKILL"
        ? /so far.*The reply was interrupted.*Retry/s
        : /so far.*This reply was interrupted.*Retry/s,
    );
  }
  expect(await bench.page("/c/c4/export")).toContain("its reply was interrupted");
  stage.players = { performer: () => ({ text: "Hello!" }) };
  await pressThrice("Retry", "c4");
  expect(await bench.page("/c/c4/export")).not.toContain("interrupted");
  expect(await bench.page("/c/c4")).toContain("Hello!");
  expect(stage.calls("performer")).toHaveLength(5);
  expect(readdirSync(unrecorded)).toEqual([]);
  await expectSound(cli);
});
