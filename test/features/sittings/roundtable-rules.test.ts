import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { packagePath } from "../../../src/base/core/package-files.ts";
import { chance } from "../../../src/features/sittings/engine/sitting.ts";
import { affinityOf, clampedDrifts, toneOf } from "../../../src/features/sittings/roundtable/affinity.ts";
import { RoundtableCast } from "../../../src/features/sittings/roundtable/cast.ts";
import { isOpenTalkOver, nextToClose } from "../../../src/features/sittings/roundtable/last-word.ts";
import { recall } from "../../../src/features/sittings/roundtable/memories.ts";
import {
  afterAbsence,
  afterPlay,
  isOver,
  type Move,
  movesOpenTo,
  OPENING,
  type Play,
} from "../../../src/features/sittings/roundtable/protocol.ts";
import { type DistilledMemory, MemoryKind } from "../../../src/features/sittings/roundtable/record.ts";
import { drawSeats, nextSpeaker, weightOf } from "../../../src/features/sittings/roundtable/speakers.ts";
import { modifiersOf } from "../../../src/features/sittings/roundtable/table.ts";
import { faultIn } from "../../../src/features/sittings/roundtable/turn.ts";
import { seeded } from "../../support/seeded.ts";

const SHIPPED = readFileSync(packagePath("library-skeleton", "casts", "roundtable.yml"), "utf8");
const cast = RoundtableCast.parse(parse(SHIPPED));
const { personas, protocol, weights } = cast;
const SEEDED = seeded(8, 300);
const persona = fc.constantFrom(...personas);
const format = fc.constantFrom(...Object.values(cast.formats));

function memory(traits: Partial<DistilledMemory>): DistilledMemory {
  const origin = { voice: "chora", sitting: 1, place: 1, pointer: "turn:t1", time: "" };
  return { ...origin, kind: "insight", text: "", tags: [], confidence: 70, ...traits };
}

describe("the cast", () => {
  test("has sixteen formats", () => expect(Object.keys(cast.formats)).toHaveLength(16));

  test.each([
    ["chair: mux", "chair: max", "max is not among the personas"],
    ["result: digest", "result: poem", "poem is not among the results"],
    ["seats: [4, 6]", "seats: [6, 4]", "smaller number first"],
    ["most-drift: 0.03", "most-drift: 0.035", "two decimal places"],
    ["start: 0.50", "start: 0.05", "between least and most"],
    ["tone: neutral", "tone: icy", "icy is not among the tones"],
  ])("refuses %s changed to %s", (from, to, why) => {
    expect(RoundtableCast.safeParse(parse(SHIPPED.replace(from, to))).error?.message).toContain(why);
  });
});

