import { expect, test } from "vitest";
import { mergeNewest } from "../../kernel/proposals/pulls.ts";
import { useScene } from "../../kernel/reconciler/scene.ts";
import { Cli } from "../../support/cli.ts";
import { call, connected } from "../../surfaces/mcp/client.ts";

const scene = useScene();

test("on a clone, an assistant's edge is a pull request, and it sees the merge", async () => {
  await scene.open("/help");
  const env = { GITHUB_SERVER_URL: scene.github.url, GH_TOKEN: scene.ada.token };
  await connected(new Cli(await scene.hosted.clone(), env), async (client) => {
    const [{ passage }] = (await call(client, "search", { query: "caffeine sleep" })).holdings;
    const edge = { subject: "espresso", operator: "related", object: "sleep", evidence: [passage] };
    expect((await call(client, "propose_edge", edge)).url).toMatch(/\/pull\/\d+$/);
    await mergeNewest(scene);
    expect((await call(client, "query_map", { ask: "search", about: "espresso" })).answer).toContain(
      "espresso",
    );

    scene.repo.private = false;
    expect((await call(client, "record_turn", { text: "Hello." })).error?.message).toContain("is public");
  });
});
