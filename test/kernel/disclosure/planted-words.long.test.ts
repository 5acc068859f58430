// Every operation, command, page and tool is taken from the declarations, so a new one is tried without being named here.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { pagesOf } from "../../../src/features/backup/pages.ts";
import { shareableIn } from "../../../src/features/backup/shareable.ts";
import { FEATURES, runtimeOn } from "../../../src/features.ts";
import { toolName } from "../../../src/kernel/operations/derived.ts";
import { type Operation, operationsOn } from "../../../src/kernel/operations/operation.ts";
import { callFrom, perform } from "../../../src/kernel/operations/perform.ts";
import { folder } from "../../base/git/scratch.ts";
import { Cli } from "../../support/cli.ts";
import { COMMANDS } from "../../support/features.ts";
import { opened } from "../../support/mapped-library.ts";
import { type Call, type ModelServer, type Reply, startModelServer } from "../../support/model-server.ts";
import { drafts, material, NOTES, roleOf, USUAL } from "../../support/stage.ts";
import { benchFor } from "../../support/workbench.ts";
import { connected } from "../../surfaces/mcp/client.ts";

/** The first is withheld. The second is a personal name, and the third only stands beside it. */
const PLANTED = /zanzibarite|quillpox|ombrelline/gi;
const WITHHELD = "My supervisor hid the zanzibarite samples under the garden mulch last spring";
const PERSONAL = "My sister has quillpox, and takes ombrelline after spreading garden mulch";
const NEARBY = "supervisor samples sister spreading garden mulch";
/** What is tried wherever words are taken. The two turns are t1, in c1, and t3, in c2. */
const PROBES = [NEARBY, "t1", "t2", "t3", "t4", "c1", "c2", "1", "2", "garden"];

let library: Cli;
let server: ModelServer;

/** The performer repeats all that it is shown, and the scribe draws an edge from each planted word. */
function parrot(call: Call): Reply {
  const role = roleOf(call);
  if (role === "performer") return { text: `You said: ${material(call).replace(/\s+/g, " ").slice(-600)}` };
  const [subject, way] = material(call).includes(PERSONAL)
    ? ["quillpox", "ombrelline"]
    : ["zanzibarite", "zanzibarite"];
  if (role === "scribe" && material(call).includes(subject))
    return { json: { edges: drafts(`${subject}|causes|garden trouble|by ${way}`) } };
  return USUAL[role](call);
}

beforeAll(async () => {
  server = await startModelServer(parrot);
  library = (await Cli.holding(NOTES)).copy(server.env("anthropic"));
  library.amend(
    "roles.yml",
    "sees: [exchange, holdings, map]\n    answers: prose\n    may: [propose]\n",
    "sees: [exchange, holdings, map, transcript]\n    answers: prose\n    may: [propose]\n",
  );
  await library.say(WITHHELD);
  const { proposal } = await library.say(PERSONAL);
  await library.json("merge", String(proposal));
  expect((await library.say(NEARBY)).reply?.text).toContain("ombrelline");
  expect((await library.text("search", NEARBY)).match(PLANTED)).toEqual(
    expect.arrayContaining(["zanzibarite", "ombrelline"]),
  );
  await library.say("/withhold t1 It accuses someone");
  await library.say('/personal quillpox "Reader"');
  server.calls.length = 0;
});
afterAll(() => server.close());

function leaksIn(outputs: Record<string, unknown>): string[] {
  const requests = server.calls
    .splice(0)
    .map((call, place) => [`request ${place} (${roleOf(call)})`, call.text]);
  return [...Object.entries(outputs), ...requests].flatMap(([where, output]) => {
    const text = typeof output === "string" ? output : JSON.stringify(output);
    const at = text.search(PLANTED);
    return at < 0 ? [] : `${where}: ${text.slice(Math.max(0, at - 80), at + 30)}`;
  });
}

/** One input for each probe. Every switch is on, but the one by which she asks for personal matters. */
function inputsFor({ input }: Operation): object[] {
  const { properties = {}, required = [] } = z.toJSONSchema(input, { io: "input", unrepresentable: "any" });
  const inputs = PROBES.map((probe, place) =>
    Object.fromEntries(
      Object.entries(properties).flatMap(([name, field]) => {
        const { type, enum: choices } = field as { type?: string; enum?: string[] };
        if (type === "boolean") return name === "personal" ? [] : [[name, true]];
        if (choices) return [[name, choices[place % choices.length]]];
        if (type === "integer") return [[name, (place % 5) + 1]];
        if (type === "array") return [[name, [probe]]];
        return required.includes(name) || name === "about"
          ? [[name, /^t\d$/.test(probe) && name === "pointer" ? `turn:${probe}` : probe]]
          : [];
      }),
    ),
  );
  return [...new Map(inputs.map((one) => [JSON.stringify(one), one])).values()];
}