describe("affinity", () => {
  const suggestion = fc.record({ one: persona, other: persona, drift: fc.double({ noNaN: true }) });

  test("is mutual, whole and in bounds, and no sitting moves it by more than three hundredths", () => {
    const sittings = fc.array(fc.array(suggestion, { maxLength: 30 }), { maxLength: 20 });
    const property = fc.property(sittings, fc.constantFrom(0.1, 0.5, 0.95), (suggested, start) => {
      const rules = { ...cast.affinity, start, set: [] };
      const drifts = suggested.map((one) => clampedDrifts(rules, personas, one));
      let before = start * 100;
      for (let held = 0; held <= drifts.length; held++) {
        const now = affinityOf(rules, drifts.slice(0, held).flat(), "chora", "mux");
        expect(now).toBe(affinityOf(rules, drifts.slice(0, held).flat(), "mux", "chora"));
        expect(Number.isInteger(now) && now >= 10 && now <= 95 && Math.abs(now - before) <= 3).toBe(true);
        before = now;
      }
    });
    fc.assert(property, seeded(8, 100));
  });

  test("starts where it is set, stores up no drift beyond a bound, and drifts only between speakers", () => {
    const between: [string, string] = ["mux", "chora"];
    const rules = { ...cast.affinity, set: [{ between, start: 0.94 }] };
    const drifts = [3, 3, -1].map((drift) => ({ between, drift }));
    expect(affinityOf(rules, drifts, "chora", "mux")).toBe(94);
    expect(affinityOf(rules, drifts, "chora", "thaum")).toBe(50);
    const suggested = ["mux", "chora", "thaum"].map((other) => ({ one: "mux", other, drift: -0.02 }));
    expect(clampedDrifts(rules, between, suggested)).toEqual([{ between: ["chora", "mux"], drift: -2 }]);
  });

  test("begins with Thaum and Subrosa opposed, and with pairs in every band", () => {
    const starts = cast.affinity.set.map(({ between }) => affinityOf(cast.affinity, [], ...between));
    expect(affinityOf(cast.affinity, [], "thaum", "subrosa")).toBe(Math.min(...starts));
    expect(new Set(starts.map((start) => toneOf(cast.affinity, start, 1))).size).toBe(4);
  });

  test("sets the tone, at every value and for all luck", () => {
    for (let affinity = 10; affinity <= 95; affinity++) {
      const tones = Array.from({ length: 100 }, (_, luck) => toneOf(cast.affinity, affinity, luck / 100));
      const tally = Object.fromEntries(tones.map((tone) => [tone, tones.filter((t) => t === tone).length]));
      if (affinity < 30) expect(tally).toEqual({ challenge: 85, adversarial: 15 });
      else if (affinity < 50) expect(tally).toEqual({ critical: 70, challenge: 30 });
      else expect(tally).toEqual(affinity < 70 ? { neutral: 100 } : { agreement: 60, supportive: 40 });
    }
  });
});

describe("voice and recall", () => {
  const memories = (least: number, most: number) =>
    fc.array(
      fc
        .record({
          kind: fc.constantFrom(...MemoryKind.options),
          tags: fc.subarray([..."abcdefghijkl"], { maxLength: 2 }),
          confidence: fc.integer({ min: least, max: most }),
        })
        .map(memory),
      { maxLength: 25, size: "max" },
    );

  test("the first three rules that match apply, once there are five memories", () => {
    const seen = new Set<string>();
    const property = fc.property(fc.oneof(memories(55, 100), memories(55, 62), memories(79, 81)), (all) => {
      const of = (kind: string) => all.filter((one) => one.kind === kind).length;
      const sure = all.reduce((sum, { confidence }) => sum + confidence, 0);
      const matches = Object.entries({
        "analytical-focus": of("insight") * 100 > 40 * all.length,
        "pattern-aware": of("pattern") >= 5,
        strategic: of("strategy") * 100 > 30 * all.length,
        reflective: of("lesson") >= 3,
        assertive: sure > 80 * all.length,
        cautious: sure < 60 * all.length && all.length >= 10,
        "broad-perspective": new Set(all.flatMap(({ tags }) => tags)).size > 10,
        opinionated: of("preference") * 100 > 25 * all.length,
      }).flatMap(([name, holds]) => (holds && all.length >= 5 ? name : []));
      expect(modifiersOf(cast.voice, all)).toEqual(matches.slice(0, 3));
      for (const name of matches.slice(0, 3)) seen.add(name);
    });
    fc.assert(property, SEEDED);
    expect(seen.size).toBe(8);
  });

  test("a persona recalls its three most relevant and two most recent, and none that is doubtful", () => {
    const all = [
      memory({ text: "mulch on soil" }),
      memory({ text: "tagged", tags: ["mulch"], confidence: 55 }),
      memory({ text: "soils" }),
      ...["old", "later", "latest"].map((text) => memory({ text, confidence: 99 })),
      memory({ text: "doubtful mulch on soil", confidence: 54 }),
    ];
    const recalled = recall(cast.memory, all, "Does mulch help the soil?").map(({ text }) => text);
    expect(recalled).toEqual(["mulch on soil", "soils", "tagged", "latest", "later"]);
  });
});

