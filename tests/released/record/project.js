// Makes the project that is stored: a release's examples, some files of our own, and a journal in use.
import path from 'node:path';
import {makeProject, startServer} from '../../support/harness.js';
import {blanks, readFiles} from '../release.js';

const TALLY = `local Tally = { values = { ticks = 0, rolls = {} }, actions = {}, on = {}, inputs = { "Fire" } }

function Tally.start(self)
  self.boss = Game.Find("Boss")
  self.wolf = Game.Row("Beasts", "Wolf").Health
end

function Tally.update(self, dt)
  self.ticks = self.ticks + 1
  local _, pressed = Game.Input("Fire")
  if pressed then Game.Do(self.boss, "Damage", 1) end
  self.entity.position.x = math.sin(Game.Time()) + dt
end

function Tally.on.Beat(self, count)
  table.insert(self.rolls, Game.Random(1, 100))
  Game.SetVariable("Beats", Game.Variable("Beats") + 1)
  if count % 2 == 0 then Game.Spawn("Orc", { count, 4 }) end
  local orcs = Game.FindAll("Orc")
  if #orcs > 2 then Game.Destroy(orcs[1]) end
  Game.SetFlag("Odd", not Game.Flag("Odd"))
  print(string.format("beat %d in frame %d", count, Game.Frame()))
end

function Tally.actions.Ring(self, times)
  Game.Sound("Village/bell.wav")
  Game.Send("Rang", times)
end

return Tally
`;

const MAP = {
  type: 'map', orientation: 'orthogonal', width: 2, height: 2, tilewidth: 1, tileheight: 1,
  tilesets: [{firstgid: 1, name: 'Ground', image: '../Assets/Village/tiles.png', imagewidth: 1, imageheight: 1, tilewidth: 1, tileheight: 1, columns: 1, tilecount: 1}],
  layers: [
    {type: 'tilelayer', name: 'Ground', width: 2, height: 2, data: [1, 0, 1, 1]},
    {type: 'objectgroup', name: 'Places', objects: [{id: 1, name: 'Gate', x: 1, y: 0, width: 1, height: 1}]},
  ],
};

const orc = (max) => ({
  format: 1,
  entity: {
    name: 'Orc',
    components: [{type: 'Health', max}, {type: 'Team', name: 'Red'}, {type: 'Trigger', message: 'Rang', do: 'Heal'}],
    children: [{name: 'Label', components: [{type: 'Text', value: 'Orc'}]}, {name: 'Club'}],
  },
});

const ownFiles = {
  'project.json': {format: 1, startScene: 'Yard', inputs: {Wave: ['KeyV']}},
  'Prefabs/Orc.prefab.json': orc(4),
  'Scripts/Tally.lua': TALLY,
  'Scripts/Shared.json': {format: 1, scripts: {greet: [{action: 'SET_SAVE_FLAG', save_flag: 'Greeted', bool_value: true}, {action: 'SEND', message: 'Rang'}]}},
  'Tables/Beasts.csv': 'Name;Health;Points\r\nWolf;5;2,5\r\nBär;9;1\r\n',
  'Maps/Field.tmj': MAP,
  'Loose.scene.json': '// As a person types it.\n{"entities": [{"name": "Lamp", "position": "1, 2", "mood": "calm", "components": {"health": {"MAX": "2"}, "Glow": {}},},]}\n',
};

const create = (name, components, more) => ({op: 'entity_create', name, components, ...more});

const YARD = [
  create('Boss', [{type: 'Health', max: 9}], {prefab: 'Orc', position: [3, 0]}),
  {op: 'component_set', entity: 'Boss/Label', component: 'Text', values: {value: 'Chief "Grün"'}},
  {op: 'entity_delete', entity: 'Boss/Club'},
  {op: 'component_remove', entity: 'Boss', component: 'Team'},
  create('Hat', [], {parent: 'Boss'}),
  create('Clock', [{type: 'Timer', seconds: 0.25, repeat: true, message: 'Beat'}]),
  create('Tally', [{type: 'Script', file: 'Tally', values: {ticks: 100}}]),
  create('Rule', [{type: 'Trigger', message: 'Hit', do: 'Damage', targets: 'Boss'}]),
  {op: 'script_set', name: 'open', steps: [{action: 'NON_BLOCKING_DELAY', duration: '1.5s'}, {action: 'RUN_SCRIPT', script: 'greet'}]},
  {op: 'scene_set', onLoad: 'open'},
];

/** The components that no template has. It shows no text, whose size in a picture depends on the fonts. */
const FAIR = [
  create('Ground', [{type: 'MapFrame', size: [12, 8]}, {type: 'Properties', kind: 'Green', values: {fee: 2}}]),
  create('Tent', [{type: 'Room', size: [2, 2], enterMessage: 'Entered'}], {position: [2.5, 1.5]}),
  create('Visitor', [{type: 'Player'}, {type: 'Sprite'}], {position: [2.5, 1.5]}),
  create('Juggler', [{type: 'Selectable'}, {type: 'Sprite'}], {position: [8.5, 5.5]}),
  create('Stall', [{type: 'Spawner', prefab: 'Arcade/Star', interval: 0.4, count: 4, radius: 2}], {position: [6, 4]}),
  create('Booth', [{type: 'MessageScope'}, {type: 'Timer', seconds: 0.5, message: 'Entered'}]),
  create('Inner', [{type: 'Counter', message: 'Entered', format: '', goal: 3, goalMessage: 'Full'}], {parent: 'Booth'}),
  create('Outer', [{type: 'Counter', message: 'Entered', format: ''}]),
];

