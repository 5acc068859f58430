import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { cast, contradicting } from "../../kernel/reconciler/cast.ts";
import { LATENCY } from "../../support/sample-cast.ts";
import { eventually } from "../../surfaces/programs.ts";
import { Library, type Post, type Pull, startWorld, type World } from "./library.ts";
import { type Mail, type Mailbox, mailSettings, startMailbox } from "./mailbox.ts";

let mailbox: Mailbox;
let world: World;
let library: Library;
let thread = 0;
beforeAll(async () => {
  mailbox = await startMailbox();
  world = await startWorld(mailSettings(mailbox));
  world.models.script = cast;
  library = await Library.hosted(world, "quiet");
});
beforeEach(async () => {
  await library.serve();
});
afterAll(async () => {
  await world?.stop();
  await mailbox?.stop();
});

/**
 * What Ada was sent since the last look. Gitea sends from a queue, so a mention of her marks the end. A post can be
 * read before its mail is queued, so the mention waits for as many as are due.
 */
async function hers(due = 0): Promise<Mail[]> {
  const isLast = ({ text }: Mail): boolean => text.includes("That is all");
  const isHers = ({ to }: Mail): boolean => to.includes("ada@example.org");
  await eventually(() => expect(mailbox.mails.filter(isHers).length).toBeGreaterThanOrEqual(due));
  await library.openIssue(world.bot, "@ada That is all.");
  await eventually(() => expect(mailbox.mails.some(isLast)).toBe(true));
  return mailbox.mails.splice(0).filter((mail) => isHers(mail) && !isLast(mail));
}

const subjects = async (due = 0): Promise<string[]> => (await hers(due)).map(({ subject }) => subject).sort();
const alarms = (): Promise<Post[]> => library.read("/issues?labels=carrel-alarm&state=open");
const pulls = (): Promise<Pull[]> => library.read("/pulls?state=open");
const pinned = (): Promise<Post[]> => library.read("/issues/pinned");

/** The text of a page, and where its links lead, as Gitea renders them. */
async function page(url: string): Promise<{ html: string; links: string[] }> {
  const path = url.replace(/.*\/src\/branch\/([^/]+)\/(.*)/, "/contents/$2?ref=$1");
  const text = Buffer.from((await library.read<{ content: string }>(path)).content, "base64").toString();
  const response = await fetch(`${world.gitea.url}/api/v1/markup`, {
    method: "POST",
    headers: { authorization: `token ${world.ada.token}`, "content-type": "application/json" },
    body: JSON.stringify({ mode: "file", text, filepath: "page.md" }),
  });
  const html = await response.text();
  return { html, links: [...text.matchAll(/\]\((http[^)]+)\)/g)].map(([, link = ""]) => link) };
}

test("a new library has a pinned dashboard, no finding and no e-mail", async () => {
  await library.recorded("renderer.tried", {});
  expect(await pinned()).toMatchObject([{ body: expect.stringContaining("0 new findings") }]);
  expect(await library.events("finding.raised")).toEqual([]);
  expect(await library.events("conversation.opened")).toEqual([]);
  expect(await subjects()).toEqual([]);
});

test("a turn sends its reply, and a new pull request once; an edge that is added to it sends nothing more", async () => {
  thread = await library.openIssue(world.ada, LATENCY.question);
  const pull = await library.checkedPull();
  expect(await subjects(2)).toEqual([
    expect.stringContaining("A question"),
    expect.stringContaining("Add 1 edge"),
  ]);

  await library.comment(world.ada, thread, "Tea goes with biscuits.");
  await eventually(async () => {
    const timeline = await library.read<{ type: string }[]>(`/issues/${pull.number}/timeline`);
    expect(timeline.filter(({ type }) => type === "pull_push")).toHaveLength(2);
    expect((await pinned())[0]?.body).toMatch(/Add 2 edges to the map: caffeine.*tea/);
  });
  expect(await subjects(1)).toEqual([expect.stringContaining("A question")]);
});

test("the home leads to a catalogue and a map that follow her merge, which sends nothing", async () => {
  await library.merge(world.ada, (await library.checkedPull()).number);
  const { links } = await page(`${library.url}/src/branch/main/README.md`);
  const [catalogue = "", map = ""] = links.filter((link) => link.includes("/carrel-pages/"));
  await eventually(async () => expect((await page(map)).html).toContain("caffeine causes sleep latency"));
  expect((await page(map)).html).toContain("language-mermaid");
  const source = (await page(catalogue)).links.find((link) => link.includes("/store/access/")) ?? "";
  expect((await page(source)).html).toContain("Adenosine and sleep pressure");
  expect(await subjects()).toEqual([]);
});

