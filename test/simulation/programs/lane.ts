import { Ground } from "../ground.ts";
import { closeShells, launcher } from "../launcher.ts";
import { play } from "../play.ts";
import type { Schedule } from "../schedule.ts";

launcher.isOn = true;
const opening = Ground.open();
process.once("disconnect", () => process.exit());
process.on("message", async (message: Schedule | "close") => {
  const ground = await opening;
  if (message !== "close") return void process.send?.(await play(ground, message));
  await ground.close();
  await closeShells();
  process.exit();
});
