import { CarrelError } from "../../../base/core/errors.ts";
import { TEXT_ONLY } from "../../../base/providers/capacity.ts";
import { type Environment, isConfigured } from "../../../base/providers/connect.ts";
import { OFFLINE, splitModel } from "../../library/governance/binding.ts";
import { modelKey, type Overrides, overridden, spareSeat } from "../../library/governance/overrides.ts";
import type { Role, Sight } from "../../library/governance/roles.ts";
import type { Rules } from "../../library/governance/rules.ts";
import type { Seat, Template } from "../../library/governance/template.ts";

/** A role as it is played in one conversation. */
export interface Part {
  role: string;
  contract: Role;
  binding: string;
  /** The other models of its list that have a key. Each is asked when the one before it declines. */
  standIns: string[];
  seat: Seat;
  /** What roles.yml lets it see, narrowed by its seat in the template. */
  sees: Sight[];
}

export interface Cast {
  template: Template;
  /** The roles that the template seats. */
  parts: Map<string, Part>;
  performer: Part;
  gallery: Part[];
  /** Any role in roles.yml, seated or not. */
  partOf(role: string): Part;
  /** Who plays a seat in a sitting, which its cast gives to this model. */
  bindingFor(model: string): string;
}

export interface SetUp {
  template: string;
  /** Binds every role that has no override. */
  model?: string | undefined;
  overrides?: Overrides | undefined;
}

export function takesPictures(rules: Rules, { binding }: Part): boolean {
  const named = splitModel(binding);
  if (!named) return false;
  return named.provider === "compatible"
    ? rules.settings().compatible.pictures
    : !TEXT_ONLY.test(named.model);
}

/** A role takes the first of its models that has a key, or with none, `offline`. */
export function castOf(rules: Rules, setUp: SetUp, env: Environment): Cast {
  const template = overridden(rules, setUp.template, setUp.overrides);
  const file = `templates/${setUp.template}.yml`;
  const mistake = (problem: string): CarrelError =>
    new CarrelError("bad-governance", `${file} ${problem}.`, "Mend it on main, and try again.");

  function usable(model: string): string[] {
    const { models } = rules.settings();
    if (model === OFFLINE || model.includes(":")) return [model];
    if (!Object.hasOwn(models, model))
      throw mistake(`names the model ${model}, which carrel.yml does not list`);
    return (models[model] ?? []).filter((name) => {
      const provider = splitModel(name)?.provider;
      return provider === undefined || isConfigured(provider, env);
    });
  }

  /** `after` is a binding whose provider is passed over where there is a choice. */
  function partIn(role: string, seat: Seat, after: string = OFFLINE): Part {
    const contract = rules.role(role);
    if (!contract) throw mistake(`seats the role ${role}, which roles.yml does not define`);
    const choices = usable(setUp.overrides?.[modelKey(role)] ?? setUp.model ?? seat.model);
    const other = choices.find((name) => splitModel(name)?.provider !== splitModel(after)?.provider);
    const binding = (after === OFFLINE ? null : other) ?? choices[0] ?? OFFLINE;
    const sees = contract.sees.filter((sight) => seat.sees?.includes(sight) ?? true);
    const standIns = choices.filter((name) => name !== binding && name !== OFFLINE);
    return { role, contract, binding, standIns, seat, sees };
  }

  const parts = new Map(Object.entries(template.roles).map(([role, seat]) => [role, partIn(role, seat)]));
  const performer = parts.get("performer");
  if (!performer) throw mistake("does not seat the performer");
  const gallery: Part[] = [];
  for (const [role, seat] of Object.entries(template.gallery))
    gallery.push(partIn(role, seat, (gallery.at(-1) ?? performer).binding));

  function partOf(role: string): Part {
    const seated = parts.get(role) ?? gallery.find((part) => part.role === role);
    if (seated) return seated;
    if (rules.role(role)) return partIn(role, spareSeat(rules, template, role));
    throw new CarrelError("bad-governance", `roles.yml has no role ${role}.`, "Add it, and try again.");
  }

  function bindingFor(model: string): string {
    const chosen = setUp.model ?? model;
    if (chosen === OFFLINE || chosen.includes(":") || Object.hasOwn(rules.settings().models, chosen))
      return usable(chosen)[0] ?? OFFLINE;
    const remedy = "List it there, or mend the file in casts/, voices/ or lenses/ that names it.";
    throw new CarrelError("bad-governance", `carrel.yml does not list the model ${chosen}.`, remedy);
  }
  return { template, parts, performer, gallery, partOf, bindingFor };
}
