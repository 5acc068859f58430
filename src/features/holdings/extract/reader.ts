// The program in which files are parsed. The build makes it dist/reader.js, and a part of the Action.
import { serve } from "../../../base/external/confined.ts";
import { readSource } from "./formats.ts";
import { sourceOf } from "./source.ts";

serve(({ name, bytes }: { name: string; bytes: Buffer }) => readSource(sourceOf(name, bytes)));
