import type { AdminClient } from "../../../base/forge/admin/client.ts";
import type { RepositoryFacts } from "../../../base/forge/admin/repository.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Mode } from "../setup/github-files.ts";

/** A `fault` stops Carrel from working or from being trusted. A `warning` is worth knowing. */
export interface Diagnosis {
  status: "ok" | "warning" | "fault";
  message: string;
  fix: string | null;
}

/** Null when the check does not apply. */
export type Check<Subject> = (subject: Subject) => Diagnosis | null | Promise<Diagnosis | null>;

export interface OnGitHub {
  library: Library;
  client: AdminClient;
  facts: RepositoryFacts;
  mode: Mode;
}

export function ok(message: string): Diagnosis {
  return { status: "ok", message, fix: null };
}

export function warning(message: string, fix: string): Diagnosis {
  return { status: "warning", message, fix };
}

export function fault(message: string, fix: string): Diagnosis {
  return { status: "fault", message, fix };
}
