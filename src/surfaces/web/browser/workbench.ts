// The server draws every page. This streams what takes time, and keeps her place while she acts.

import { startComposer } from "../chat/browser/composer.ts";
import { startConversations } from "../chat/browser/conversations.ts";
// @ts-expect-error
import { startDrop } from "../holdings/browser/drop.js";
import { startPanel } from "../reading/browser/panel.ts";
import { startDecisions } from "../review/browser/decision.ts";
import { startTask } from "../upkeep/browser/tasks.ts";
import { forEvery } from "./dom.ts";
import { startForms } from "./forms.ts";
import { startTimes } from "./times.ts";

startForms();
startTimes();

startPanel();

forEvery("#composer", startComposer);
startConversations();

forEvery("#drop", startDrop);

startDecisions();

forEvery("form[data-task]", startTask);
