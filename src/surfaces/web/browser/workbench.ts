// The server draws every page. This streams what takes time, and keeps her place while she acts.

import { startComposer } from "../chat/browser/composer.ts";
import { startConversations } from "../chat/browser/conversations.ts";
import { startIntake } from "../holdings/browser/intake.ts";
import { startMap } from "../map/browser/map.ts";
import { startPanel } from "../reading/browser/panel.ts";
import { startReader } from "../reading/browser/reader.ts";
import { reportSeen } from "../review/browser/findings.ts";
import { startTask } from "../upkeep/browser/tasks.ts";
import { startWriting } from "../writing/browser/writing.ts";
import { forEvery } from "./dom.ts";
import { startForms } from "./forms.ts";
import { startTimes } from "./times.ts";

startForms();
startTimes();

startWriting();

startPanel();
forEvery(".reader", startReader);

forEvery("#composer", startComposer);
startConversations();

startIntake();

startMap();

forEvery("form[data-seen]", reportSeen);

forEvery("form[data-task]", startTask);