describe("who speaks", () => {
  test("a table has its chair first, all whom it needs, and a size within its format's", () => {
    const property = fc.property(format, fc.string(), (one, seed) => {
      const seated = drawSeats(personas, one, chance(seed, "seats"));
      expect(seated.slice(0, 1 + one.needs.length)).toEqual([one.chair, ...one.needs]);
      expect(new Set(seated).size).toBe(seated.length);
      expect(seated.length >= one.seats[0] && seated.length <= one.seats[1]).toBe(true);
    });
    fc.assert(property, SEEDED);
  });

  test("a weight is 1 + 0.6 × affinity − 0.4 × share, ± 0.2", () => {
    const spoken = fc.array(persona, { minLength: 1 });
    const luck = fc.double({ min: 0, max: 1, noNaN: true });
    const property = fc.property(
      spoken,
      fc.integer({ min: 10, max: 95 }),
      luck,
      (speakers, affinity, drawn) => {
        const table = { seated: personas, protocol, weights, affinity: () => affinity };
        const share = speakers.filter((id) => id === "mux").length / speakers.length;
        const expected = 1 + 0.006 * affinity - 0.4 * share - 0.2 + 0.4 * drawn;
        expect(weightOf(table, speakers, "mux", drawn)).toBeCloseTo(expected, 9);
      },
    );
    fc.assert(property, SEEDED);
  });

  test("the lot follows the weights", () => {
    const affinity = (id: string) => (id === "mux" ? 95 : 10);
    const table = { seated: ["chora", "mux", "thaum"], protocol, weights, affinity };
    const random = chance("8", "lot");
    const standing = { ...OPENING, turns: 1, speakers: ["chora"] };
    const drawn = Array.from({ length: 4000 }, () => nextSpeaker(table, standing, random));
    expect(drawn.filter((id) => id === "mux").length / 4000).toBeCloseTo(1.57 / (1.57 + 1.06), 1);
  });
});

