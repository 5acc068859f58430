import { forEvery } from "./dom.ts";

/** The server writes times in UTC, and only the browser knows where she is. */
export function startTimes(): void {
  forEvery<HTMLTimeElement>("time[datetime]", (time) => {
    const clock = "day" in time.dataset ? {} : { timeStyle: "short" as const };
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "medium", ...clock });
  });
}
