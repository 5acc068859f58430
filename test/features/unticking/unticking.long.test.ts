import { describe, expect, test } from "vitest";
import { edgesIn, useScene } from "../../kernel/reconciler/scene.ts";
import type { PullIssue, User, Webhook } from "../../support/github/model.ts";

describe("the boxes in a pull request", () => {
  const scene = useScene();

  function mark(as: User, pull: PullIssue, edge: string, box = " "): Webhook {
    const body = pull.body.replace(new RegExp(`\\[.\\](?= \\*\\*Edge ${edge}:)`), `[${box}]`);
    expect(body).not.toBe(pull.body);
    return scene.repo.editIssue(as, pull.number, { body });
  }

  async function proposeTwo(
    ...words: string[]
  ): Promise<{ thread: number; pull: PullIssue; a: string; b: string }> {
    const made = await scene.propose(`${words[0]} goes with ${words[1]}. ${words[2]} goes with ${words[3]}.`);
    const [a = "", b = ""] = edgesIn(made.pull);
    return { ...made, a, b };
  }

  function deleteHistory(pull: PullIssue): void {
    for (const wording of pull.wordings ?? []) wording.body = null;
  }

  test("her untick drops that edge, in her name, and says so once", async () => {
    const { pull, a, b } = await proposeTwo("Tea", "biscuits", "Milk", "honey");
    const event = mark(scene.ada, pull, a);
    await scene.attend();
    await scene.attend({ event });

    expect(await scene.events("items.dropped")).toHaveLength(1);
    expect(edgesIn(pull)).toEqual([b]);
    expect(pull.body).toContain(`**Dropped:** edge ${a}.`);
    expect(scene.replies(pull.number)).toEqual([
      expect.stringMatching(/Dropped edge 1, “.*biscuits.*”, which `ada` unticked/),
    ]);
    expect(await scene.files(pull.pull.head, "map")).toHaveLength(1);
  });

  test("a collaborator's does not count, nor does it when she edits the description after him", async () => {
    const { pull, a, b } = await proposeTwo("Salt", "pepper", "Oil", "vinegar");
    mark(scene.bob, pull, a);
    await scene.attend({ event: mark(scene.ada, pull, b) });
    await scene.attend({ event: mark(scene.bob, pull, a) });

    expect(edgesIn(pull)).toEqual([a]);
    expect(pull.body).toContain(`- [x] **Edge ${a}:**`);
    expect(scene.replies(pull.number)).toEqual([
      expect.stringContaining(`Dropped edge ${b}`),
      expect.stringMatching(new RegExp(`\`bob\` is not an administrator.*\`/drop ${a}\``)),
    ]);
  });

  test("she can take an untick back, and a collaborator cannot", async () => {
    const { pull, a, b } = await proposeTwo("Gin", "tonic", "Fish", "chips");
    const event = mark(scene.ada, pull, a);
    mark(scene.ada, pull, a, "x");
    mark(scene.ada, pull, b);
    mark(scene.bob, pull, b, "x");
    await scene.attend({ event });

    expect(edgesIn(pull)).toEqual([a]);
  });

  test("with no word of who unticked, she is told once and offered the command; the event alone is enough", async () => {
    const { pull, a, b } = await proposeTwo("Bread", "butter", "Ham", "eggs");
    mark(scene.ada, pull, a);
    deleteHistory(pull);
    await scene.attend();
    await scene.attend({ cache: await scene.hosted.folder() });
    expect(scene.replies(pull.number)).toEqual([
      expect.stringMatching(new RegExp(`cannot tell who.*\`/drop ${a}\``)),
    ]);
    expect(pull.body).not.toContain("[ ]");

    const event = mark(scene.ada, pull, b);
    deleteHistory(pull);
    await scene.attend({ event });
    expect(edgesIn(pull)).toEqual([a]);
  });

  test("an untick made while Carrel adds an edge is not written over", async () => {
    const { thread, pull, a, b } = await proposeTwo("Rice", "beans", "Pen", "ink");
    scene.github.fail({ on: /^PUSH .*proposal/, how: async () => void mark(scene.ada, pull, a) });
    await scene.say(thread, "Lock goes with key.");
    await scene.attend();

    expect(edgesIn(pull)).toEqual([b, String(Number(b) + 1)]);
  });

  test("an untick just before her merge is a drop made before it, and one after it is too late", async () => {
    const { pull, a, b } = await proposeTwo("Cup", "saucer", "Hat", "coat");
    mark(scene.ada, pull, a);
    await scene.repo.merge(scene.ada, pull.number);
    scene.github.clock.advance(2);
    mark(scene.ada, pull, b);
    await scene.attend();

    expect(await scene.events("proposal.merged")).toHaveLength(1);
    expect((await scene.events("items.dropped")).at(-1)).toMatchObject({ head: pull.pull.head });
    expect(scene.replies(pull.number).slice(0, 2)).toEqual([
      expect.stringContaining(`Dropped edge ${a}`),
      expect.stringMatching(new RegExp(`only after the decision.*\`/retract ${b} `)),
    ]);
    await scene.expectSound();
  });
});
