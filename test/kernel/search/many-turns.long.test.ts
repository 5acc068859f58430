import { expect, test } from "vitest";
import { Cli, fileOf } from "../../support/cli.ts";

test("among thousands that have each word, the old turn that has both, or dwells on one, is found", async () => {
  const filler = Array.from({ length: 5000 }, (_, i) =>
    i % 2 ? [`y${i}`, "dry clay"] : [`z${i}`, "wet glaze"],
  );
  const rows = [["a1", "clay glaze"], ["b1", "clay, clay, clay, clay, clay, clay"], ...filler].map(
    ([id = "", text]) =>
      JSON.stringify({ id, conversation: id[0], actor: "Omar", at: "2025-03-01T10:00:00Z", text }),
  );
  const cli = await Cli.holding();
  await cli.json("import", fileOf("turns.jsonl", rows.join("\n")));
  const names = async (query: string, limit: string): Promise<string[]> =>
    (await cli.json<{ hits: { name: string }[] }>("search", query, "--limit", limit)).hits.map(
      ({ name }) => name,
    );

  expect(await names("clay glaze", "1")).toEqual(["a1"]);
  expect(await names("clay", "1")).toEqual(["b1"]);
  expect(await names("glaze", "3000")).toHaveLength(2501);
});
