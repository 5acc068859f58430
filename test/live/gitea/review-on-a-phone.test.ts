import { afterAll, beforeAll, expect, test } from "vitest";
import { LATENCY } from "../../support/sample-cast.ts";
import { eventually } from "../../surfaces/programs.ts";
import { Library, type Pull, startWorld, type World } from "./library.ts";
import type { Person } from "./server.ts";

let world: World;
beforeAll(async () => {
  world = await startWorld();
});
afterAll(() => world?.stop());

async function untick(library: Library, as: Person, pull: number): Promise<void> {
  const { body } = await library.read<Pull>(`/pulls/${pull}`);
  expect(body).toContain("- [x] **Edge 1:**");
  await as.ask("PATCH", `${library.api}/pulls/${pull}`, { body: body.replace("[x]", "[ ]") });
}

function told(library: Library, pull: number, words: RegExp): Promise<void> {
  return eventually(async () =>
    expect((await library.replies(pull)).filter((reply) => words.test(reply))).toHaveLength(1),
  );
}

function tickedAgain(library: Library, pull: number): Promise<void> {
  return eventually(async () => expect((await library.read<Pull>(`/pulls/${pull}`)).body).toContain("[x]"));
}

test("a question is answered, a collaborator's untick is undone, and hers drops the edge", async () => {
  const library = await Library.hosted(world, "boxes");
  await library.serve();
  await library.openIssue(world.bob, LATENCY.question);
  const { number } = await library.checkedPull();

  await library.comment(world.ada, number, "Why did you propose edge 1?");
  await told(library, number, /carrel:turn:/);
  const clone = await library.clone(world.bob);
  expect(await library.carrel(clone, ["status"])).toMatchObject({
    proposals: [{ kind: "edges", pull: number }],
  });
  expect(await library.carrel(clone, ["proposals", String(number)])).toMatchObject({
    proposals: [{ kind: "edges", pull: number }],
  });

  await untick(library, world.bob, number);
  await told(library, number, /`bob` is not an administrator/);
  await tickedAgain(library, number);
  expect(await library.events("items.dropped")).toEqual([]);

  await untick(library, world.ada, number);
  await told(library, number, /Dropped edge 1, .*`ada` unticked/);
  expect(await library.events("edge.proposed")).toHaveLength(1);
  await library.expectSound();
});

test("an untick whose webhook was lost is hers if nobody else may write, though she merged meanwhile", async () => {
  const library = await Library.hosted(world, "alone");
  await world.ada.ask("PUT", `${library.api}/collaborators/bob`, { permission: "read" });
  const server = await library.serve();
  await library.openIssue(world.ada, LATENCY.question);
  const { number } = await library.checkedPull();
  server.child.kill("SIGTERM");
  expect(await server.exit).toBe(0);
  await untick(library, world.ada, number);
  await eventually(() => world.ada.ask("POST", `${library.api}/pulls/${number}/merge`, { Do: "merge" }));

  await library.serve();
  await told(library, number, /Dropped edge 1, .*`ada` unticked/);
  await eventually(async () =>
    expect((await library.events("proposal.merged")).at(-1)).toMatchObject({ proposal: 2, items: [] }),
  );
});

test("among other writers an untick whose webhook was lost has no author, and one just before a merge is read first", async () => {
  const library = await Library.hosted(world, "unheard");
  const server = await library.serve();
  await library.openIssue(world.bob, LATENCY.question);
  const { number } = await library.checkedPull();
  server.child.kill("SIGTERM");
  expect(await server.exit).toBe(0);
  await untick(library, world.ada, number);
  await new Promise((resolve) => setTimeout(resolve, 2000));

  await library.serve();
  await told(library, number, /cannot tell who.*`\/drop 1`/);
  await tickedAgain(library, number);

  await untick(library, world.ada, number);
  // Carrel may close the emptied pull request first, and then Gitea refuses.
  await world.ada.attempt("POST", `${library.api}/pulls/${number}/merge`, { Do: "merge" });
  await told(library, number, /Dropped edge 1/);
  expect(await library.events("items.dropped")).toHaveLength(1);
});
