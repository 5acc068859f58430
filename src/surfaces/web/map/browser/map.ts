import { forEvery, one } from "../../browser/dom.ts";

/** The drawing library is large, so only a page with a picture loads it. */
export function startMap(): void {
  forEvery("#picture", async (figure) => {
    try {
      await (await import("./picture.ts")).draw(figure);
    } catch (error) {
      one(".caption", figure).textContent = "The picture could not be drawn. The lists below say the same.";
      reportError(error);
    }
    figure.ariaBusy = null;
  });
}
