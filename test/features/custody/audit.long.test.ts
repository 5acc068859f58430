import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { sha256 } from "../../../src/base/core/hash.ts";
import { packagePath } from "../../../src/base/core/package-files.ts";
import { Repository } from "../../../src/base/git/repository.ts";
import { checkLibrary } from "../../../src/features/custody/check.ts";
import { RULES } from "../../../src/features/custody/faults.ts";
import { replayLibrary } from "../../../src/features/custody/replay.ts";
import { casePath } from "../../../src/kernel/library/case-file.ts";
import { manifestEntryPath } from "../../../src/kernel/library/manifest.ts";
import { blobPath, entryPath, turnPath } from "../../../src/kernel/record/paths.ts";
import { closedLater, folder, herGit, land } from "../../base/git/scratch.ts";
import { LIBRARIES, thaw } from "../../frozen/thaw.ts";
import { copyOf } from "../../kernel/library/scratch.ts";
import { forgeEntry } from "../../kernel/record/forgery.ts";
import { Cli, folderOf } from "../../support/cli.ts";
import { RUNTIME } from "../../support/features.ts";
import { BROKEN_EXAMPLES } from "./broken-examples.ts";
import { call, EDGE, EDGE_FILE, HOLDING, MASTER, proposalOf, soundLibrary } from "./sound-library.ts";

