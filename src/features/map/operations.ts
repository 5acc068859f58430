import { z } from "zod";
import { type Forms, type Operation, operation } from "../../kernel/operations/operation.ts";
import { asOf, type Edition } from "./as-of.ts";
import { mapList } from "./edges.ts";
import { mapNeighbours, mapPath, mapSearch } from "./explore.ts";
import { mapExport } from "./export.ts";
import { mapDecode, mapRead } from "./read.ts";
import { mapDisagreements, mapSpan } from "./surveys.ts";

const AsOf = z.object({ asOf: z.string().optional().describe("as it was at a commit of approved main") });
const Node = z.string().describe("a label, code or alias; put several words in quotes");
const Only = z.string().optional().describe("follow only this operator");
const most = (usual: number): z.ZodDefault<z.ZodInt> =>
  z.int().min(1).default(usual).describe("the most edges");

type Query = Pick<Operation, "name" | "does" | "returns"> & Forms["cli"] & Partial<Pick<Forms, "slash">>;

/** A question to the approved map, as it is or as it was. */
function query<Shape extends z.ZodRawShape>(
  { name, does, returns, usage = "", alias, slash }: Query,
  shape: Shape,
  ask: (edition: Edition, input: z.output<z.ZodObject<Shape>>) => { value: unknown; text: string | Buffer },
): Operation {
  return operation({
    name: `map ${name}`,
    does,
    returns,
    needs: "library",
    input: z.object({ ...(shape as z.ZodRawShape), ...AsOf.shape }),
    run: ({ library }, input) =>
      asOf(library, input.asOf, (edition) => ask(edition, input as z.output<z.ZodObject<Shape>>)),
    json: ({ value }) => value,
    text: ({ text }) => text,
    // An export is markup, which masking would break. Its `Graph` holds nothing personal.
    verbatim: () => name === "export",
    on: { cli: { usage: `${usage} --as-of <commit>`, ...(alias && { alias }) }, ...(slash && { slash }) },
  });
}

const read = operation({
  name: "map read",
  does: "shows edges with their evidence",
  returns: "`{edges, veiled}`; each edge also has `status` and `evidence: [{pointer, text}]`",
  needs: "library",
  input: AsOf.extend({
    numbers: z.array(z.string()).default([]).describe("such as 42 45-47; all by default"),
    personal: z.boolean().optional().describe("decode personal edges, waiting ones too; this is recorded"),
    reason: z.string().optional().describe("with --personal: why, for the record"),
  }).refine(
    ({ personal, asOf }) => !(personal && asOf !== undefined),
    "--personal cannot be used with --as-of.",
  ),
  run: ({ library }, { numbers, personal, reason, asOf: commit }) =>
    personal
      ? mapDecode(library, numbers, reason)
      : asOf(library, commit, (edition) => mapRead(edition, numbers)),
  json: ({ value }) => value,
  text: ({ text }) => text,
  verbatim: ({ personal }) => personal === true,
  on: { cli: { usage: "[numbers...] --as-of <commit> --personal --reason <text>" } },
});

export const MAP_OPERATIONS = [
  query(
    {
      name: "list",
      does: "lists the map's edges",
      returns: "`{edges: [{seq, subject, operator, object, mechanism, hash, pointers, inForce}]}`",
    },
    {},
    mapList,
  ),
  read,
  query(
    {
      name: "search",
      does: "finds edges by the words of their nodes and mechanisms",
      returns: "`{edges}`",
      usage: "<words...> --limit <n>",
    },
    { words: z.array(z.string()), limit: most(10) },
    (edition, { words, limit }) => mapSearch(edition, words.join(" "), limit),
  ),
  query(
    {
      name: "neighbours",
      alias: "neighbors",
      does: "lists the edges at a node, and what follows from them",
      returns: "`{node, neighbours: [{from, to, direction, edge, distance}], opposed, nodes}`",
      usage: "<node...> --operator <name>",
    },
    { node: z.array(z.string()).describe("a label, code or alias"), operator: Only },
    (edition, { node, operator }) => mapNeighbours(edition, node.join(" "), operator),
  ),
  query(
    {
      name: "path",
      does: "finds a shortest path from one node to another",
      returns:
        "`{from, to, steps, implies: [{operator, steps}], effects: [{sign, steps}], net, nodes}`; `steps` is `null` when there is none",
      usage: "<from> <to> --operator <name> --any-direction",
    },
    {
      from: Node,
      to: Node,
      operator: Only,
      anyDirection: z.boolean().default(false).describe("also cross edges backwards"),
    },
    (edition, { from, to, ...route }) => mapPath(edition, from, to, route),
  ),
  query(
    {
      name: "span",
      does: "ranks edges by how far apart their nodes' Dewey numbers are",
      returns: "`{edges, ranked, unranked}`; each edge also has `span` and `dewey`",
      usage: "--limit <n>",
    },
    { limit: most(20) },
    (edition, { limit }) => mapSpan(edition, limit),
  ),
  query(
    {
      name: "disagreements",
      does: "lists opposed results, and the contradictions whose sides come from different people",
      returns:
        "`{disagreements: [{edge, sides: [{node, person, seq}]}], opposed: [{sides: [{edge, sources}]}]}`",
      slash: { name: "disagreements" },
    },
    {},
    mapDisagreements,
  ),
  query(
    {
      name: "export",
      does: "prints the map for another program",
      returns: "`{format, text}`",
      usage: "--format <format>",
    },
    { format: z.enum(["mermaid", "graphml", "json-ld"]).default("mermaid").describe("the file format") },
    (edition, { format }) => {
      const text = mapExport(edition, format);
      return { value: { format, text }, text: Buffer.from(text) };
    },
  ),
];
