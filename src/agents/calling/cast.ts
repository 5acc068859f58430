import { CarrelError } from "../../core/errors.ts";
import { OFFLINE, splitModel } from "../../library/governance/binding.ts";
import type { Role, Sight } from "../../library/governance/roles.ts";
import type { Rules } from "../../library/governance/rules.ts";
import type { Seat, Template } from "../../library/governance/template.ts";
import { type Environment, isConfigured } from "../../providers/connect.ts";

/** A role as it is played in one conversation. */
export interface Part {
  role: string;
  binding: string;
  seat: Seat;
  sees: Sight[];
  may: Role["may"];
}

export interface Cast {
  template: Template;
  parts: Map<string, Part>;
  performer: Part;
}

/** `model` binds every role. Otherwise a role takes the first of its models that has a key, or with none, `offline`. */
export function castOf(
  rules: Rules,
  choice: { template: string; model?: string | undefined },
  env: Environment,
): Cast {
  const template = rules.template(choice.template);
  const [roles, { models }] = [rules.roles(), rules.settings()];
  const mistake = (problem: string): CarrelError =>
    new CarrelError(
      "bad-governance",
      `templates/${choice.template}.yml ${problem}.`,
      "Mend it on main, and try again.",
    );

  const bind = (model: string): string => {
    if (model === OFFLINE || model.includes(":")) return model;
    if (!Object.hasOwn(models, model))
      throw mistake(`names the model ${model}, which carrel.yml does not list`);
    const usable = (name: string): boolean => {
      const provider = splitModel(name)?.provider;
      return provider === undefined || isConfigured(provider, env);
    };
    return models[model]?.find(usable) ?? OFFLINE;
  };

  const parts = Object.entries(template.roles).map(([role, seat]): [string, Part] => {
    const contract = Object.hasOwn(roles, role) ? roles[role] : undefined;
    if (!contract) throw mistake(`seats the role ${role}, which roles.yml does not define`);
    const sees = contract.sees.filter((sight) => seat.sees?.includes(sight) ?? true);
    return [role, { role, binding: choice.model ?? bind(seat.model), seat, sees, may: contract.may }];
  });
  const performer = parts.find(([role]) => role === "performer")?.[1];
  if (!performer) throw mistake("does not seat the performer");
  return { template, parts: new Map(parts), performer };
}
