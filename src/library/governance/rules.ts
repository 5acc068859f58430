import { CarrelError } from "../../core/errors.ts";
import type { Table } from "../../external/table.ts";
import type { Legend } from "../../map/legend.ts";
import type { Role, Roles } from "./roles.ts";
import type { Settings } from "./settings.ts";
import type { Template } from "./template.ts";

export interface RuleFile {
  path: string;
  /** The last version that could be read; null when there never was one. */
  value: unknown;
  /** What is wrong with the present version, and the git id of that version. */
  fault: { message: string; version: string } | null;
}

/** The governance files in force. */
export class Rules {
  private readonly files: Table<RuleFile>;

  constructor(files: Table<RuleFile>) {
    this.files = files;
  }

  settings(): Settings {
    return this.required<Settings>("carrel.yml");
  }

  legend(): Legend {
    return this.required<Legend>("legend.yml");
  }

  roles(): Record<string, Role> {
    return this.required<Roles>("roles.yml").roles;
  }

  template(name: string): Template {
    return this.required<Template>(`templates/${name}.yml`);
  }

  templateNames(): string[] {
    const usable = this.files.all().filter(({ value }) => value !== null);
    return usable.flatMap(({ path }) => /^templates\/(.+)\.yml$/.exec(path)?.[1] ?? []);
  }

  prompt(path: string): string {
    return this.required<string>(path);
  }

  faults(): { path: string; message: string; version: string }[] {
    return this.files.all().flatMap(({ path, fault }) => (fault ? { path, ...fault } : []));
  }

  private required<Value>(path: string): Value {
    const file = this.files.get(path);
    if (file?.value) return file.value as Value;
    throw new CarrelError(
      "bad-governance",
      file?.fault?.message ?? `The library has no ${path}.`,
      file ? "Mend it on main, and try again." : "Add it to main, or mend the file that names it.",
    );
  }
}