describe("the protocol", () => {
  const played = (...plays: [string, Move, boolean?, string?][]) =>
    plays.reduce(
      (standing, [speaker, move, addsNew = true, domain = null]) =>
        afterPlay(protocol, standing, { speaker, move, addsNew, domain }),
      OPENING,
    );

  test("holds at any table, whatever moves are made and whoever fails", () => {
    const seen = new Set<Move>();
    const property = fc.property(format, fc.nat(), (one, seed) => {
      const random = chance(String(seed), "table");
      const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)];
      const table = { seated: drawSeats(personas, one, random), protocol, weights, affinity: () => 50 };
      const plays: Play[] = [];
      const has = (speaker: string, move: Move) =>
        plays.some((p) => p.speaker === speaker && p.move === move);
      let standing = OPENING;
      while (!isOver(protocol, standing, one.turns)) {
        const speaker = nextSpeaker(table, standing, random);
        if (speaker === null) return void expect(standing.absent).not.toEqual([]);
        const last = plays.at(-1);
        const free = (id?: string) => id && id !== last?.speaker && !standing.absent.includes(id);
        const ruler = last?.move === "dispute" ? protocol["rules-on"][last.domain ?? ""] : undefined;
        expect(free(speaker) && !has("subrosa", "veto")).toBe(true);
        if (standing.turns === 0) expect(speaker).toBe(one.chair);
        else if (free(ruler)) expect(speaker).toBe(ruler);
        else if (standing.stalled && free("thaum")) expect(speaker).toBe("thaum");
        else expect(table.seated).toContain(speaker);
        if (random() < 0.04) {
          standing = afterAbsence(standing, speaker);
          continue;
        }
        const open = movesOpenTo(protocol, standing, speaker);
        const eager = open.findLast((move) => ["analyse", "clear", "commit"].includes(move));
        const move = eager && random() < 0.5 ? eager : pick(open);
        if (move === "veto" || move === "clear") expect(speaker).toBe("subrosa");
        if (move === "clear") expect(has("chora", "analyse")).toBe(true);
        if (move === "commit")
          expect([speaker, has("subrosa", "clear"), standing.stalled]).toEqual(["praxis", true, false]);
        seen.add(move);
        const play = {
          speaker,
          move,
          addsNew: random() < 0.5,
          domain: pick(Object.keys(protocol["rules-on"])),
        };
        plays.push(play);
        standing = afterPlay(protocol, standing, play);
      }
      expect(standing.turns).toBeLessThanOrEqual(one.turns[1]);
      expect(standing.turns >= one.turns[0] || has("subrosa", "veto")).toBe(true);
      expect(standing.disputes).toHaveLength(plays.filter(({ move }) => move === "dispute").length);
    });
    fc.assert(property, SEEDED);
    expect(seen.size).toBe(8);
  });

  test("a plan hears whoever commits within its turns, whatever is said and whoever else fails", () => {
    const plans = fc.constantFrom(cast.formats.planning, cast.formats.strategy);
    const property = fc.property(plans, fc.nat(), fc.boolean(), (one, seed, isSeated) => {
      const random = chance(String(seed), "table");
      const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)];
      const seated = isSeated ? drawSeats(personas, one, random) : ["primus", "mux", "thaum"];
      let standing = OPENING;
      const hear = (speaker: string) => {
        expect(speaker).not.toBe(standing.speakers.at(-1));
        const move = pick(movesOpenTo(protocol, standing, speaker));
        const domain = pick(Object.keys(protocol["rules-on"]));
        standing =
          speaker !== "praxis" && random() < 0.05
            ? afterAbsence(standing, speaker)
            : afterPlay(protocol, standing, { speaker, move, domain, addsNew: random() < 0.5 });
      };
      while (!isOpenTalkOver(protocol, one, standing)) {
        const speaker = nextSpeaker({ seated, protocol, weights, affinity: () => 50 }, standing, random);
        if (speaker === null) break;
        hear(speaker);
      }
      const called: string[] = [];
      for (
        let next = nextToClose(protocol, one, standing, called);
        next;
        next = nextToClose(protocol, one, standing, called)
      ) {
        called.push(next);
        hear(next);
      }
      expect(standing.speakers).toContain("praxis");
      expect(standing.turns).toBeLessThanOrEqual(one.turns[1]);
      if (standing.veto === null && standing.commitments.length === 0)
        expect(standing.speakers.at(-1)).toBe("praxis");
    });
    fc.assert(property, SEEDED);
  });

  test("the same move twice without progress is a stall, which only Thaum's reframing ends", () => {
    const idle: [string, Move, boolean] = ["mux", "other", false];
    expect(played(idle, ["primus", "other", true], idle).stalled).toBe(false);
    expect(played(idle, ["primus", "analyse", false]).stalled).toBe(false);
    expect(played(idle, ["primus", "analyse", false], idle, ["chora", "reframe"]).stalled).toBe(true);
    expect(movesOpenTo(protocol, played(idle, idle), "thaum")).toEqual(["reframe"]);
    expect(played(idle, idle, ["thaum", "reframe"]).stalled).toBe(false);
  });

  test("nothing is committed to over a dispute that has no ruling", () => {
    const ready = played(["chora", "analyse"], ["subrosa", "clear"], ["mux", "dispute", true, "direction"]);
    expect(movesOpenTo(protocol, afterAbsence(ready, "primus"), "praxis")).not.toContain("commit");
    const ruling: Play = { speaker: "primus", move: "other", addsNew: true, domain: null };
    expect(movesOpenTo(protocol, afterPlay(protocol, ready, ruling), "praxis")).toContain("commit");
  });

  test.each([
    [{ words: `${"é".normalize("NFD").repeat(120)} [S1]` }, null],
    [{ words: "x".repeat(121) }, "It has 121 characters"],
    [{ words: " " }, "Say something"],
    [{ move: "dispute", domain: "constructor" }, "must name its domain"],
    [{ move: "commit" }, "1 to 3 actions"],
    [{ move: "commit", actions: [{ action: "Dig", owner: "" }] }, "each with an owner"],
    [{ actions: [{ action: "Dig", owner: "she" }] }, "Only a commit"],
  ])("judges the turn %#", (change, fault) => {
    const turn = {
      words: "Yes.",
      move: "other" as const,
      adds_new: true,
      domain: null,
      actions: [],
      ...change,
    };
    const standing = played(["chora", "analyse"], ["subrosa", "clear"]);
    expect(faultIn(turn, "praxis", { protocol, standing, cap: 120 })).toEqual(
      fault && expect.stringContaining(fault),
    );
  });
});
