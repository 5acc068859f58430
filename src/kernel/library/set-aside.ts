import type { Sqlite } from "../../base/external/sqlite.ts";
import type { MapEdge } from "./edge-file.ts";
import type { LibraryView } from "./view.ts";

/** A sound file on `main` puts its edge on the map, unless she dropped that edge and has not accepted it since. */
export function placeEdge({ state, main }: LibraryView, edge: MapEdge): void {
  const { hash } = edge;
  const dropped = state.items.get(`edge:${hash}`)?.droppedFrom !== undefined;
  (dropped ? main.map : main.setAside).delete(hash);
  (dropped ? main.setAside : main.map).put(hash, edge);
  main.arrivals.put(`edge ${hash}`, { kind: "edge", id: hash });
}

/** The record can decide on an edge after its file was read. An old index and a new one must agree all the same. */
export function followDrops(view: LibraryView, database: Sqlite): void {
  const { redecided } = view.state;
  if (redecided.first(1).length === 0) return;
  database.transaction(() => {
    for (const { hash } of redecided.all()) {
      const edge = view.main.filedEdge(hash);
      if (edge) placeEdge(view, edge);
      redecided.delete(hash);
    }
  });
}
