// The inspector: one more MCP client of the server that sent this page.
import {RunControls} from './controls.js';
import {addPanel} from './layout.js';
import {addPanels} from './panels/panels.js';
import {watchPointer} from './pointer.js';
import {showProblems} from './problems.js';
import {Properties} from './properties.js';
import {watchSelection} from './selection.js';
import {Session} from './session.js';
import {Stage} from './stage.js';
import {Timeline} from './timeline.js';
import {Toolbar} from './toolbar.js';
import {Tree} from './tree.js';

addPanel('tree', 'Entities', 'left');
addPanel('properties', 'Properties', 'right');

const session = new Session();
const stage = new Stage(session);
const controls = new RunControls(stage);
watchPointer(stage, controls);
const timeline = new Timeline(session, stage.media, controls);
new Toolbar(session, stage, timeline);
new Tree(session);
new Properties(session);
showProblems(session);
addPanels(session, stage, timeline);
watchSelection(session);
session.start();
