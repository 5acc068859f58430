import type { Hono } from "hono";
import { z } from "zod";
import { press } from "../../../features/conversation/press.ts";
import { swapEveryRole } from "../../../features/conversation/swap-every-role.ts";
import { ModelChoice } from "../../../kernel/library/governance/settings.ts";
import { blaming, formOf, Mistake, type Workbench, writing } from "../requests.ts";

export const EVERY_ROLE = "*";

const Swap = z.object({
  role: z.string().regex(/^\S+$/, "Choose a role."),
  model: z.string().refine((model) => ModelChoice.safeParse(model).success, "Choose a model from the list."),
  reason: z.string().trim().min(1, "Say why, so that the record shows the reason for the change."),
});

export function swapRoute(app: Hono, bench: Workbench): void {
  app.post("/c/:id/swap", async (context) => {
    const { role, model, reason } = await formOf(context.req, Swap);
    const id = context.req.param("id");
    await writing<unknown>(bench, (session) => {
      if (role === EVERY_ROLE) return blaming("model", () => swapEveryRole(session, id, model, reason));
      if (!session.library.main.rules.role(role)) throw new Mistake("role", "Choose a role from the list.");
      return blaming("model", () => press(session, `/swap ${role} ${model} ${reason}`, id));
    });
    return context.redirect(`/c/${encodeURIComponent(id)}#composer`, 303);
  });
}
