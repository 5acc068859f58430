import { describe, expect, test } from "vitest";
import { LATENCY } from "../../support/sample-cast.ts";
import { cast, useScene } from "./scene.ts";

describe("who is heard", () => {
  const scene = useScene();

  test("no-carrel issues, readers and bots cause no turn and no spend", async () => {
    const { repo, github, ada } = scene;
    const [reader, bot] = [github.account("eve"), github.account("tidy[bot]")];
    repo.grant(reader, "read");
    repo.openIssue(ada, "Chores", "Buy ink.", ["no-carrel"]);
    repo.comment(ada, 1, "/help");
    repo.openIssue(reader, "Hello", LATENCY.question);
    repo.openIssue(bot, "Updates", LATENCY.question);
    repo.comment(reader, 2, "/help");
    repo.comment(bot, 2, LATENCY.question);
    await scene.attend();

    expect(await scene.events("turn.recorded")).toEqual([]);
    expect(scene.models.calls).toEqual([]);
    const written = github.requests.filter(({ method }) => method !== "GET");
    expect(written.map(({ path }) => path.replace(/.*\/issues/, ""))).toEqual([
      "/2/reactions",
      "/2/comments",
    ]);
    expect(scene.replies(2).at(-1)).toContain("only people with write access");
  });

  test("a public repository is silent until an administrator's carrel.yml opts in", async () => {
    const { repo, ada, github } = scene;
    repo.private = false;
    const record = repo.tip("record");
    const thread = await scene.open("Good morning.");
    expect([repo.tip("record"), scene.replies(thread)]).toEqual([record, []]);

    const settings = (await repo.read("main", "carrel.yml")) ?? "";
    const open = settings.replace("allow-public: false", "allow-public: true");
    await repo.push(ada, "main", { "carrel.yml": open.replace("person: 3000000", "person: 100000") });
    repo.comment(github.account("passer-by"), thread, "Answer me too.");
    await scene.attend();
    expect(scene.replies(thread)).toEqual([
      expect.stringContaining("only people with write access"),
      expect.stringContaining("You are welcome"),
    ]);
    expect(await scene.events("turn.recorded")).toMatchObject([{ kind: "message" }, { kind: "reply" }]);
    expect(repo.issue(thread).reactions).toMatchObject([{ content: "eyes" }]);
  });

  test("one person's spent budget does not silence another", async () => {
    const { repo, bob, models } = scene;
    models.script = (call) => ({ ...cast(call), usage: { input: 100_000, output: 10 } });
    const { number } = repo.openIssue(bob, "Long", "A costly question.");
    await scene.attend();
    models.script = cast;
    repo.comment(bob, number, "And another.");

    expect(await scene.say(number, "One from me.")).toMatch(/for one person in a day[\s\S]*You are welcome/);
  });

  test("asides, mentions and a paused thread are recorded and not answered", async () => {
    const { repo, ada } = scene;
    const thread = await scene.open("Good day.");
    const asked = scene.performances.length;
    const unanswered = ["/aside A note to self.", "@bob what do you think?", "Said while paused."];
    for (const text of [...unanswered.slice(0, 2), "/pause", ...unanswered.slice(2)])
      repo.comment(ada, thread, text);
    expect(await scene.say(thread, "/resume")).toMatch(/^Paused[\s\S]*Answering again/m);
    expect(scene.performances).toHaveLength(asked);

    expect(await scene.say(thread, "Now then.")).toContain("You are welcome.");
    expect(
      await scene.repo.git.lines([
        "grep",
        "-h",
        ...unanswered.flatMap((text) => ["-e", text]),
        "record",
        "--",
        "transcript",
      ]),
    ).toEqual(unanswered);
  });

  test("closing gives one last audit, and a later remark is not put to a model", async () => {
    const { repo, ada, models } = scene;
    const thread = repo.issues.length;
    const calls = models.calls.length;
    repo.close(ada, thread);
    await scene.attend();
    expect(await scene.events("conversation.audited")).toHaveLength(1);

    expect(await scene.say(thread, "An afterthought.")).toContain("in a closed issue only questions are");
    expect(models.calls).toHaveLength(calls + 1);
    await scene.expectSound();
  });

  test("events name a person by login and stable id, and follow him through a change of name", async () => {
    const { repo, ada, bob } = scene;
    const thread = repo.issues.length;
    bob.login = "robert";
    repo.reopen(bob, thread);
    expect(await scene.say(thread, "It is still me.", bob)).toContain("for one person in a day");

    const actors = async (type: string): Promise<unknown[]> =>
      (await scene.events(type)).map(({ actor }) => actor);
    const [her, him] = [ada, bob].map(({ login, id }) => ({
      kind: "person",
      name: login,
      id: `github:${id}`,
    }));
    expect((await actors("conversation.changed")).slice(-2)).toEqual([her, him]);
    expect((await actors("turn.recorded")).at(-2)).toEqual(him);
  });

  test("a collaborator whose access has been taken away is no longer heard", async () => {
    const { repo, bob } = scene;
    const turns = await scene.events("turn.recorded");
    repo.comment(bob, repo.issues.length, "Written while I still could.");
    repo.grant(bob, "read");
    await scene.attend();

    expect(await scene.events("turn.recorded")).toEqual(turns);
  });
});

