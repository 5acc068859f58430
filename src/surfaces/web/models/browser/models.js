import { adopt } from "../../browser/dom.ts";
import { parse, postForEvents } from "../../browser/server.ts";

export function startModels() {
  const form = document.querySelector("#install");
  const [button, bar, status] = ["#install button", "progress", "#status"].map((one) =>
    document.querySelector(one),
  );

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    [button.disabled, bar.hidden, status.textContent] = [true, false, "Beginning…"];
    try {
      await postForEvents(form.action, new FormData(form), {
        progress(data) {
          const { words, share } = JSON.parse(data);
          status.textContent = words;
          if (share === undefined) bar.removeAttribute("value");
          else bar.value = share;
        },
        installed(html) {
          adopt(parse(html), "models");
        },
      });
      status.textContent = "Finished. The outcome is above.";
    } catch (error) {
      status.textContent = error.message;
    }
    [button.disabled, bar.hidden] = [false, true];
  });
}
