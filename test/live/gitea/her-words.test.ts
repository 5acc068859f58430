import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { LATENCY } from "../../support/sample-cast.ts";
import { eventually } from "../../surfaces/programs.ts";
import { git, Library, type Pull, startWorld, type World } from "./library.ts";

let world: World;
beforeAll(async () => {
  world = await startWorld();
});
afterAll(() => world?.stop());

const by = (name: string): unknown => expect.objectContaining({ name });

async function proposing(name: string): Promise<{ library: Library; pull: Pull; reviews: string }> {
  const library = await Library.hosted(world, name);
  await library.serve();
  await library.openIssue(world.ada, LATENCY.question);
  const pull = await library.checkedPull();
  return { library, pull, reviews: `${library.api}/pulls/${pull.number}/reviews` };
}

function told(library: Library, thread: number, words: string | RegExp): Promise<void> {
  return eventually(async () => expect((await library.replies(thread)).join("\n")).toMatch(words));
}

async function forge(library: Library, thread: number, hers: string, his: string): Promise<number> {
  const id = await library.comment(world.ada, thread, hers);
  await world.bob.ask("PATCH", `${library.api}/issues/comments/${id}`, { body: his });
  return id;
}

test("a request for changes is told what to type, and a line comment drops its edge once it is submitted", async () => {
  const { ada } = world;
  const { library, pull, reviews } = await proposing("reviews");
  await ada.ask("POST", reviews, { event: "REQUEST_CHANGES", body: "This edge is wrong" });
  await told(library, pull.number, "`/drop 1 WHY`");

  const files = await library.read<{ filename: string }[]>(`/pulls/${pull.number}/files`);
  const path = files.find(({ filename }) => filename.startsWith("map/"))?.filename;
  const comments = [{ path, body: "/drop\nToo vague", new_position: 1 }];
  const { id } = await ada.ask<{ id: number }>("POST", reviews, { event: "PENDING", body: "Wait", comments });
  await library.comment(ada, pull.number, "/reason Still reading");
  await told(library, pull.number, "Noted");
  expect(await library.events("items.dropped")).toEqual([]);

  await ada.ask("POST", `${reviews}/${id}`, { event: "COMMENT", body: "See the file" });
  await told(library, pull.number, /Dropped edge 1\.[\s\S]*Edge 1: .*caffeine/);
  await library.recorded("items.dropped", { reason: "Too vague", actor: by("ada") });
  await library.expectSound();
});

test("a command keeps to its pull request, an edit is its editor's, and her approval is the merge's reason", async () => {
  const { ada, bob } = world;
  const { library, pull, reviews } = await proposing("edits");
  await library.push(ada, "notes", "note.md");
  const other = await ada.ask<Pull>("POST", `${library.api}/pulls`, {
    title: "Notes",
    head: "notes",
    base: "main",
  });
  await ada.ask("POST", `${library.api}/pulls/${other.number}/reviews`, {
    event: "COMMENT",
    body: "/drop 1",
  });
  await told(library, other.number, "does not hold edge 1");

  const id = await forge(library, pull.number, "Looks good", "/drop 1");
  await told(library, pull.number, "does not count");
  await library.recorded("turn.recorded", { alias: `comment:${id}`, actor: by("bob") });
  const issue = await library.openIssue(ada, "/help");
  await bob.ask("PATCH", `${library.api}/issues/${issue}`, {
    body: "/grant performer write notes for notes",
  });
  await library.recorded("turn.recorded", { alias: `thread:${issue}`, actor: by("bob") });

  await ada.ask("POST", reviews, { event: "APPROVED", body: "It is sound." });
  await library.comment(ada, pull.number, "Off to lunch.");
  await library.merge(ada, pull.number);
  await library.recorded("proposal.merged", { reason: "It is sound." });
  expect(await library.events("items.dropped")).toEqual([]);
});

test("after an outage her own comment counts, and words that anyone could have written do not", async () => {
  const { ada, bob } = world;
  const library = await Library.hosted(world, "outage");
  // Gitea queues its webhooks, so the outage must last until it has tried these.
  let lost = "";
  const down = createServer(async (request, response) => {
    const body = await text(request);
    lost += body;
    response.writeHead(503).end();
  }).listen(library.port, "127.0.0.1");
  await once(down, "listening");
  const issue = await library.openIssue(ada, "Hello");
  await bob.ask("PATCH", `${library.api}/issues/${issue}`, {
    body: "/grant performer write notes for notes",
  });
  const his = await forge(library, issue, "Looks good", "/pause");
  await library.comment(ada, issue, "/grant performer write mine for my notes");
  await eventually(() => {
    for (const words of ["for notes", "/pause", "for my notes"]) expect(lost).toContain(words);
    expect(lost.match(/"action": ?"edited"/g)?.length).toBeGreaterThanOrEqual(2);
  });
  down.close().closeAllConnections();
  await library.serve();

  await told(library, issue, "cannot show who");
  await eventually(async () => expect(await library.read("/pulls")).toHaveLength(1));
  const turns = await library.events("turn.recorded");
  const aliases = turns.filter(({ unproven }) => unproven).map(({ alias }) => alias);
  expect(aliases.sort()).toEqual([`comment:${his}`, `thread:${issue}`]);
});

test("a library with the two-person rule is not moved there", async () => {
  const library = await Library.found(world, "two");
  const file = join(library.folder, "carrel.yml");
  await writeFile(file, (await readFile(file, "utf8")).replace("two-person: false", "two-person: true"));
  await git(library.folder, "commit", "-am", "Require two people");
  expect(await library.setUp()).toMatchObject({ error: { message: expect.stringContaining("two-person") } });
  expect((await world.ada.attempt("GET", library.api)).status).toBe(404);
});

test("the two-person rule cannot be switched on", async () => {
  const { ada } = world;
  const library = await Library.hosted(world, "alone");
  await library.serve();
  const clone = await library.clone(ada);
  const settings = await readFile(join(clone, "carrel.yml"), "utf8");
  await writeFile(join(clone, "carrel.yml"), settings.replace("two-person: false", "two-person: true"));
  await git(clone, "commit", "-am", "Require two people");
  await git(clone, "push", "origin", "HEAD:refs/heads/two");
  const wanted = { title: "Two people", body: "To be safe.", head: "two", base: "main" };
  const { number } = await ada.ask<Pull>("POST", `${library.api}/pulls`, wanted);
  await told(library, number, "cannot be switched on here: on Gitea the owner is the only administrator");
});
