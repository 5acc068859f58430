// Test files share their modules, so what a helper has opened is closed from here, after each file.
import { afterAll, afterEach } from "vitest";
import { removeScratch } from "../base/git/scratch.ts";
import { endPrograms } from "../surfaces/programs.ts";
import "./features.ts";
import { stopServers } from "./front.ts";

afterEach(endPrograms);
afterAll(stopServers);
afterAll(removeScratch);