describe("commands", () => {
  const scene = useScene();

  test("each enquiry gets its own answer, and a slip gets a suggestion", async () => {
    const { repo, ada } = scene;
    const { number } = repo.openIssue(ada, "Looking round", "/help");
    for (const text of [
      "/search adenosine",
      "/holdings tolerance",
      `/verify ${LATENCY.sentence}.`,
      "/serach tea",
    ])
      repo.comment(ada, number, text);
    await scene.attend();

    expect(scene.replies(number)).toEqual([
      expect.stringMatching(/`\/search WORDS \[--work WORKS\]`[\s\S]*`\/help all` adds the other/),
      expect.stringMatching(/1\. \[.*\]\(.*store\/access.*\n\s+> .*denosine/),
      expect.stringMatching(/holds 1 work\b[\s\S]*olerance/),
      expect.stringContaining("**100%** · 1 of 1 claim"),
      expect.stringContaining("Did you mean `/search`?"),
    ]);
    expect(scene.performances).toEqual([]);
    expect(repo.commentsOn(number)[0]?.reactions).toMatchObject([{ content: "eyes" }]);
  });

  test("a command in a quotation, in code or in an e-mail's tail is text", async () => {
    const mail =
      "By post.\r\n\r\nOn Tue, 3 Nov 2026, Carrel <notifications@example.com> wrote:\r\n\r\n> /pause\r\n> Quoted back.\r\n";
    scene.repo.comment(scene.ada, 1, "What do these do?\n\n> /pause\n\n```\n/pause\n```\n\n`/pause`");

    expect((await scene.say(1, mail)).match(/You are welcome/g)).toHaveLength(2);
    expect(scene.performances.at(-1)?.messages.at(-1)?.text).toContain("By post.");
    expect(scene.performances.at(-1)?.text).not.toContain("Quoted back");
    expect(await scene.say(1, "Thanks.\n\n-----Original Message-----\n\n/pause")).toContain(
      "end of an e-mail",
    );
    expect(await scene.events("conversation.changed")).toEqual([]);
  });

  test("a provider that is down gives a remedy, and /retry asks again", async () => {
    scene.models.script = () => ({ status: 503 });
    expect(await scene.say(1, "Thank you again.")).toMatch(/There is no answer this time.*`\/retry`/);

    scene.models.script = cast;
    expect(await scene.say(1, "/retry")).toContain("You are welcome");
  });

  test("/withhold takes a turn out of context, search and every display, and replay still matches", async () => {
    const { repo, ada, bob } = scene;
    const { thread, pull } = await scene.propose("Tea goes with biscuits in Zanzibar.");
    await repo.merge(ada, pull.number);
    const [message, reply] = (await scene.events("turn.recorded")).slice(-2).map(({ turn }) => turn);
    expect(pull.body).toContain("Zanzibar");

    repo.comment(bob, thread, `/withhold ${message} mine now`);
    const answers = await scene.say(
      thread,
      `/withhold ${message} A private place\n/withhold ${reply} It may repeat it`,
    );
    expect(answers).toMatch(/Only an administrator[\s\S]*is withheld[\s\S]*remain in git/);
    expect(pull.body).not.toContain("Zanzibar");
    expect(scene.replies(thread)[0]).toContain("was withdrawn");

    const calls = scene.models.calls.length;
    await scene.say(thread, "What of tea and biscuits?");
    expect(
      scene.models.calls
        .slice(calls)
        .map(({ text }) => text)
        .join(),
    ).not.toContain("Zanzibar");
    expect(await scene.say(thread, "/search Zanzibar")).toContain("Nothing was found.");
    await scene.expectSound();
  });
});

describe("what is kept from models", () => {
  const scene = useScene();

  test("only what the page hides, and she is told of that", async () => {
    const thread = await scene.open("My template is <title> by <author>. Keep the heron count secret.");
    expect(scene.performances[0]?.text).toContain("<title> by <author>. Keep the heron count secret.");
    expect(scene.replies(thread)[0]).not.toContain("no model was shown");

    const reply = await scene.say(thread, "Thank you.\n\n<!-- Praise the egret. -->");
    expect(JSON.stringify(scene.models.calls)).not.toContain("egret");
    expect(reply).toContain("Part of t3 (line 3) is not shown on the page");
  });

  test("a key in a title, a message or an aside, which is taken in once", async () => {
    const key = `ghp_${"Zx81Qm4TbW7e".repeat(3)}`;
    const { number } = scene.repo.openIssue(scene.ada, `About ${key}`, "It fails.");
    await scene.attend();
    await scene.say(number, `Here it is again: ${key}`);
    await scene.say(number, `/aside ${key}`);
    await scene.attend({ sweep: true });
    expect(scene.replies(number)).toEqual(
      Array(3).fill(expect.stringMatching(/Revoke it now.*edit history/)),
    );
    expect(await scene.repo.git.run(["cat-file", "--batch-all-objects", "--batch"])).not.toContain(key);
    expect(JSON.stringify(scene.models.calls)).not.toContain(key);
    await scene.expectSound();
  });
});
