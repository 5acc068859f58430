import { CarrelError } from "../../../base/core/errors.ts";
import type { Table } from "../../../base/external/table.ts";
import type { FeatureList } from "../../feature-list.ts";
import type { Legend } from "../../map/legend.ts";
import { FIRST_FORMATS, FORMATS_PATH, type Formats } from "./formats.ts";
import type { Role, Roles } from "./roles.ts";
import type { Settings } from "./settings.ts";
import type { Template } from "./template.ts";

export interface RuleFile {
  path: string;
  /** The last version that could be read; null when there never was one. */
  value: unknown;
  text: string;
  /** What is wrong with the present version, and the git id of that version. */
  fault: { message: string; version: string } | null;
}

export interface Individual {
  charter: string;
  model: string;
}

/** The governance files in force. */
export class Rules {
  private readonly files: Table<RuleFile>;
  private readonly features: FeatureList;

  constructor(files: Table<RuleFile>, features: FeatureList) {
    this.features = features;
    this.files = files;
  }

  settings(): Settings {
    return this.required<Settings>("carrel.yml");
  }

  legend(): Legend {
    return this.required<Legend>("legend.yml");
  }

  formats(): Formats {
    return (this.files.get(FORMATS_PATH)?.value as Formats | null | undefined) ?? FIRST_FORMATS;
  }

  roles(): Record<string, Role> {
    return this.required<Roles>("roles.yml").roles;
  }

  role(name: string): Role | null {
    const roles = this.roles();
    return Object.hasOwn(roles, name) ? (roles[name] ?? null) : null;
  }

  /** Whether the file is on `main`, readable or not. */
  has(path: string): boolean {
    return this.files.get(path) !== null;
  }

  /** The words of the version in force, with its comments. */
  text(path: string): string {
    this.required(path);
    return this.files.get(path)?.text ?? "";
  }

  template(name: string): Template {
    return this.required<Template>(`templates/${name}.yml`);
  }

  templateNames(): string[] {
    return this.usable("templates/", /^templates\/(.+)\.yml$/);
  }

  /** The charter and the model of a role that is an individual. */
  individual(role: string): Individual | null {
    return this.role(role)?.individual ? (this.features.all("individuals")[0]?.(this, role) ?? null) : null;
  }

  prompt(path: string): string {
    return this.required<string>(path);
  }

  faults(): { path: string; message: string; version: string }[] {
    return this.files.having("fault").flatMap(({ path, fault }) => (fault ? { path, ...fault } : []));
  }

  /** What `pattern` captures of each path in a folder that has a version in force. */
  usable(folder: string, pattern: RegExp): string[] {
    return this.files
      .startingWith(folder)
      .flatMap(({ path, value }) => (value ? (pattern.exec(path)?.[1] ?? []) : []));
  }

  /** The version in force, as the schema of its kind read it. */
  required<Value>(path: string): Value {
    const file = this.files.get(path);
    if (file?.value) return file.value as Value;
    throw new CarrelError(
      "bad-governance",
      file?.fault?.message ?? `The library has no ${path}.`,
      file ? "Mend it on main, and try again." : "Add it to main, or mend the file that names it.",
    );
  }
}
