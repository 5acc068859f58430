import { describe, expect, test } from "vitest";
import { useScene } from "../../kernel/reconciler/scene.ts";
import { beginReview, submitReview } from "../../support/github/reviews.ts";
import { LATENCY } from "../../support/sample-cast.ts";

describe("on a proposal's pull request", () => {
  const scene = useScene();

  test("a remark costs nothing", async () => {
    await scene.propose(LATENCY.question);
    const calls = scene.models.calls.length;

    expect(await scene.say(2, "Looks good")).toBe("");
    expect(scene.models.calls).toHaveLength(calls);
  });

  test("the performer answers a question from the edge, its evidence and its verdicts, and nothing is proposed", async () => {
    expect(await scene.say(2, "Why did you propose edge 1? Tea goes with biscuits.")).not.toBe("");

    const shown = scene.performances
      .at(-1)
      ?.messages.map(({ text }) => text)
      .join("\n");
    expect(shown).toMatch(
      /<proposal>[\s\S]*Edge 1:.*caffeine[\s\S]*\[S1\][\s\S]*Caffeine causes longer[\s\S]*Verifier: \*\*supported/i,
    );
    expect(await scene.events("edge.proposed")).toHaveLength(1);
  });

  test("with no key, the record itself is the answer", async () => {
    scene.keys = [];
    const answer = await scene.say(2, "Why did you propose edges 1 and 7?");

    expect(answer).toContain("Pull request #2 has no edge 7.");
    expect(answer).toMatch(
      /Edge 1:.*The scribe proposed it[\s\S]*> Caffeine causes longer[\s\S]*Verifier: \*\*supported/i,
    );
    expect(answer).not.toContain("[x]");
    await scene.expectSound();
  });

  test("the proposal goes by the pull request's number alone", async () => {
    expect(await scene.say(1, "/status")).toContain("decision: #2 (edges)");
    const read = [...scene.repo.issues, ...scene.repo.comments].map(({ body }) => body);
    expect(read.join("\n")).not.toMatch(/proposal \d/i);
  });

  test("an aside gets its line here too", async () => {
    expect(await scene.say(2, "@bob is this right?")).toContain("Recorded as an aside");
  });

  test("a question on an edge's file is about that edge, and one that requests changes is told what that does", async () => {
    const { repo, ada } = scene;
    scene.keys = ["anthropic"];
    const { pull } = await scene.propose("Milk goes with honey. Salt goes with pepper.");
    const file = (await scene.files(pull.pull.head, "map")).find((path) => path.includes("/000003_")) ?? "";
    scene.keys = [];
    const review = beginReview(repo, ada, pull.number, { [file]: "Why this, and not milk?" });
    const picture = scene.github.pictures.paste(Buffer.from("GIF89a"));
    submitReview(repo, review, "CHANGES_REQUESTED", "Is edge 2 right?");
    await scene.attend();

    const [onFile, onAll] = scene.replies(pull.number);
    expect(onFile).toMatch(/Edge 3:.*salt[\s\S]*Also here: edge 2/);
    expect(onAll).toMatch(/Edge 2:.*milk[\s\S]*Requesting changes alters nothing/);

    scene.keys = ["anthropic"];
    submitReview(repo, beginReview(repo, ada, pull.number), "COMMENTED", `What is this? ${picture}`);
    await scene.attend();
    expect(scene.replies(pull.number).at(-1)).toContain("Attach it to an ordinary comment");
  });
});
