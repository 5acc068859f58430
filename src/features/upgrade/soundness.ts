import { isGovernanceFile } from "../../kernel/library/governance/files.ts";
import type { Library } from "../../kernel/library/library.ts";
import { checkGovernance } from "../custody/rules/governance.ts";
import { written } from "./merge-file.ts";
import type { UpgradedFile } from "./record.ts";

type Fault = { path: string; message: string };

/** What `carrel check` would say of the rules, if these files were merged. */
async function faultsWith({ main, state }: Library, files: UpgradedFile[]): Promise<Fault[]> {
  const inForce = main.ruleFiles.all().filter(({ path }) => !path.startsWith("registry/"));
  const texts = new Map(inForce.map(({ path, text }) => [path, text]));
  for (const file of files) {
    const text = written(file);
    if (text === null) texts.delete(file.path);
    else if (text !== undefined) texts.set(file.path, text);
  }
  const snapshot = {
    paths: [...texts.keys()],
    has: (path: string) => texts.has(path),
    read: async (path: string) => Buffer.from(texts.get(path) ?? ""),
  };
  const faults: Fault[] = [];
  await checkGovernance(state.features, snapshot, (_, where, message) => {
    faults.push({ path: where.replace(/:\d+$/, ""), message });
  });
  return faults;
}

/** Holds back each file that would break a rule, such as a new template that seats a role which she deleted. */
export async function withoutFaults(library: Library, planned: UpgradedFile[]): Promise<UpgradedFile[]> {
  const isRule = (file: UpgradedFile): boolean =>
    written(file) !== undefined && isGovernanceFile(library.state.features, file.path);
  if (!planned.some(isRule)) return planned;
  const old = new Set((await faultsWith(library, [])).map((fault) => JSON.stringify(fault)));
  const newFaults = async (files: UpgradedFile[]): Promise<Fault[]> =>
    (await faultsWith(library, files)).filter((fault) => !old.has(JSON.stringify(fault)));

  let files = planned;
  for (let [fault] = await newFaults(files); fault; [fault] = await newFaults(files)) {
    const { path, message } = fault;
    const problem = `It would break a rule. ${path}: ${message}`;
    const holding = (held: UpgradedFile[]): UpgradedFile[] =>
      files.map((file) =>
        held.includes(file)
          ? { path: file.path, shipped: file.shipped, outcome: "held", conflicts: [], problem }
          : file,
      );
    const suspects = files.filter(isRule).sort((a, b) => Number(b.path === path) - Number(a.path === path));
    let mended = holding(suspects);
    for (const suspect of suspects) {
      const left = await newFaults(holding([suspect]));
      if (left.some((one) => one.path === path && one.message === message)) continue;
      mended = holding([suspect]);
      break;
    }
    files = mended;
  }
  return files;
}