test("a contradiction that is found after the reply is the one thing that sends another", async () => {
  world.models.script = contradicting;
  const asked = await library.openIssue(world.ada, LATENCY.question);
  await eventually(async () => expect((await library.replies(asked))[0]).toContain("**0%**"));
  world.models.script = cast;
  const mails = await hers(2);
  expect(mails).toHaveLength(2);
  expect(mails.find(({ text }) => text.includes("holdings contradict"))?.text).toMatch(
    /<blockquote>[\s\S]*adenosine/,
  );
});

test("what did not take effect is told once to whoever did it, though she follows nothing there", async () => {
  const { ada, bob } = world;
  const other = await Library.hosted(world, "told");
  const server = await other.serve();
  await other.openIssue(bob, LATENCY.question);
  const { number } = await other.checkedPull();
  const path = `${other.api}/pulls/${number}`;
  const told = (words: string): Promise<void> =>
    eventually(async () => expect((await other.replies(number)).join()).toContain(words));
  await hers();

  await bob.ask("PATCH", path, { state: "closed" });
  await told("Only an administrator can refuse");
  await eventually(() =>
    expect(mailbox.mails.filter(({ text }) => text.includes("open again"))).toMatchObject([
      { to: expect.toSatisfy((to: string) => to.includes("bob@example.org")) },
    ]),
  );

  server.child.kill("SIGTERM");
  await server.exit;
  const { body } = await other.read<Pull>(`/pulls/${number}`);
  await ada.ask("PATCH", path, { body: body.replace("[x]", "[ ]") });
  await new Promise((resolve) => setTimeout(resolve, 2000));
  await other.serve();
  await told("cannot tell who");
  expect(await hers(1)).toMatchObject([{ text: expect.stringContaining("does not count") }]);

  const review = { event: "COMMENT", body: "" };
  const files = await other.read<{ filename: string }[]>(`/pulls/${number}/files`);
  const comments = [{ path: files[0]?.filename, body: "Why this?", new_position: 1 }];
  await ada.ask("POST", `${path}/reviews`, { ...review, comments });
  await told("carrel:turn:");
  expect(await hers(1)).toHaveLength(1);

  const [line] = await other.read<{ id: number }[]>(
    `/pulls/${number}/reviews/${(await other.read<{ id: number }[]>(`/pulls/${number}/reviews`)).at(-1)?.id}/comments`,
  );
  const form = new FormData();
  form.set("attachment", new Blob(["# On tea\n\nTea did not change how long people slept.\n"]), "tea.md");
  const post = `${other.api}/issues/comments/${line?.id}`;
  const headers = { authorization: `token ${ada.token}` };
  const sent = await fetch(`${world.gitea.url}/api/v1${post}/assets`, {
    method: "POST",
    body: form,
    headers,
  });
  const { uuid } = (await sent.json()) as { uuid: string };
  const asked = `Does [tea.md](/attachments/${uuid}) agree?`;
  await ada.ask("PATCH", post, { body: asked });
  await ada.ask("POST", `${path}/reviews`, { event: "COMMENT", body: asked });
  await told("is proposed for the holdings");
  await hers();
});

test("an alarm sends one, however many pull requests wait, and its end none", async () => {
  const { ada, bob } = world;
  for (const text of ["Milk goes with honey.", "Jam goes with scones."]) await library.openIssue(ada, text);
  await eventually(async () => expect(await pulls()).toHaveLength(2));
  await eventually(() => expect(mailbox.mails.some(({ subject }) => subject.includes("jam"))).toBe(true));
  await hers();

  await ada.ask("DELETE", `${library.api}/branch_protections/main`);
  const line = `/ratify ${(await library.push(bob, "main", "his.md")).slice(0, 12)}`;
  await eventually(async () => expect(await alarms()).toHaveLength(1));
  const last = await library.push(bob, "main", "more.md");
  const noted = { body: expect.stringContaining(line) };
  await eventually(async () =>
    expect([...(await alarms()), ...(await pulls())]).toMatchObject([noted, noted, noted]),
  );
  expect(await subjects(1)).toEqual([expect.stringContaining("Main has a change")]);

  const alarm = (await alarms())[0]?.number ?? 0;
  await library.comment(ada, alarm, `/ratify ${last.slice(0, 12)} I have read both`);
  await eventually(async () =>
    expect(await library.read(`/issues/${alarm}`)).toMatchObject({
      title: expect.stringMatching(/^Settled/),
      labels: [],
    }),
  );
  expect(JSON.stringify(await pulls())).not.toContain("/ratify");
  expect(await hers(1)).toHaveLength(1);
  await library.expectSound();
});