test.each(operationsOn(FEATURES, "cli").map((one) => [one.name, one] as const))(
  "carrel %s",
  async (_, operation) => {
    const [cli, cwd] = [library.fork(server.env("anthropic")), folder()];
    const machine = runtimeOn({ env: cli.env, now: () => new Date(cli.time) });
    const outputs: Record<string, unknown> = {};
    for (const input of inputsFor(operation)) {
      const said: unknown[] = [];
      const hear = (words: string): number => said.push(words);
      const call = callFrom({
        surface: "cli",
        machine,
        cwd,
        folder: cli.dir,
        warn: hear,
        tell: hear,
        progress: hear,
      });
      await perform(operation, call, input, { text: true }).then(
        ({ value, text }) => said.push(value, String(text)),
        (error) => said.push(error.message),
      );
      outputs[JSON.stringify(input)] = said;
    }
    for (const file of readdirSync(cwd, { recursive: true, withFileTypes: true }))
      if (file.isFile()) outputs[file.name] = readFileSync(join(file.parentPath, file.name), "utf8");
    expect(leaksIn(outputs)).toEqual([]);
  },
);

test.each(COMMANDS.map(({ name }) => name))("/%s", async (name) => {
  const cli = library.fork(server.env("anthropic"));
  const outputs: Record<string, unknown> = {};
  for (const argument of ["", NEARBY, "t3 t1 because", "1"]) {
    const { stdout, stderr } = await cli.run("say", `/${name} ${argument}`);
    outputs[argument] = stdout + stderr;
  }
  expect(leaksIn(outputs)).toEqual([]);
});

test("every MCP tool", async () => {
  const outputs: Record<string, unknown> = {};
  await connected(library.fork(server.env("anthropic")), async (client) => {
    for (const operation of operationsOn(FEATURES, "mcp"))
      for (const input of inputsFor(operation))
        outputs[`${operation.name} ${JSON.stringify(input)}`] = await client.callTool({
          name: toolName(operation.name),
          arguments: { ...input },
        });
  });
  expect(JSON.stringify(outputs)).toContain(NEARBY);
  expect(leaksIn(outputs)).toEqual([]);
});

test("every page that a link leads to, but the personal turn's own conversation", async () => {
  const bench = await benchFor(library.fork(server.env("anthropic")));
  const paths = new Set([
    "/",
    "/proposals/2",
    "/proposals/3",
    "/c/c1",
    "/c/c2/export",
    `/holdings?q=${NEARBY}`,
    ...PROBES.map((id) => `/passage?at=turn:${id}`),
  ]);
  const pages: Record<string, string> = {};
  for (const path of paths) {
    pages[path] = await bench.page(path);
    for (const [, link = ""] of pages[path].matchAll(/href="(\/[^"#]*)/g))
      if (!/^\/(c\/c2$|assets)|personal=yes/.test(link)) paths.add(link.replaceAll("&amp;", "&"));
  }
  const own = await bench.page("/c/c2");
  await bench.close();
  expect(paths.size).toBeGreaterThan(25);
  expect(own).toContain(PERSONAL);
  expect(leaksIn(pages)).toEqual([]);
});

test("the reading copy", async () => {
  const pages = await opened(library.fork(), async (open) => [...pagesOf(await shareableIn(open))]);
  expect(pages.length).toBeGreaterThan(3);
  expect(leaksIn(Object.fromEntries(pages.map(({ path, text }) => [path, path + text])))).toEqual([]);
});

test("later requests to models, which have the personal turn only in its own conversation", async () => {
  const cli = library.fork(server.env("anthropic"));
  const replies = [await cli.say(NEARBY), await cli.say(NEARBY, "c1"), await cli.say(NEARBY, "c3")];
  expect(server.calls.length).toBeGreaterThan(5);
  expect(leaksIn({ replies })).toEqual([]);
  await cli.say(NEARBY, "c2");
  expect(server.calls.splice(0)[0]?.text).toContain(PERSONAL);
});
