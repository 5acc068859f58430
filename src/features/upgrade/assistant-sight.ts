import { isDeepStrictEqual } from "node:util";
import { isNode, parseDocument } from "yaml";
import { Roles, type Sight } from "../../kernel/library/governance/roles.ts";
import { readYaml } from "../../kernel/library/yaml-file.ts";
import { inForce } from "../../kernel/operations/assistant.ts";
import type { Merged } from "./merge-lines.ts";

function sightIn(roles: string): Sight[] | null {
  const read = readYaml(roles, Roles);
  const role = "value" in read && read.value.roles.assistant;
  return role ? inForce(role).sees : null;
}

/**
 * An outside assistant sees after an upgrade just what it saw before. A merge alone cannot ensure that: the first
 * release's role lists the transcript, and that counts as her choice once any other line of the role differs.
 */
export function keepingAssistantSight(yours: string, merged: Merged): Merged {
  const [before, after] = [sightIn(yours), sightIn(merged.text)];
  if (!before || !after || isDeepStrictEqual(new Set(before), new Set(after))) return merged;
  const node = parseDocument(merged.text).getIn(["roles", "assistant", "sees"], true);
  if (!isNode(node) || !node.range) return merged;
  const [start, end] = node.range;
  const [list, lead] = [`[${before.join(", ")}]`, merged.text.slice(0, start).replace(/:\s*$/, ": ")];
  const text = lead + list + (/\s*$/.exec(merged.text.slice(start, end))?.[0] ?? "") + merged.text.slice(end);
  const conflict = {
    place: "what the assistant sees",
    yours: `sees: ${list}\n`,
    ours: `sees: [${after.join(", ")}]\n`,
    fixed:
      "An upgrade never changes what an assistant sees. To change it, edit that line of roles.yml, and commit.",
  };
  return { text, conflicts: [...merged.conflicts, conflict] };
}
