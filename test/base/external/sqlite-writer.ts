import { Sqlite } from "../../../src/base/external/sqlite.ts";

const [file = "", task] = process.argv.slice(2);
const sqlite = Sqlite.open(file, 1);
sqlite.define("item", "CREATE TABLE item (value)");

if (task === "count") {
  for (let round = 0; round < 100; round++) {
    sqlite.transaction(() => {
      const next = sqlite.get<{ next: number }>("SELECT count(*) AS next FROM item")?.next ?? 0;
      sqlite.run("INSERT INTO item VALUES (?)", [next]);
    });
  }
} else {
  // A small cache makes the unfinished write reach the file.
  sqlite.run("PRAGMA cache_size = 5");
  sqlite.transaction(() => {
    sqlite.all("SELECT * FROM item");
    if (task === "die writing") sqlite.run("INSERT INTO item VALUES (zeroblob(2000000))");
    process.kill(process.pid, "SIGKILL");
  });
}
