// The server draws every page. This streams what takes time, and keeps her place while she acts.

import { startComposer } from "../chat/browser/composer.ts";
import { startConversations } from "../chat/browser/conversations.ts";
// @ts-expect-error
import { startDrop } from "../holdings/browser/drop.js";
// @ts-expect-error
import { startModels } from "../models/browser/models.js";
import { startPanel } from "../reading/browser/panel.ts";
import { startReader } from "../reading/browser/reader.ts";
import { startDecisions } from "../review/browser/decision.ts";
import { forEvery } from "./dom.ts";
import { startForms } from "./forms.ts";
import { startTimes } from "./times.ts";

startForms();
startTimes();

startPanel();
forEvery(".reader", startReader);

forEvery("#composer", startComposer);
startConversations();

forEvery("#drop", startDrop);

startDecisions();

forEvery("#install", startModels);
