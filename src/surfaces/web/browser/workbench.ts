// The server draws every page. This streams what takes time, and keeps her place while she acts.

// @ts-expect-error
import { startChat } from "../chat/browser/chat.js";
// @ts-expect-error
import { startDrop } from "../holdings/browser/drop.js";
// @ts-expect-error
import { startModels } from "../models/browser/models.js";
import { startPanel } from "../reading/browser/panel.ts";
import { reportSeen } from "../review/browser/findings.ts";
import { startWriting } from "../writing/browser/writing.ts";
import { forEvery } from "./dom.ts";
import { startForms } from "./forms.ts";
import { startTimes } from "./times.ts";

startForms();
startTimes();

startWriting();

startPanel();

forEvery("#composer", startChat);

forEvery("#drop", startDrop);

forEvery("form[data-seen]", reportSeen);

forEvery("#install", startModels);
