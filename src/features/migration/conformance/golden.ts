import { z } from "zod";
import { messageOf } from "../../../base/core/errors.ts";
import { packageFiles } from "../../../base/core/package-files.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { FiledEdge } from "../../../kernel/map/filing.ts";
import { V2 } from "../../../kernel/map/renderers/v2.ts";
import { GoldenOperator, Question, type Request } from "./protocol.ts";

const FOLDER = "tests/golden";
/** Every library has had this file from the start. The others came together, later. */
const FIRST_FILE = "edges.json";
/** It came with the signed operators, so a library may be whole without it. */
const SIGNS_FILE = "signs.json";

export interface Pair {
  name: string;
  /** Null when it holds whatever the format. */
  renderer: string | null;
  request: Request;
  expected: object;
}

export interface Failure {
  pair: string;
  message: string;
}

export interface Golden {
  pairs: Pair[];
  /** Those that came with this Carrel, for a renderer that is newer than the library's. */
  shipped: Pair[];
  /** Files that are missing, empty or malformed. Nothing passes while there is one. */
  faults: Failure[];
}

const name = z.string().min(1);
const Rendering = z.object({
  name,
  renderer: z.string().default(V2.id),
  edge: FiledEdge,
  veiled: z.boolean().default(false),
  canonical: z.string(),
  hash: z.string(),
  path: z.string(),
  body: z.string(),
});
const Reading = z.object({
  name,
  renderer: z.string(),
  path: z.string(),
  body: z.string(),
  edge: FiledEdge.nullable(),
});
const Query = z.object({
  name,
  edges: z.array(FiledEdge),
  personal: z.array(z.string()).default([]),
  question: Question,
  answer: z.json(),
});

function fileOf<Stored>(
  pair: z.ZodType<Stored>,
  asPairs: (stored: Stored, operators: GoldenOperator[]) => Pair[],
): z.ZodType<Pair[]> {
  return z
    .object({ operators: z.array(GoldenOperator).min(1), pairs: z.array(pair).min(1, "there are none") })
    .transform(({ operators, pairs }) => pairs.flatMap((stored) => asPairs(stored, operators)));
}

const RENDERINGS = fileOf(
  Rendering,
  ({ name, renderer, edge, veiled, canonical, hash, path, body }, operators) => [
    {
      name,
      renderer: null,
      request: { task: "hash", operators, edge, veiled },
      expected: { canonical, hash },
    },
    { name, renderer, request: { task: "render", operators, edge, veiled }, expected: { path, body } },
    { name, renderer, request: { task: "read", operators, path, body }, expected: { edge } },
  ],
);

const FILES: Record<string, z.ZodType<Pair[]>> = {
  [FIRST_FILE]: RENDERINGS,
  "renderings.json": RENDERINGS,
  [SIGNS_FILE]: RENDERINGS,
  "readings.json": fileOf(Reading, ({ name, renderer, path, body, edge }, operators) => [
    { name, renderer, request: { task: "read", operators, path, body }, expected: { edge } },
  ]),
  "queries.json": fileOf(Query, ({ name, answer, ...asked }, operators) => [
    { name, renderer: null, request: { task: "query", operators, ...asked }, expected: { answer } },
  ]),
};

/** From approved `main`, so that a proposal cannot bring the pairs by which it is judged. */
export async function readGolden({ repository, main }: Library): Promise<Golden> {
  const files = new Map<string, Buffer>();
  for (const file of Object.keys(FILES)) {
    const bytes = await repository.read(main.commit, `${FOLDER}/${file}`);
    if (bytes) files.set(file, bytes);
  }
  return goldenOf(files);
}

export function shippedFiles(): Map<string, Buffer> {
  return new Map(packageFiles(`library-skeleton/${FOLDER}`).map(({ path, content }) => [path, content]));
}

/** `files` are by their names in the folder. A library that has only the first takes the rest from this Carrel. */
export function goldenOf(files: Map<string, Buffer>): Golden {
  const shipped = shippedFiles();
  const later = Object.keys(FILES).filter((file) => file !== FIRST_FILE && file !== SIGNS_FILE);
  const borrowed = later.some((file) => files.has(file))
    ? []
    : [...shipped].filter(([file]) => later.includes(file));
  return { ...readFiles(new Map([...files, ...borrowed])), shipped: readFiles(shipped).pairs };
}

function readFiles(files: Map<string, Buffer>): Omit<Golden, "shipped"> {
  const faults: Failure[] = [];
  const pairs = Object.entries(FILES).flatMap(([file, schema]) => {
    if (file === SIGNS_FILE && !files.has(file)) return [];
    const read = readFile(files.get(file), schema);
    if (typeof read !== "string") return read.map((pair) => ({ ...pair, name: `${file}: ${pair.name}` }));
    const message = `This file ${read}. Restore it from the history of main.`;
    faults.push({ pair: `${FOLDER}/${file}`, message });
    return [];
  });
  return { pairs, faults };
}

function readFile(bytes: Buffer | undefined, schema: z.ZodType<Pair[]>): Pair[] | string {
  if (!bytes) return "is missing";
  const text = new TextDecoder().decode(bytes);
  if (!text.trim()) return "is empty";
  try {
    const read = schema.safeParse(JSON.parse(text));
    const [issue] = read.error?.issues ?? [];
    return read.data ?? `is malformed at ${issue?.path.join(".") || "the top"}: ${issue?.message}`;
  } catch (error) {
    return `is not JSON (${messageOf(error)})`;
  }
}
