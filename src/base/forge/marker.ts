import { CarrelError } from "../core/errors.ts";

/** The line that opens each of Carrel's posts. It comes first so that nothing in the text can swallow it. */
export function markerLine(marker: string): string {
  if (!/^[a-z0-9:-]{1,500}$/.test(marker)) {
    throw new CarrelError("internal", `"${marker}" cannot mark a post.`, "Please report this as a bug.");
  }
  return `<!-- carrel:${marker} -->`;
}

/** Anyone can type a marker, so this means something only for a post by Carrel's own account. */
export function markerOf(body: string): string | null {
  return /^\s*<!-- carrel:([a-z0-9:-]+) -->/.exec(body)?.[1] ?? null;
}

export function withoutMarkers(text: string): string {
  return text.replace(/<!--\s*carrel:[\w:-]*?\s*-->/gi, "");
}

export const DASHBOARD_MARKER = "dashboard";
export const DASHBOARD_LABEL = "carrel-dashboard";
