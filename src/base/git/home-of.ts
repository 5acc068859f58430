import { FolderHome } from "./folder-home.ts";
import type { Home } from "./home.ts";
import { RemoteHome } from "./remote-home.ts";
import type { Repository } from "./repository.ts";

/** The repository's `origin` if it has one, else its folder. Not yet refreshed. */
export async function homeOf(repository: Repository): Promise<Home> {
  const origin = await repository.origin();
  return origin ? new RemoteHome(repository, origin) : new FolderHome(repository);
}
