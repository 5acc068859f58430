import { isCollection, isSeq, parseDocument, stringify } from "yaml";
import type { z } from "zod";
import { hyphenated } from "../../base/core/words.ts";
import type { FileWrite } from "../../base/git/repository.ts";
import { Role } from "../../kernel/library/governance/roles.ts";
import { Name } from "../../kernel/library/governance/settings.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { Operator } from "../../kernel/map/legend.ts";
import { codeFor, MapNode, nodeFile, nodePath } from "../../kernel/map/node.ts";
import type { AmendmentKind } from "./record.ts";

/** A case as a person or a model makes it: words under headings. */
export type Fields = Record<string, string | undefined>;

export type Entry = Record<string, unknown>;

/** One kind of thing that can be added to the library's rules. */
export interface Subject {
  /** Its own headings, each with what to write there. */
  fields: Record<string, string>;
  nameFor(written: string): string | null;
  schema: z.ZodType;
  entry(name: string, written: string, fields: Fields): Entry;
  /** The name of the entry on `main` that these words stand for. */
  existing(view: LibraryView, words: string): string | null;
  file(view: LibraryView, name: string, entry: Entry): FileWrite;
}

function list(written: string = ""): string[] {
  return written
    .replace(/^\[|\]$/g, "")
    .split(/[,;]/)
    .flatMap((item) => item.trim() || []);
}

/** Anything but a plain yes or no is left as it is, for the schema to refuse. */
function yesOrNo(written: string = "no"): boolean | string {
  return /^(y|yes|true|on)$/i.test(written) || (/^(n|no|false|off)$/i.test(written) ? false : written);
}

function asName(written: string): string | null {
  return Name.max(40).safeParse(hyphenated(written)).data ?? null;
}

/** Adds to a rule file as it now stands. Her own lines are left exactly as they are, so that the change reads as an addition. */
function appended(
  { main }: LibraryView,
  path: string,
  collection: string,
  key: string,
  entry: Entry,
): FileWrite {
  const text = main.rules.text(path);
  const document = parseDocument(text);
  const entries = document.get(collection);
  if (!isCollection(entries) || entries.flow || !entries.range) {
    document.addIn([collection], isSeq(entries) ? entry : document.createPair(key, entry));
    return { path, content: Buffer.from(document.toString()) };
  }
  const [start, end] = entries.range;
  const indent = " ".repeat(start - text.lastIndexOf("\n", start) - 1);
  const added = stringify(isSeq(entries) ? [entry] : { [key]: entry }, { version: "1.1", lineWidth: 100 });
  const before = text.slice(0, end).replace(/\n?$/, "\n");
  return { path, content: Buffer.from(`${before}\n${added.replace(/^(?=.)/gm, indent)}${text.slice(end)}`) };
}

export const SUBJECTS: Record<AmendmentKind, Subject> = {
  operator: {
    fields: {
      reads: "the words between A and B, such as “is the inverse of”",
      symbol: "optional: one short mark",
      symmetric: "optional: yes or no",
      transitive: "optional: yes or no",
      sign: "optional: positive, negative or zero",
      causal: "optional, with a sign: yes if A acts on B",
    },
    nameFor: asName,
    schema: Operator,
    entry: (name, _, { symbol, symmetric, transitive, sign, causal, definition, reads, test }) => ({
      name,
      symbol: symbol ?? name.slice(0, 16),
      symmetric: yesOrNo(symmetric),
      transitive: yesOrNo(transitive),
      ...(sign && { sign: sign.toLowerCase() }),
      ...(causal && { causal: yesOrNo(causal) }),
      says: definition,
      reads: reads ?? name.replaceAll("-", " "),
      "verify-by": test,
    }),
    existing: ({ main }, words) =>
      main.rules
        .legend()
        .operators.find(
          ({ name, symbol, reads }) =>
            symbol === words || [name, hyphenated(reads)].includes(hyphenated(words)),
        )?.name ?? null,
    file: (view, name, entry) => appended(view, "legend.yml", "operators", name, entry),
  },
  node: {
    fields: { aliases: "optional: other names, with commas between them" },
    nameFor: codeFor,
    schema: MapNode,
    entry: (code, label, { aliases }) => ({ code, label, aliases: list(aliases) }),
    existing({ main }, words) {
      const code = codeFor(words) ?? "";
      return (main.registry.get(code) ?? main.nodeNames.get(code))?.code ?? null;
    },
    file: (_, code, entry) => ({ path: nodePath(code), content: nodeFile(MapNode.parse(entry)) }),
  },
  role: {
    fields: {
      sees: "optional: some of exchange, transcript, holdings and map",
      may: "optional: propose, annotate or both",
      model: "optional: such as opus",
    },
    nameFor: asName,
    schema: Role,
    entry: (_, __, { definition, sees = "exchange, holdings", may, model }) => ({
      for: definition,
      sees: list(sees),
      answers: "prose",
      may: list(may),
      ...(model && { model }),
    }),
    existing: ({ main }, words) => (main.rules.role(hyphenated(words)) ? hyphenated(words) : null),
    file: (view, name, entry) => appended(view, "roles.yml", "roles", name, entry),
  },
};
