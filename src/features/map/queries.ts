export { type ListedRadius, mapBlastRadius } from "../curation/blast-radius.ts";
export { asOf, type Edition } from "./as-of.ts";
export { type ListedEdge, listEdges, type MapAnswer, mapList } from "./edges.ts";
export { mapNeighbours, mapPath, mapSearch, type Neighbourhood, type Path } from "./explore.ts";
export { type ExportFormat, mapExport } from "./export.ts";
export { mapDecode, mapRead, type Reading } from "./read.ts";
export { type ListedDisagreement, mapDisagreements, mapSpan, type Spans } from "./surveys.ts";
