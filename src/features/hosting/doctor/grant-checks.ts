import { timestamp } from "../../../base/core/machine.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { grantsAt, isInForce } from "../../grants/grants.ts";
import { misdatedGrants } from "../../grants/refusals.ts";
import { sandboxFor } from "../../grants/sandbox.ts";
import { type Check, type Diagnosis, fault, ok, warning } from "./examination.ts";

export const GRANT_CHECKS: Record<string, Check<Library>> = { grants, sandbox };

async function grants(library: Library): Promise<Diagnosis | null> {
  const refusals = [
    ...grantsAt(library, timestamp(library.machine.now())).flatMap(({ refusal }) => refusal ?? []),
    ...(await misdatedGrants(library)).map(({ message }) => message),
  ];
  return refusals.length > 0 ? warning(refusals.join(" "), "`/grants` lists every grant.") : null;
}

async function sandbox(library: Library): Promise<Diagnosis | null> {
  const held = grantsAt(library, timestamp(library.machine.now()));
  if (!held.some((grant) => grant.execute && isInForce(grant))) return null;
  const opened = await sandboxFor(library);
  if ("run" in opened) return ok(`Granted commands run in ${opened.name}, which confined a trial program.`);
  const problem = `${opened.problem} So no granted command runs on this machine.`;
  // With a forge, they mostly run where its bot does.
  return (library.forge ? warning : fault)(problem, opened.remedy);
}
