// The program in which files are parsed. The build makes it dist/reader.js, and a part of the Action.
import { serve } from "../../../base/external/confined.ts";
import { readSource } from "./formats.ts";
import { type PageWanted, pagePicture } from "./pdf/page-picture.ts";
import { sourceOf } from "./source.ts";

serve<{ name: string; bytes: Buffer } | PageWanted, object>((request) =>
  "sheet" in request ? pagePicture(request) : readSource(sourceOf(request.name, request.bytes)),
);