/** Calls that were made with a request key, which a transcript makes again. */
export const keyed = {
  edit: ['entity_create', {scene: 'Draft', name: 'Well', position: [0.1, -2.5], requestKey: 'dig'}],
  write: ['asset_write', {path: 'Tables/Loot.csv', text: 'Name,Worth\nCoin,3\n', requestKey: 'loot'}],
  start: ['game_start', {scene: 'Yard', seed: 5, variables: {Beats: 10}, requestKey: 'begin'}],
  step: ['game_step', {run: 'r1', frames: 40, acts: [{type: 'press', action: 'Fire', at: 3}], requestKey: 'onward'}],
};

/** Yard and Fair are saved. Draft has unsaved edits, of which two are undone. Torn has some too, and its file changed since. */
async function editScenes(server) {
  for (const scene of ['Yard', 'Fair', 'Draft', 'Torn']) await server.call('scene_create', {scene});
  await server.call('scene_edit', {scene: 'Yard', ops: YARD});
  await server.call('scene_edit', {scene: 'Fair', ops: FAIR});
  await server.call('entity_create', {scene: 'Draft', name: 'Guard', prefab: 'Orc'});
  await server.call('scene_save');

  const scene = 'Draft';
  await server.call(...keyed.edit);
  await server.call('component_set', {scene, entity: 'Guard', component: 'Health', values: {max: 7}});
  await server.call('scene_edit', {scene, ops: [
    create('Floor', [{type: 'Tilemap'}]),
    {op: 'tiles_set', entity: 'Floor', at: [1, 0], rows: ['##', '#.']},
    {op: 'script_set', name: 'hide', steps: [{action: 'DO', entity: 'Well', do: 'Hide'}]},
    {op: 'component_set', entity: 'Guard', component: 'Trigger', values: {message: 'Dawn'}},
    {op: 'rename', what: 'message', from: 'Dawn', to: 'Dusk'},
  ]});
  await server.call('entity_update', {scene, entity: 'Well', name: 'Spring', parent: 'Guard'});
  await server.call('entity_delete', {scene, entity: 'Guard/Club'});
  await server.call('component_add', {scene, entity: 'Spring', component: 'Counter'});
  await server.call('scene_undo', {scene, steps: 2});

  await server.call('entity_create', {scene: 'Torn', name: 'Mine'});
  server.writeFiles({'Torn.scene.json': {format: 1, entities: [{name: 'Theirs'}]}});
}

async function writeAssets(server) {
  for (const worth of [1, 2]) await server.call('asset_write', {path: 'Tables/Loot.csv', text: `Name,Worth\nCoin,${worth}\n`});
  await server.call(...keyed.write);
  await server.call('asset_write', {path: 'Tables/Old.csv', text: 'Name\nRelic\n'});
  await server.call('asset_delete', {path: 'Tables/Old.csv'});
}

/** Leaves runs in the middle of their games, and returns their handles. */
async function playRuns(server) {
  const {run: yard} = await server.call(...keyed.start);
  await server.call(...keyed.step);
  await server.call('component_set', {run: yard, entity: 'Clock', component: 'Timer', values: {seconds: 0.2}});
  await server.call('game_step', {run: yard, frames: 30, acts: [{type: 'do', entity: 'Tally', action: 'Ring', with: '2', at: 5}]});
  await server.call('test_save', {run: yard, name: 'yard_boss_is_hit', expect: [{entity: 'Boss', field: 'Health.current', value: 8, frame: 10}, {message: 'Rang'}]});
  const {run: fork} = await server.call('game_rewind', {run: yard, frame: 50, fork: true});
  await server.call('game_rewind', {run: fork, frame: 20});

  const arcade = await server.play('Arcade', {seed: 3});
  await arcade.step({frames: 300, acts: [{type: 'do', entity: 'Cabinet', action: 'Play'}, {type: 'hold', action: 'Left', at: 290}]});

  const saved = await server.play('Yard', {save: 'Ann', flags: ['Brave'], variables: {Title: 'Dame', Gold: 2.5}});
  await saved.step(100);
  await saved.stop();

  const {run: versus, seats} = await server.call('game_start', {scene: 'Versus', seed: 4, seats: ['Blue', 'Red']});
  await server.call('game_step', {run: seats.Blue});
  await server.call('game_step', {run: versus, until: [{field: 'idle', value: true}]});
  await server.call('game_act', {run: seats.Blue, acts: [{type: 'press', action: 'EndTurn'}]});
  await server.call('game_step', {run: seats.Red});

  // The runs keep the prefab that they began with.
  await server.call('asset_write', {path: 'Prefabs/Orc.prefab.json', text: JSON.stringify(orc(6))});
  return {runs: {yard, fork, arcade: arcade.run, versus}, seats};
}

/** Returns the project's `folder`, and the handles of its `runs` and `seats`. */
export async function makeStoredProject(examples) {
  const files = Object.entries(readFiles(examples)).map(([name, bytes]) => [name, blanks[path.extname(name)] ?? bytes]);
  const folder = makeProject({...Object.fromEntries(files), ...ownFiles});
  const first = await startServer({folder, name: 'maker'});
  await editScenes(first);
  await writeAssets(first);
  const handles = await playRuns(first);
  await first.stop();

  // A server that is killed leaves its last edit in the write-ahead log alone.
  const second = await startServer({folder, name: 'mender'});
  await second.call('entity_create', {scene: 'Torn', name: 'Last'});
  await second.kill();
  return {folder, ...handles};
}
