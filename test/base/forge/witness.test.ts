import { expect, test } from "vitest";
import type { Wording } from "../../../src/base/forge/forge.ts";
import { Witness } from "../../../src/base/forge/witness.ts";

const TIME = "2026-01-01T00:00:00Z";

test.each([
  { part: "comment", arrives: 15_000, waits: 15_000, writer: "ada" },
  { part: "comment", arrives: Infinity, waits: 20_000, writer: undefined },
  { part: "line", arrives: Infinity, waits: 4000, writer: undefined },
] as const)(
  "a $part whose webhook takes $arrives ms is waited for $waits ms",
  async ({ part, arrives, waits, writer }) => {
    const witness = new Witness(new Date(TIME));
    const author = { id: 1, login: "ada", bot: false };
    const post: Wording = { part, id: 7, author, body: "/drop 1", createdAt: TIME, updatedAt: TIME };
    const issue = { number: 2, title: "Edges", body: "" };
    let waited = 0;
    await witness.waitFor([post], async (ms) => {
      waited += ms;
      if (waited >= arrives) witness.note({ action: "created", sender: author, issue, comment: post });
    });

    expect([waited, witness.of(post)?.sender.login]).toEqual([waits, writer]);
  },
);
