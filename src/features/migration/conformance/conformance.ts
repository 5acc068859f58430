import { CarrelError } from "../../../base/core/errors.ts";
import { plain } from "../../../base/core/markdown-text.ts";
import { bullets, count, paragraphs } from "../../../base/core/words.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { RENDERERS, rendererNamed } from "../../../kernel/map/renderers/renderers.ts";
import { V2 } from "../../../kernel/map/renderers/v2.ts";
import type { MapAnswer } from "../../map/edges.ts";
import { builtIn } from "./built-in.ts";
import { type Conformance, examine, isNewerThan } from "./conform.ts";
import { readGolden } from "./golden.ts";
import { outside } from "./outside.ts";
import type { Implementation } from "./protocol.ts";

const FAILURES_SHOWN = 10;

interface ConformanceOptions {
  renderer?: string | undefined;
  command?: string | undefined;
  /** In seconds. */
  timeout: number;
  cwd: string;
}

/** `shipped`: the library's own pairs know nothing of this format, so Carrel's were used beside them. */
export type Result = Conformance & { renderer: string; shipped: boolean };

export async function conformance(
  library: Library,
  options: ConformanceOptions,
): Promise<MapAnswer<{ ok: boolean; results: Result[] }>> {
  const chosen = implementations(options);
  const golden = await readGolden(library);
  const results: Result[] = [];
  for (const implementation of chosen) {
    const { renderer } = implementation;
    const examined = await examine(implementation, golden);
    results.push({ renderer, ...examined, shipped: isNewerThan(golden, renderer) });
  }
  const text =
    golden.faults.length > 0
      ? paragraphs("Nothing can pass until the golden files are mended.", listed(golden.faults))
      : paragraphs(...results.map((result) => resultText(result, options.command !== undefined)));
  return { value: { ok: results.every(({ ok }) => ok), results }, text };
}

function implementations({ renderer: id, command, timeout, cwd }: ConformanceOptions): Implementation[] {
  const named = id === undefined ? null : rendererNamed(id);
  if (command !== undefined) {
    if (!command.trim())
      throw new CarrelError(
        "usage",
        "The command is empty.",
        'Give it in quotes, as in --command "python3 mine.py".',
      );
    return [outside(named?.id ?? id ?? V2.id, { command, cwd, seconds: timeout })];
  }
  if (id === undefined) return RENDERERS.map(builtIn);
  if (named) return [builtIn(named)];
  throw new CarrelError(
    "not-found",
    `Carrel has no renderer named ${id}.`,
    `It has ${RENDERERS.map((one) => one.id).join(", ")}. Try one of your own with --command.`,
  );
}

function resultText({ renderer, ok, passed, failures, shipped }: Result, isOutside: boolean): string {
  const who = isOutside ? `The command, as ${plain(renderer)},` : renderer;
  const verdict = ok
    ? `conforms: all ${count(passed, "check")} passed`
    : `does not conform: ${failures.length} failed, and ${passed} passed`;
  const borrowed = shipped
    ? " The library has no pairs for this format, so those shipped with Carrel were used."
    : "";
  return paragraphs(`${who} ${verdict}.${borrowed}`, listed(failures));
}

function listed(failures: Result["failures"]): string {
  const more = failures.length - FAILURES_SHOWN;
  return bullets([
    ...failures.slice(0, FAILURES_SHOWN).map(({ pair, message }) => `${plain(pair)}: ${plain(message)}`),
    ...(more > 0 ? [`and ${more} more, which \`--json\` lists`] : []),
  ]);
}
