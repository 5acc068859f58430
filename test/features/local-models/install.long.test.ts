import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { sha256 } from "../../../src/base/core/hash.ts";
import { localModels } from "../../../src/base/local-models/installed.ts";
import { PLATFORM } from "../../../src/base/local-models/runtime.ts";
import { installModels } from "../../../src/features/local-models/install.ts";
import { installAskedModels } from "../../../src/surfaces/action/install-models.ts";
import { Cli, fileOf, folderOf } from "../../support/cli.ts";
import { serve } from "../../support/front.ts";
import { benchFor } from "../../support/workbench.ts";
import { carrel, Hub, TOKENIZER, weightsOf } from "./hub.ts";

const ALL = ["embedding", "entailment", "reranker", "runtime"];
let hub: Hub;
let first: ReturnType<Hub["machine"]>;
let firstRun: { code: number; said: string };

beforeAll(async () => {
  hub = await Hub.start();
  first = hub.machine();
  firstRun = await carrel(first, "models", "install");
});
beforeEach(() => {
  [hub.asked, hub.faults] = [[], {}];
});

function having(...parts: string[]): typeof first {
  const machine = hub.machine();
  for (const part of parts) cpSync(join(first.models, part), join(machine.models, part), { recursive: true });
  return machine;
}

test("an install shows sizes, licences and progress, keeps only this platform's runtime, and is then used", async () => {
  expect(firstRun.said).toMatch(
    /^Downloading 1 MB, from 127.*\n\n- embedding model: finder, English, 1 MB, Apache-2.0 licence/,
  );
  expect(firstRun.said).toMatch(/\[#+-*\] Downloading judge: 1 MB of 1 MB/);
  expect(firstRun.code).toBe(0);
  expect(readdirSync(first.models)).toEqual(ALL);
  expect(readdirSync(join(first.models, "runtime/node_modules/onnxruntime-node/bin/napi-v6"))).toEqual([
    process.platform,
  ]);
  expect(await localModels(first).reranker?.score("a", ["b"])).toEqual([3]);
  expect((await carrel(first, "models", "install")).said).toContain("Nothing was missing or damaged.");
  expect(hub.asked).toEqual([]);
});

test("what arrived stays usable after a failure, and a broken download goes on from where it stopped", async () => {
  const machine = having("runtime");
  hub.faults = { ranker: "breaks", judge: "wrong" };
  const { code, said } = await carrel(machine, "models", "install");
  expect(code).toBe(1);
  expect(said).toMatch(/The reranker was not installed\. \S+ could not be reached, or stopped sending/);
  expect(said).toMatch(/The entailment model was not installed.*has the wrong hash/);
  expect(Object.values(localModels(machine)).map((model) => model?.name)).toEqual([
    "finder",
    undefined,
    undefined,
  ]);

  const other = having();
  cpSync(machine.models, other.models, { recursive: true });
  [hub.asked, hub.faults] = [[], {}];
  expect((await carrel(machine, "models", "install")).code).toBe(0);
  expect(hub.asked.filter((url) => url.includes(".onnx"))).toEqual([
    "/publisher/ranker/resolve/abc123/onnx/model.onnx bytes=400-",
    "/publisher/judge/resolve/abc123/onnx/model.onnx",
  ]);
  hub.faults = { ranker: "no ranges" };
  expect((await carrel(other, "models", "install")).code).toBe(0);
  expect(readdirSync(other.models)).toEqual(ALL);
});

test("the multilingual choice replaces the embedding model only once it has arrived, and then stands", async () => {
  const machine = having(...ALL);
  hub.faults = { polyglot: "missing" };
  expect((await carrel(machine, "models", "install", "--multilingual")).said).toContain("answered 404");
  expect(localModels(machine).embedding?.name).toBe("finder");
  hub.faults = {};
  await carrel(machine, "models", "install", "--multilingual");
  await carrel(machine, "models", "install");
  expect(localModels(machine).embedding).toMatchObject({ name: "polyglot", multilingual: true });
  expect((await carrel(machine, "models", "remove", "embedding")).said).toBe(
    "Removed the embedding model.\n",
  );
  expect((await carrel(machine, "models", "remove")).said).toContain(
    "reranker, entailment model and runtime",
  );
  expect(readdirSync(machine.models)).toEqual([]);
});

test("a folder of another machine's models, or of the pinned files, needs no network", async () => {
  const carriedTo = hub.machine();
  expect((await carrel(carriedTo, "models", "install", first.models)).code).toBe(0);
  expect(readdirSync(carriedTo.models)).toEqual(ALL);

  const files = {
    ...hub.archives,
    "model (1).onnx": weightsOf("reranker", "ranker"),
    "t/tokenizer.json": TOKENIZER,
    "odd.onnx": "?",
  };
  const machine = hub.machine();
  const { said } = await carrel(machine, "models", "install", folderOf(files));
  expect(said).toContain("reranker: ranker, English, 1 MB, Apache-2.0 licence");
  expect(said).toContain("odd.onnx was not used");
  const forged = await carrel(
    hub.machine(),
    "models",
    "install",
    folderOf({ ...files, "onnxruntime-node-1.0.0.tgz": "other" }),
  );
  expect(forged.said).toContain("onnxruntime-node-1.0.0.tgz, from that folder, has the wrong hash");

  const damaged = having(...ALL);
  writeFileSync(join(damaged.models, "reranker/model.onnx"), "cut short");
  expect((await carrel(machine, "models", "install", damaged.models)).said).toContain("The copy is damaged");
  expect(await localModels(machine).reranker?.score("a", ["b"])).toEqual([3]);
  expect(hub.asked).toEqual([]);
});

test("her own export is named by its hash, is tried first, and is not replaced unasked", async () => {
  const machine = having(...ALL);
  const weights = weightsOf("entailment", "mine");
  const exportOf = (id2label: object): string =>
    folderOf({
      "mine/model.onnx": weights,
      "mine/tokenizer.json": TOKENIZER,
      "mine/config.json": JSON.stringify({ architectures: ["BertForSequenceClassification"], id2label }),
    });
  const install = (id2label: object) => carrel(machine, "models", "install", exportOf(id2label));
  expect((await install({ 0: "good", 1: "bad" })).said).toContain("is no embedding model");
  expect((await install({ 0: "entailment", 1: "contradiction", 2: "neutral" })).said).toContain(
    "got a simple question wrong",
  );
  expect(localModels(machine).entailment?.name).toBe("judge");
  expect((await install({ 0: "CONTRADICTION", 1: "ENTAILMENT", 2: "NEUTRAL" })).code).toBe(0);
  expect((await carrel(machine, "models", "install")).said).toContain(
    `mine-${sha256(weights).slice(0, 8)}, English, 1 MB, not pinned (SHA-256 ${sha256(weights)})`,
  );
  rmSync(join(machine.models, "entailment/model.onnx"));
  expect((await carrel(machine, "models", "install")).said).toContain("Your own export is damaged");
  expect(hub.asked).toEqual([]);
});

test.each([
  ["reranker/model.onnx", "its model.onnx has the wrong hash"],
  ["reranker/tokenizer.json", "its tokenizer.json has the wrong hash"],
  ["reranker/model.json", "its model.json cannot be read"],
])("a damaged %s is named by doctor and in the error, and installing mends it", async (file, damage) => {
  const machine = having(...ALL);
  writeFileSync(join(machine.models, file), "{");
  const score = async () => localModels(machine).reranker?.score("a", ["b"]);
  await expect(score()).rejects.toThrow(
    `The local reranker is damaged (${damage}). Run \`carrel models install\` to mend it.`,
  );
  expect((await carrel(machine, "doctor")).said).toMatch(
    new RegExp(`fault +The local reranker is damaged: ${damage}`),
  );
  await carrel(machine, "models", "install");
  expect(await score()).toEqual([3]);
});

test("a damaged runtime is named too", async () => {
  const machine = having(...ALL);
  writeFileSync(
    join(machine.models, "runtime/node_modules/onnxruntime-node/bin/napi-v6", PLATFORM, "binding"),
    "",
  );
  expect((await carrel(machine, "doctor")).said).toContain("The local runtime is damaged");
});

test("what stands in the way is said plainly", async () => {
  const said = async (machine: typeof first, ...args: string[]) =>
    (await carrel(machine, "models", "install", ...args)).said;
  const cut = await serve((incoming) => incoming.socket.destroy());
  const offline = hub.machine();
  offline.env.npm_config_registry = cut;
  expect(await said(offline)).toMatch(
    /npm could not fetch onnxruntime-common.*npm pack onnxruntime-common@1.0.0/,
  );
  expect(readdirSync(offline.models)).toEqual([]);
  offline.env.HF_ENDPOINT = "mirror";
  expect(await said(offline)).toContain("HF_ENDPOINT is not a plain web address");
  expect(await said(offline, "nowhere")).toContain("There is no folder");
  expect(await said(offline, folderOf({ "a.txt": "" }))).toContain("That folder holds no model.");
  expect(
    await said({ ...offline, pins: { ...hub.pins, runtime: { ...hub.pins.runtime, builds: {} } } }),
  ).toContain("ONNX Runtime has no build for");

  const hers = hub.machine();
  mkdirSync(join(hers.models, "embedding"));
  writeFileSync(join(hers.models, "embedding/thesis.md"), "");
  expect(await said(hers)).toContain("holds thesis.md, which Carrel did not put there");
  await carrel(hers, "models", "remove");
  expect(existsSync(join(hers.models, "embedding/thesis.md"))).toBe(true);

  const progress = (): never => {
    throw Object.assign(new Error("no space left on device"), { code: "ENOSPC" });
  };
  const { failed } = await installModels({ machine: having("runtime"), progress, tell: () => {} }, {});
  expect(failed[0]?.message).toMatch(/^The disk that holds .* is full\. Make room/);
});

test("init, doctor and the workbench offer them, and only the button downloads", async () => {
  const machine = having("runtime");
  expect((await carrel(machine, "init", "library")).said).toContain("run `carrel models install`");
  expect((await carrel(machine, "doctor")).said).toMatch(
    /ok +No local model is installed.*carrel models install/,
  );
  const { page, post, close } = await benchFor(new Cli(join(machine.env.HOME ?? "", "library")), 0, machine);
  expect(await page("/")).toContain("See the local models");
  expect(await page("/models")).toMatch(/Apache-2.0 licence.*Download and install/s);
  expect(hub.asked).toEqual([]);
  const pressed = await post("/models/install", { multilingual: "on" }, { accept: "text/event-stream" });
  expect(await pressed.text()).toMatch(/event: step\n.*Downloading polyglot.*event: done/s);
  expect(await page("/models")).toMatch(/Installed the embedding model.*Prepare my holdings/s);
  expect(await page("/")).not.toContain("See the local models");
  expect(await (await post("/models/remove", {})).text()).toMatch(
    /Not installed:.*Removed the embedding model/s,
  );
  await close();
});

test("the Action installs them only where the library has asked, and has only a whole set cached", async () => {
  const machine = having("runtime");
  const outputs = fileOf("outputs", "");
  const run = (choice: string) =>
    installAskedModels(
      { ...machine, env: { ...machine.env, "INPUT_LOCAL-MODELS": choice, GITHUB_OUTPUT: outputs } },
      () => {},
    );
  expect(await run("")).toBeNull();
  expect(await run("no")).toContain("english or multilingual");
  expect(hub.asked).toEqual([]);
  hub.faults = { judge: "missing" };
  expect(await run("english")).toContain("The entailment model was not installed.");
  expect(readFileSync(outputs, "utf8")).toBe("");
  hub.faults = {};
  expect(await run("english")).toBeNull();
  expect(readFileSync(outputs, "utf8")).toBe("local-models=ready\n");
});
