import { expect } from "vitest";
import { botComments, eventsOn, type HostedLibrary, manifestsOn } from "../support/hosted-library.ts";
import type { ModelServer } from "../support/model-server.ts";
import { CHEMISTRY, isPerformer, LATENCY } from "../support/sample-cast.ts";
import { CARREL, launch } from "./programs.ts";

export interface WayIn {
  /** Hands over the events that the fake has queued, and makes the assertions once Carrel has acted on them. */
  after(assert: () => unknown): Promise<void>;
  /** The latest result of each check on a commit, by name. */
  checksOn(commit: string): Record<string, string | null>;
}

const ALL_PASS = { scribe: "success", governance: "success", verifier: "success", auditor: "success" };

/** From a question in an issue to a merged edge, and from there to its recall in a later issue. Another edge is unticked. */
export async function walkTheLoop(
  hosted: HostedLibrary,
  models: ModelServer,
  { after, checksOn }: WayIn,
): Promise<void> {
  const { repo, ada, bob } = hosted;

  const first = repo.openIssue(ada, "Coffee at night", LATENCY.question).number;
  await after(() => {
    expect(botComments(repo, first)).toEqual([expect.stringContaining("**100%** · 1 of 1 claim")]);
    expect(checksOn(repo.openPulls()[0]?.pull.head ?? "")).toEqual(ALL_PASS);
  });
  expect(botComments(repo, first)[0]).toContain(LATENCY.sentence);
  expect(botComments(repo, first)[0]).toContain(
    `What trials show about caffeine before bed”](${repo.webUrl}/blob/`,
  );
  const proposal = repo.pull(repo.openPulls()[0]?.number ?? 0);
  expect(proposal.body).toContain(LATENCY.sentence);
  expect(proposal.body).toContain("```mermaid");

  const second = repo.openIssue(bob, "Chocolate", CHEMISTRY.question).number;
  await after(() => expect(checksOn(repo.openPulls()[1]?.pull.head ?? "")).toEqual(ALL_PASS));
  expect(repo.openPulls()[1]?.body).toContain(CHEMISTRY.sentence);

  const { commit } = await repo.merge(ada, proposal.number);
  await after(async () => {
    const landing = { type: "landing.judged", to: commit, verdict: "approved" };
    expect(await eventsOn(repo)).toContainEqual(expect.objectContaining(landing));
  });

  // It names the nodes of both edges, the merged and the unmerged.
  const later = repo.openIssue(
    bob,
    "Two things",
    "Is sleep latency changed by theobromine, the methylxanthine?",
  ).number;
  await after(() => expect(botComments(repo, later)).toEqual([expect.stringContaining("100%")]));
  const shown = models.calls.findLast(isPerformer)?.messages.at(0)?.text ?? "";
  const fromMap = /<map>[\s\S]*<\/map>/.exec(shown)?.[0];
  expect(fromMap).toContain(LATENCY.sentence);
  expect(fromMap).not.toMatch(CHEMISTRY.cue);

  // With the description's history deleted, only the event says whose untick this is.
  const unwanted = repo.pull(repo.openPulls()[0]?.number ?? 0);
  repo.editIssue(ada, unwanted.number, { body: unwanted.body.replace("[x]", "[ ]") });
  for (const wording of unwanted.wordings ?? []) wording.body = null;
  await after(() =>
    expect(botComments(repo, unwanted.number).join()).toMatch(/Dropped edge 2.*`ada` unticked/),
  );

  const [clone, home] = [await hosted.clone(), await hosted.folder()];
  async function carrel(...args: string[]): Promise<unknown> {
    const run = launch([CARREL, "-C", clone, "--json", ...args], { CARREL_HOME: home });
    await run.exit;
    return JSON.parse(run.output());
  }
  const manifests = await manifestsOn(repo);
  const recalling = manifests.filter(({ edges }) => edges.length > 0);
  expect(recalling[0]).toMatchObject({ role: "performer", main: commit });
  expect(await carrel("map", "list")).toMatchObject({
    edges: [...new Set(recalling.flatMap(({ edges }) => edges))].map((hash) => ({
      hash,
      subject: "caffeine",
    })),
  });
  expect(await carrel("check")).toEqual({ ok: true, faults: [] });
  expect(await carrel("replay")).toMatchObject({ calls: models.calls.length, matched: models.calls.length });
  expect(models.rejections).toEqual([]);
  expect([first, second, later].map((thread) => botComments(repo, thread).length)).toEqual([1, 1, 1]);
}