const FILE = "tests/audit.py";
const AUDIT = packagePath("library-skeleton", FILE);
const LEFT_TO_CARREL = /NOT_COVERED = """([^"]*)/.exec(readFileSync(AUDIT, "utf8"))?.[1]?.split(/\s+/) ?? [];
const SOUND = { code: 0, faults: [], said: expect.stringContaining("The library is sound.") };

interface Audited {
  code: number | null;
  said: string;
  /** Each as its rule and its place, sorted. */
  faults: string[];
}

function python(cwd: string, args: string[], env: Record<string, string> = {}): Audited {
  const run = spawnSync("python3", ["-B", "-S", ...args], { cwd, env: { ...process.env, ...env } });
  if (run.error) throw run.error;
  const said = `${run.stdout}${run.stderr}`;
  expect(said).not.toContain("Traceback");
  const faults = [...said.matchAll(/^FAULT (\S+) at (.*?): /gm)].map(([, rule, at]) => `${rule} ${at}`);
  return { code: run.status, said, faults: [...new Set(faults)].sort() };
}

function audit(dir: string, ...args: string[]): Audited {
  return python(dir, [AUDIT, ...args]);
}

function cloneOf(source: string, ...options: string[]): string {
  const dir = folder();
  herGit(dir, "clone", "--quiet", "--branch=main", ...options, source, ".");
  return dir;
}

let sound: string;
beforeAll(async () => {
  sound = await soundLibrary();
});

async function library(): Promise<Repository> {
  return closedLater(await Repository.open(copyOf(sound)));
}

/** What `check` and `replay` find between them, under the rules that the audit covers. */
async function carrelFinds(dir: string): Promise<string[]> {
  const faults = [
    ...(await checkLibrary(dir, RUNTIME)).faults,
    ...(await replayLibrary(dir, RUNTIME)).faults,
  ];
  const covered = faults.filter(({ rule }) => !LEFT_TO_CARREL.includes(rule));
  return [...new Set(covered.map(({ rule, where }) => `${rule} ${where}`))].sort();
}

describe("the audit agrees with check and replay", () => {
  test.each(readdirSync(LIBRARIES).filter((name) => name.endsWith(".bundle")))("on %s", async (name) => {
    const dir = cloneOf(join(LIBRARIES, name));
    const { calls, matched, faults } = await replayLibrary(dir, RUNTIME);
    expect({ matched, faults }).toEqual({ matched: calls, faults: [] });
    expect(await checkLibrary(dir, RUNTIME)).toEqual({ ok: true, faults: [] });
    const audited = audit(dir);
    expect(audited).toEqual(SOUND);
    expect(audited.said).toMatch(new RegExp(`calls:\\s+${calls}\\b`));
  });

  test("on which rules there are, and says which it leaves to them", () => {
    expect(audit(sound).said.replace(/\s+/g, " ")).toContain(
      `\`carrel check\`: ${LEFT_TO_CARREL.join(", ")}.`,
    );
    expect(Object.keys(RULES)).toEqual(expect.arrayContaining(LEFT_TO_CARREL));
    expect(
      LEFT_TO_CARREL.filter((rule) => /^(history|entry|file|event|call|master|copy)-/.test(rule)),
    ).toEqual([]);
  });

  // rules.long.test.ts holds Carrel to the same rule and place for each of these.
  const examples = Object.entries(BROKEN_EXAMPLES).filter(([rule]) => !LEFT_TO_CARREL.includes(rule));
  test.each(examples)("on the broken example of %s", async (rule, breakage) => {
    const broken = await library();
    const where = await breakage(broken);
    // Carrel fetches from the home, and the audit never does.
    if (rule === "record-forked") herGit(broken.dir, "fetch", "origin");
    expect(audit(broken.dir)).toMatchObject({
      code: 1,
      faults: expect.arrayContaining([`${rule} ${where}`]),
    });
  });

  const NOWHERE = "turn:t99#0-1";
  const opinion = { verdict: "supported", evidence: [NOWHERE] };
  const ruling = { claim: "turn:t1#0-4", evidence: [], grounds: "", verdict: "unsupported" };
  const verification = { binding: "offline", score: 0, skipped: 0, unscored: null };
  const citation = { start: 0, end: 1, pointers: [], invented: false, pictured: [NOWHERE] };
  test.each([
    { type: "transcript.read", passages: [NOWHERE] },
    {
      type: "edge.judged",
      edge: sha256("edge"),
      role: "verifier",
      binding: "offline",
      grounds: "",
      ...opinion,
    },
    {
      type: "text.verified",
      text: "turn:t1#0-4",
      threshold: 70,
      verification: { ...verification, rulings: [{ ...ruling, secondOpinion: { ...opinion, model: null } }] },
    },
    {
      ...{
        type: "turn.recorded",
        turn: "t2",
        conversation: "c1",
        kind: "reply",
        sha256: sha256("Yes"),
        bytes: 3,
      },
      answer: { binding: "offline", citations: [citation], recalled: [], framing: [], truncated: false },
    },
  ])("on a pointer to nothing in $type", async (event) => {
    const broken = await library();
    await forgeEntry(broken, { events: [event], files: "turn" in event ? { [turnPath("t2")]: "Yes" } : {} });
    const faults = [`event-pointer ${entryPath(4)}`];
    expect(await carrelFinds(broken.dir)).toEqual(faults);
    expect(audit(broken.dir)).toMatchObject({ code: 1, faults });
  });

  test("on a second proposal of a merged edge, with other pointers", async () => {
    const broken = await library();
    await forgeEntry(broken, { events: [proposalOf({ ...EDGE, pointers: ["turn:t1#0-3"] })] });
    const faults = [`edge-altered ${EDGE_FILE.path}`];
    expect(await carrelFinds(broken.dir)).toEqual(faults);
    expect(audit(broken.dir)).toMatchObject({ code: 1, faults });
  });

  test.each([
    ["file-missing", "record", turnPath("t1")],
    ["master-hash", "main", MASTER.path],
  ])("on %s, when git has lost a file's bytes", async (rule, branch, path) => {
    const dir = cloneOf(sound);
    herGit(dir, "branch", "record", "origin/record");
    herGit(dir, "remote", "remove", "origin");
    const oid = herGit(dir, "rev-parse", `${branch}:${path}`);
    rmSync(join(dir, ".git/objects", oid.slice(0, 2), oid.slice(2)));
    const faults = await carrelFinds(dir);
    expect(faults).toContain(`${rule} ${path}`);
    // The audit also lists what follows from the loss.
    expect(audit(dir)).toMatchObject({ code: 1, faults: expect.arrayContaining(faults) });
  });

  test("on a source that was taken off main, and on what a later version may add", async () => {
    const changed = await library();
    const gone = [...Object.keys(HOLDING), EDGE_FILE.path].map((path) => [path, null]);
    await land(changed, "main", { ...Object.fromEntries(gone), "manifest/notes/ab/abc.json": "{}" });
    await forgeEntry(changed, {
      events: [{ type: "grove.tended", sizes: [1e21, 1e-7, 0.000001, -0.5, 100] }],
    });
    expect(await carrelFinds(changed.dir)).toEqual([]);
    expect(python(join(changed.dir, "prompts"), [AUDIT])).toEqual(SOUND);
  });

  test("on a request with a picture, and text that is not in NFC", async () => {
    const [text, picture] = ["cafe\u0301", sha256("PNG")];
    const picturePath = blobPath(picture).replace(/txt$/, "png");
    const { event, path, content } = call({
      main: herGit(sound, "rev-parse", "main"),
      sections: [{ kind: "user", parts: [`blob:${sha256(text)}`], pictures: [picture] }],
      request: sha256(JSON.stringify([{ kind: "user", pictures: [picture], text }])),
    });
    const files = { [path]: content.toString(), [blobPath(sha256(text))]: text };
    for (const [more, faults] of [
      [{ [picturePath]: "PNG" }, []],
      [{}, [`call-part ${path}`]],
    ] as const) {
      const shown = await library();
      await forgeEntry(shown, { events: [event], files: { ...files, ...more } });
      expect([audit(shown.dir).faults, await carrelFinds(shown.dir)]).toEqual([faults, faults]);
    }
  });

  test("on a main that was rewritten, and then ratified", async () => {
    const cli = await Cli.holding({ "frost.md": "# Frost\n\nFrost cracks stone.\n" });
    await cli.say("Does frost crack stone?");
    cli.git("reset", "--hard", cli.git("rev-list", "--max-parents=0", "main"));
    expect(audit(cli.dir).faults).toEqual(["main-rewritten main"]);
    await cli.say(`/ratify ${cli.git("rev-parse", "main")} I meant it`);
    const dir = cloneOf(pathToFileURL(cli.dir).href);
    const { givenUp } = await new Cli(dir).json<{ givenUp: number }>("replay");
    expect(await carrelFinds(dir)).toEqual([]);
    const audited = audit(dir);
    expect(audited).toEqual(SOUND);
    expect(audited.said.replace(/\s+/g, " ")).toContain(`calls given up: ${givenUp}`);
  });

  test("on a map in all three formats, with a supersession, a new number and a personal matter", async () => {
    const cli = await Cli.holding();
    const mergeAll = async (): Promise<void> => {
      for (const branch of cli.git("branch", "--list", "--format=%(refname:short)", "proposal/*").split("\n"))
        await cli.json("merge", branch.replace("proposal/", ""));
    };
    const meanings = [
      "frost_._CAUSES_._cracking_._BECAUSE_._ice",
      "tea_._RT_._café",
      "thaw_._CAUSES_._cracking_._BECAUSE_._water_._SUPERSEDES_._001",
      "wine_._CORRELATES_._migraine",
    ];
    const old = meanings.map((meaning, at) => [`00${at + 1}_._20200101T000000Z_._${meaning}.txt`, "Why."]);
    await cli.json("map", "import", folderOf(Object.fromEntries(old)), "--reason", "Mine");
    await mergeAll();
    for (const step of [
      () => cli.json("migrate", "json", "--comparisons", "1", "--reason", "To try it"),
      () => cli.json("migrate", "json"),
      () => cli.json("migrate", "v1", "--reason", "To try it"),
      () => cli.say("/renumber 4 after 1"),
      () => cli.say('/personal migraine "Mei"'),
    ]) {
      await step();
      await mergeAll();
    }
    expect(cli.git("ls-files", "map/v1")).toMatch(/000001~1_\._.*PERSONAL/);
    expect(await carrelFinds(cli.dir)).toEqual([]);
    const audited = audit(cli.dir);
    expect(audited).toEqual(SOUND);
    expect(audited.said.replace(/\s+/g, " ")).toContain("edge files: 15, sealed files: 5");
  });
});

test("the audit gives every golden hash, rendering and reading", () => {
  const script = `
import audit, json
def load(name): return json.load(open(f"golden/{name}.json", encoding="utf-8"))
def reading(pair, legend):
    try: return audit.read_edge(pair["path"], pair["body"].encode(), legend)
    except ValueError: return None
results = [(p["name"], audit.event_hash(p["event"]) == p["hash"]) for p in load("events")["pairs"]]
for golden in map(load, ["edges", "renderings", "signs", "readings"]):
    legend = [audit.Operator(o["name"], o["symbol"], o["symmetric"]) for o in golden["operators"]]
    for p in golden["pairs"]:
        edge = p["edge"] and audit.edge_from(p["edge"], p["edge"]["tuple"], legend)
        right = reading(p, legend) == edge
        if "hash" in p:
            file = audit.render(edge, p.get("renderer", "render/v2")[7:], p.get("veiled", False))
            right = right and (edge.hash(), *file) == (p["hash"], p["path"], p["body"])
        results.append((p["name"], right))
print(json.dumps({"tried": len(results), "wrong": [name for name, right in results if not right]}))`;
  const pairs = ["events", "edges", "renderings", "signs", "readings"].flatMap(
    (name) => JSON.parse(readFileSync(join(dirname(AUDIT), "golden", `${name}.json`), "utf8")).pairs,
  );
  expect(JSON.parse(python(dirname(AUDIT), ["-c", script]).said)).toEqual({ tried: pairs.length, wrong: [] });
});

describe("the audit in a clone", () => {
  test.each([[[]], [["--bare"]], [["--mirror"]], [["--no-checkout"]]])("made with %j", (options) => {
    expect(audit(folder(), "-C", cloneOf(sound, ...options))).toEqual(SOUND);
  });

  test.each([
    ["--depth=1", 2],
    ["--single-branch", 1],
  ])("made with %s does not pass, and gives a line that mends that", (option, code) => {
    const dir = cloneOf(pathToFileURL(sound).href, option);
    const refused = audit(dir);
    expect(refused.code).toBe(code);
    herGit(dir, ...(/git (fetch .*)/.exec(refused.said)?.[1] ?? "").replaceAll("'", "").split(" "));
    expect(audit(dir)).toEqual(SOUND);
  });

  test("answers for its own commits, but not for uncommitted work, and changes nothing", () => {
    const dir = cloneOf(sound);
    writeFileSync(join(dir, MASTER.path), "Other words");
    const state = () => [readdirSync(dir, { recursive: true }).sort(), readFileSync(join(dir, ".git/index"))];
    const before = state();
    expect(python(folder(), [join(dir, FILE)])).toEqual(SOUND);
    expect(state()).toEqual(before);
    herGit(dir, "commit", "-am", "Edit a master");
    expect(audit(dir)).toMatchObject({ code: 1, faults: [`master-hash ${MASTER.path}`] });
  });

  test("hashes what lies behind a Git LFS pointer, and does not pass without it", async () => {
    const bytes = HOLDING[MASTER.path] ?? "";
    const stub = (id: string) =>
      `version https://git-lfs.github.com/spec/v1\noid sha256:${id}\nsize ${bytes.length}\n`;
    const large = await library();
    await land(large, "main", { [MASTER.path]: stub(MASTER.id) });
    expect(audit(large.dir)).toEqual({ code: 2, faults: [], said: expect.stringContaining("git lfs fetch") });
    const kept = join(large.dir, ".git/lfs/objects", MASTER.id.slice(0, 2), MASTER.id.slice(2, 4), MASTER.id);
    mkdirSync(dirname(kept), { recursive: true });
    writeFileSync(kept, bytes.toUpperCase());
    expect(audit(large.dir).faults).toEqual([`master-hash ${MASTER.path}`]);
    writeFileSync(kept, bytes);
    expect(audit(large.dir)).toEqual(SOUND);
    await land(large, "main", { [MASTER.path]: stub(sha256("other")) });
    expect(audit(large.dir).faults).toEqual([`master-hash ${MASTER.path}`]);
  });

  test("starts git as often for a long record as for a short one", () => {
    const [short, long] = [sound, join(LIBRARIES, "0.1.0.bundle")].map((source) => {
      const trace = join(folder(), "trace");
      expect(python(cloneOf(source), [AUDIT], { GIT_TRACE: trace })).toEqual(SOUND);
      return readFileSync(trace, "utf8").split("built-in").length;
    });
    // Each ratification costs one more.
    expect(long).toBeLessThanOrEqual((short ?? 0) + 3);
  });
});

describe("the audit, given what it cannot use", () => {
  test("names each malformed file, and goes on", async () => {
    const broken = await library();
    const junk = ["", "null", "[]", '{"format": "1"}', "[".repeat(100_000), '{"format": NaN}'];
    const on = (path: (at: number) => string) => Object.fromEntries(junk.map((text, at) => [path(at), text]));
    const entries = on((at) => entryPath(at + 4));
    const others = {
      ...on((at) => casePath(at + 2)),
      ...on((at) => manifestEntryPath("files", sha256(`${at}`))),
      ...on((at) => `map/json/${at}`),
      ...on((at) => `map/v1/${at}`),
    };
    await land(broken, "record", entries);
    await land(broken, "main", { ...others, "map/\u001b[2J": "" });
    const { code, faults, said } = audit(broken.dir);
    expect(code).toBe(1);
    const places = faults.map((fault) => fault.split(" ")[1]);
    expect(places).toEqual(expect.arrayContaining(Object.keys({ ...entries, ...others })));
    expect(said).not.toContain("\u001b");
  });

  test.each([
    ["a newer format", { "carrel.yml": "format: 2\n" }, "format 2"],
    ["a legend that it cannot read", { "legend.yml": "operators: 3\n" }, "No edge was checked"],
  ])("does not pass %s", async (_, files, words) => {
    const changed = await library();
    await land(changed, "main", files);
    expect(audit(changed.dir)).toEqual({ code: 2, faults: [], said: expect.stringContaining(words) });
  });

  test("reads a legend in another hand", async () => {
    const changed = await library();
    const operators = [
      "{ symbol: RT, name: related }",
      `{name: 'correlates', symbol: "∝", symmetric: Yes} # mine`,
    ];
    await land(changed, "main", { "legend.yml": `\ufeffoperators:\r\n- ${operators.join("\r\n- ")}\r\n` });
    expect(audit(changed.dir)).toEqual(SOUND);
  });

  test.each([[["--mend"]], [["abc123"]], [["-C", "no-such-folder"]]])("exits with 2 for %j", (args) => {
    expect(audit(sound, ...args).code).toBe(2);
  });
});

test("a new library's own audit says whether the record holds a statement's hash", async () => {
  const cli = await Cli.holding();
  const earlier = cloneOf(cli.dir);
  await cli.say("/draft as chapter\nCaffeine lengthens sleep latency.");
  const { summary, record } = await cli.json<{ summary: string; record: { entry: number; hash: string } }>(
    "statement",
    "chapter",
  );
  await cli.say("The record grows.");
  const dir = cloneOf(cli.dir);
  const { hash } = record;
  for (const pasted of [
    hash,
    `\`${hash.toUpperCase()}\``,
    `(SHA-256 ${hash.slice(0, 30)}\n${hash.slice(30)}).`,
    summary,
  ]) {
    const { code, said } = python(dir, [FILE, pasted]);
    expect([code, said]).toEqual([
      0,
      expect.stringContaining(`holds ${hash}.\nIt is the hash of entry ${record.entry} `),
    ]);
  }
  expect(python(earlier, [FILE, hash])).toEqual({
    code: 1,
    faults: [],
    said: expect.stringContaining(`does NOT hold ${hash}`),
  });
});

test("an upgrade offers the audit to a library that 0.1.0 made", async () => {
  const cli = thaw(join(LIBRARIES, "0.1.0.bundle"));
  expect(existsSync(join(cli.dir, FILE))).toBe(false);
  expect(await cli.text("upgrade")).toContain(FILE);
  // By git, since this library asks for two people.
  cli.git("merge", "--no-edit", `proposal/${cli.events("upgrade.proposed").at(-1)?.proposal}`);
  expect(readFileSync(join(cli.dir, FILE))).toEqual(readFileSync(AUDIT));
  expect(python(cli.dir, [FILE])).toEqual(SOUND);
});
