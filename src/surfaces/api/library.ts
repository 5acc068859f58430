import { resolve } from "node:path";
import { z } from "zod";
import { CarrelError } from "../../base/core/errors.ts";
import { type Machine, THIS_MACHINE } from "../../base/core/machine.ts";
import { say } from "../../features/conversation/say.ts";
import { checkLibrary } from "../../features/custody/check.ts";
import { replayLibrary } from "../../features/custody/replay.ts";
import { add } from "../../features/holdings/add.ts";
import { init } from "../../features/holdings/init.ts";
import { listEdges } from "../../features/map/edges.ts";
import { merge, openProposals, reject } from "../../features/review/decide.ts";
import { bytesAt } from "../../features/search/look-up.ts";
import { failureOf, listedVerification, verifyTexts } from "../../features/verification/verify.ts";
import { withoutPersonalNames } from "../../kernel/disclosure/personal.ts";
import { chosenModel } from "../../kernel/library/governance/binding.ts";
import type { Library as Opened } from "../../kernel/library/library.ts";
import { locateLibrary, openLibrary as open } from "../../kernel/library/locate.ts";
import { type Session, sessionIn } from "../../kernel/operations/session.ts";
import { Search } from "../../kernel/search/search.ts";
import { SCOPES } from "../../kernel/search/words-index.ts";
import type { FoundOptions, Library, OpenOptions } from "./contract.ts";

const SearchOptions = z.object({ in: z.enum(SCOPES).optional(), limit: z.int().min(1).default(10) });
const Paths = z.array(z.string()).min(1);

/** Founds a library in a new or empty folder. */
export async function foundLibrary(folder: string, options: FoundOptions = {}): Promise<Library> {
  return libraryAt(await init(words(folder, "the folder"), machineFor(options), options), options);
}

/** The library in or around a folder. */
export async function openLibrary(folder: string, options: OpenOptions = {}): Promise<Library> {
  await (await locateLibrary(words(folder, "the folder"), machineFor(options))).close();
  return libraryAt(resolve(folder), options);
}

function libraryAt(folder: string, options: OpenOptions): Library {
  const machine = machineFor(options);

  async function reading<Value>(work: (library: Opened) => Value | Promise<Value>): Promise<Value> {
    const library = await open(folder, machine);
    try {
      return await work(library);
    } finally {
      await library.close();
    }
  }

  function writing<Value>(work: (session: Session) => Promise<Value>): Promise<Value> {
    return reading(async (library) => {
      const session = await sessionIn(library, options.onProgress);
      const value = await work(session);
      const advice = await library.home.syncWorkTree();
      if (advice) session.progress(advice);
      await library.repository.tidy();
      return value;
    });
  }

  return {
    folder,
    add: (paths, { merge, reason } = {}) =>
      writing((session) => add(session, given(Paths, paths, "the list of paths"), { merge, reason })),
    say: (text, { conversation, template, model } = {}) =>
      writing(async (session) => {
        const { said, failure } = await say(session, {
          text: words(text, "the message"),
          conversation,
          template,
          model: chosenModel(model, machine),
        });
        if (failure) throw failure;
        return said;
      }),
    search: (query, asked = {}) =>
      reading((library) => {
        const { in: scope, limit } = given(SearchOptions, asked, "the options of the search");
        const search = new Search(library);
        const sought = words(query, "the query");
        const hits = scope ? search.find(sought, scope, limit) : search.findEverywhere(sought, limit);
        return hits.map(({ pointer, name, text, score }) => ({
          pointer,
          name,
          text: withoutPersonalNames(library, text),
          score,
        }));
      }),
    verify: (text, { model } = {}) =>
      writing(async (session) => {
        const [verified] = await verifyTexts(session, [words(text, "the text")], chosenModel(model, machine));
        if (!verified) throw new CarrelError("internal", "The text was not checked.", "Try again.");
        const failure = failureOf(verified);
        if (failure) throw failure;
        return listedVerification(verified);
      }),
    show: (pointer) => reading((library) => bytesAt(library, words(pointer, "the pointer"))),
    proposals: () => writing(openProposals),
    merge: (proposal, reason) => writing((session) => merge(session, proposal, reason)),
    reject: (proposal, reason = "") => writing((session) => reject(session, proposal, reason)),
    edges: () => reading(listEdges),
    check: () => checkLibrary(folder, machine),
    replay: () => replayLibrary(folder, machine),
  };
}

function machineFor({ env = THIS_MACHINE.env }: OpenOptions): Machine {
  return { ...THIS_MACHINE, env };
}

/** A caller in plain JavaScript has no compiler to stop it. */
function words(text: string, what: string): string {
  return given(z.string(), text, what);
}

function given<Value>(schema: z.ZodType<Value>, value: unknown, what: string): Value {
  const { success, data, error } = schema.safeParse(value);
  if (success) return data;
  throw new CarrelError("usage", `Carrel cannot use ${what}.`, z.prettifyError(error));
}
