import { CarrelError } from "../../../base/core/errors.ts";
import { code } from "../../../base/core/markdown-text.ts";
import { series } from "../../../base/core/words.ts";
import { OFFLINE } from "./binding.ts";
import type { Rules } from "./rules.ts";
import { Seat, Template } from "./template.ts";

/** Departures from a template, as they were written: `threshold` is `85`, `verifier.model` is `haiku`. */
export type Overrides = Record<string, string>;

const OF_THE_TEMPLATE = ["threshold", "recent-turns", "codec"];
const OF_A_SEAT = ["model", "every", "sees", "prompt", "effort", "temperature", "output-tokens"];

export function modelKey(role: string): string {
  return `${role}.model`;
}

/** The seat of a role that no template names. */
export function spareSeat(rules: Rules, template: Template, role: string): Seat {
  return Seat.parse({
    model: rules.role(role)?.model ?? rules.individual(role)?.model ?? template.roles.performer?.model,
  });
}

/** A template as a conversation has altered it. `ROLE=off` unseats a role, and any setting for another seats it. */
export function overridden(rules: Rules, name: string, overrides: Overrides = {}): Template {
  return Object.entries(overrides).reduce(
    (template, [key, value]) => withOverride(rules, template, key, value),
    rules.template(name),
  );
}

function withOverride(rules: Rules, template: Template, key: string, written: string): Template {
  const refusal = (problem: string, remedy: string): CarrelError =>
    new CarrelError("bad-governance", `${code(`${key}=${written}`)} cannot be set: ${problem}.`, remedy);
  const [role = "", field, ...rest] = key.split(".");
  const value = field === "sees" ? written.split(",") : /^\d+(\.\d+)?$/.test(written) ? +written : written;
  const place = Object.hasOwn(template.gallery, role) ? "gallery" : "roles";
  const { [role]: seat, ...others } = template[place];

  let altered: unknown;
  if (OF_THE_TEMPLATE.includes(key)) altered = { ...template, [key]: value };
  else if (!rules.role(role)) {
    const known = [...OF_THE_TEMPLATE, ...Object.keys(rules.roles())];
    throw refusal(`there is no role or setting ${code(role)}`, `There are ${series(known)}.`);
  } else if (field === undefined && written === "off") altered = { ...template, [place]: others };
  else if (field && OF_A_SEAT.includes(field) && rest.length === 0) {
    const changed = { ...(seat ?? spareSeat(rules, template, role)), [field]: value };
    altered = { ...template, [place]: { ...template[place], [role]: changed } };
  } else {
    const remedy = `Write ${role}=off, or ${role}.SETTING=VALUE with one of ${series(OF_A_SEAT, "or")}.`;
    throw refusal("a role has no such setting", remedy);
  }

  const models = Object.keys(rules.settings().models);
  if (field === "model" && ![OFFLINE, ...models].includes(written) && !written.includes(":"))
    throw refusal("there is no such model", `Choose ${series([...models, OFFLINE, "PROVIDER:NAME"], "or")}.`);
  if (field === "prompt" && !rules.has(`prompts/${role}.${written}.md`))
    throw refusal("there is no such variant", `Add ${code(`prompts/${role}.${written}.md`)} to main first.`);
  const parsed = Template.safeParse(altered);
  if (parsed.success) return parsed.data;
  throw refusal(parsed.error.issues[0]?.message ?? "", "templates/default.yml describes each setting.");
}
