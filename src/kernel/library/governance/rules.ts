import { CarrelError } from "../../../base/core/errors.ts";
import type { Table } from "../../../base/external/table.ts";
import { type Grant, grantAt } from "../../../features/grants/grant-file.ts";
import type { CastOf, FormName } from "../../../features/sittings/casts.ts";
import { belowFrontMatter, type Lens, lensPath } from "../../../features/sittings/lenses/lens-file.ts";
import {
  originOf,
  type Voice,
  voiceFolder,
  voicePath,
} from "../../../features/sittings/voices/voice-file.ts";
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
    const usable = this.files.startingWith("templates/").filter(({ value }) => value !== null);
    return usable.flatMap(({ path }) => /^templates\/(.+)\.yml$/.exec(path)?.[1] ?? []);
  }

  grants(): { name: string; grant: Grant }[] {
    return this.files.startingWith("grants/").flatMap(({ path, value }) => {
      const name = grantAt(path);
      return name && value ? { name, grant: value as Grant } : [];
    });
  }

  cast<Name extends FormName>(form: Name): CastOf<Name> {
    return this.required<CastOf<Name>>(`casts/${form}.yml`);
  }

  lens(id: string): Lens {
    const heading = this.required<Lens>(lensPath(id));
    return { ...heading, id, framework: belowFrontMatter(this.text(lensPath(id))) };
  }

  lenses(): Lens[] {
    return this.usable("lenses/", /^lenses\/(.+)\.md$/).map((id) => this.lens(id));
  }

  voice(id: string): Voice {
    const file = this.required<Voice>(voicePath(id));
    const documents = this.charterOf(id).map(({ text }) => text.trim());
    return { ...file, id, charter: [...documents, ...originOf(file)].join("\n\n") };
  }

  /** A voice's documents, in the order of their names. */
  charterOf(id: string): { name: string; text: string }[] {
    const folder = voiceFolder(id);
    return this.usable(folder, /([^/]+\.md)$/).map((name) => ({
      name,
      text: this.prompt(`${folder}${name}`),
    }));
  }

  voices(): Voice[] {
    return this.usable("voices/", /^voices\/(.+)\/voice\.yml$/).map((id) => this.voice(id));
  }

  prompt(path: string): string {
    return this.required<string>(path);
  }

  faults(): { path: string; message: string; version: string }[] {
    return this.files.having("fault").flatMap(({ path, fault }) => (fault ? { path, ...fault } : []));
  }

  /** What `pattern` captures of each path in a folder that has a version in force. */
  private usable(folder: string, pattern: RegExp): string[] {
    return this.files
      .startingWith(folder)
      .flatMap(({ path, value }) => (value ? (pattern.exec(path)?.[1] ?? []) : []));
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
