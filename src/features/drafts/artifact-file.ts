import { jsonFile } from "../../base/core/hash.ts";
import { sliceText } from "../../base/core/span.ts";
import { Artifact, type ProposedArtifact } from "./record.ts";

type Named = Pick<Artifact, "name" | "kind" | "version">;

export function isArtifactPath(path: string): boolean {
  return path.startsWith("artifacts/") && path !== "artifacts/README.md";
}

export function artifactPath({ name, kind, version }: Named, extension: "md" | "json" = "md"): string {
  return `artifacts/${name}/${kind}-${version}.${extension}`;
}

/** The page, for people, and beside it what the page rests on, for programs. */
export function artifactFiles(proposed: ProposedArtifact): { path: string; content: Buffer }[] {
  return [
    { path: artifactPath(proposed), content: Buffer.from(proposed.page) },
    { path: artifactPath(proposed, "json"), content: jsonFile(Artifact.parse(proposed)) },
  ];
}

export function bodyOf({ page, body }: ProposedArtifact): string {
  return sliceText(Buffer.from(page), body);
}

/** Whatever names an artifact does it with this, so that the mark of privacy goes everywhere with it. */
export function describeArtifact(artifact: Named & Pick<Artifact, "private">): string {
  const { name, kind, version } = artifact;
  const what = kind === "draft" ? `${name} v${version}` : `packet ${version} for ${name}`;
  return artifact.private ? `${what} (private)` : what;
}

/** Quotes Markdown and keeps its formatting. The quotation ends whatever it leaves open, such as a code fence. */
export function blockQuoted(markdown: string): string {
  return markdown.replace(/^/gm, "> ").replace(/^> $/gm, ">");
}
