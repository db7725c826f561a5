// The steps of each transcript. `call` must succeed and `fails` must fail; `perform` takes any step.
import {keyed} from './project.js';

const health = {entity: 'Boss', field: 'Health.current'};

/** Every name that a program may use, with its type and default. */
async function catalog({perform, call}) {
  const clientInfo = {name: 'test', version: '1'};
  await perform({method: 'initialize', params: {protocolVersion: '2025-06-18', clientInfo, capabilities: {}}});
  for (const method of ['tools/list', 'resources/templates/list', 'resources/list']) await perform({method, params: {}});
  for (const {name, arguments: [first]} of (await perform({method: 'prompts/list', params: {}})).prompts)
    await perform({method: 'prompts/get', params: {name, arguments: {[first.name]: 'Yard'}}});
  await call('help');
  await call('help', {topic: 'tables'});

  const {components} = await call('component_list', {}, {everyPage: 'components'});
  for (const module of new Set(components.map((component) => component.module))) await call('component_list', {module}, {everyPage: 'components'});
  await call('component_list', {query: 'deck'}, {everyPage: 'components'});
  await call('scene_create', {scene: 'Empty'});
  for (const {type} of components) await call('component_describe', {component: type, scene: 'Empty'});
  await call('component_describe', {component: 'Text', scene: 'Yard', brief: true});
  await perform({resource: 'diorama://help/steps', reads: 'steps'});

  await perform({command: ['lua-types'], reads: 'lua'});
  const {run} = await call('game_start', {scene: 'Empty'});
  const keysOf = (table) => ({lua: `(function() local keys = {} for key in pairs(${table}) do keys[#keys + 1] = key end return {["${table}"] = keys} end)()`});
  for (const table of ['_ENV', 'Game', 'string', 'table', 'math', 'utf8', 'coroutine'])
    await call('game_read', {run, readings: [keysOf(table)]}, {source: 'names'});
}

/** What the journal held comes back, and still does after today's program has written to it. */
async function journal({perform, call, fails, runs, seats}) {
  const scene = 'Draft';
  await call('project_info');
  await call('scene_history', {scene});
  await perform({resource: 'diorama://scenes/Draft'});
  for (const [tool, args] of Object.values(keyed)) await call(tool, args);
  await fails(keyed.edit[0], {...keyed.edit[1], name: 'Pit'});
  await call('scene_undo', {scene, redo: true, steps: 2});
  await call('scene_save', {scene});
  await perform({file: 'Draft.scene.json'});
  await call('scene_undo', {scene, steps: 5});
  await perform({resource: 'diorama://scenes/Draft'});
  await call('entity_create', {scene, name: 'Newcomer'});
  await call('scene_tree', {scene: 'Torn'});
  await fails('scene_save', {scene: 'Torn'});

  await call('asset_read', {path: 'Tables/Loot.csv'});
  await call('asset_read', {path: 'Tables/Loot.csv', version: 1});
  await call('asset_write', {path: 'Tables/Loot.csv', restore: true});
  await perform({file: 'Tables/Loot.csv'});
  await call('asset_list', {deleted: true});
  await call('asset_write', {path: 'Tables/Old.csv', restore: true});
  await perform({file: 'Tables/Old.csv'});

  const tally = [{entity: 'Tally', field: 'Script.values'}, {entity: 'Tally', field: 'position'}, health, 'variables.Beats', 'flags.Greeted'];
  await call('game_events', {run: runs.yard});
  await call('game_step', {run: runs.yard, frames: 30, watch: tally});
  await call('entity_find', {run: runs.yard, name: 'Orc', fields: ['Health.max', 'position']});
  await call('game_rewind', {run: runs.fork, frame: 50});
  await call('game_read', {run: runs.fork, readings: tally});
  await call('game_step', {run: runs.arcade, frames: 200, watch: ['scene', {entity: 'Rules', field: 'Script.values'}]});
  await call('entity_find', {run: runs.arcade, component: 'Sprite', fields: ['position']});

  for (const run of [runs.versus, seats.Blue, seats.Red]) await call('scene_tree', {run, entity: 'Red Hand', depth: 1});
  await call('scene_tree', {run: seats.Red, entity: 'Red Deck', depth: 1});
  await call('game_events', {run: seats.Blue, type: 'message'});
  await fails('game_read', {run: seats.Blue, readings: ['hash']});
  await fails('game_rewind', {run: seats.Blue, frame: 0});
  const {moves} = await call('game_moves', {run: seats.Red});
  await call('game_act', {run: seats.Red, acts: [moves[0]]});

  const {run} = await call('game_start', {scene: 'Yard', save: 'Ann'});
  await perform({resource: `diorama://runs/${run}/status`});

  await perform({serve: []});
  await call('project_info');
  await call('scene_undo', {scene});
  await call('game_read', {run: runs.yard, readings: ['frame', ...tally]});
  await call('game_moves', {run: seats.Red});
}

/** Every file opens whole, a canonical one saves to the same bytes, and the recorded tests pass. */
async function files({perform, call, files}) {
  await call('test_run');
  for (const file of files.filter((name) => name.endsWith('.scene.json') && !/^(Draft|Torn|Loose)\./.test(name))) {
    const scene = file.replace('.scene.json', '');
    await call('scene_edit', {scene, ops: [{op: 'script_set', name: 'passing', steps: []}]});
    await call('scene_save', {scene});
    await call('scene_undo', {scene});
    await call('scene_save', {scene});
    await perform({changedLines: file});
  }
  await call('entity_update', {scene: 'Loose', entity: 'Lamp', rotation: 90});
  await call('scene_save', {scene: 'Loose'});
  await perform({file: 'Loose.scene.json'});
  for (const path of ['Tables', 'Prefabs', 'Scripts']) await call('asset_list', {path});
  await call('asset_read', {path: 'Tables/Beasts.csv'});
}

async function editing({perform, call, fails}) {
  const scene = 'Yard';
  await call('scene_tree', {scene, scripts: true});
  await call('scene_tree', {scene, limit: 2}, {everyPage: 'entities'});
  await call('entity_get', {scene, entity: 'Boss'});
  await call('entity_get', {scene, entity: '#1', field: 'Health.max'});
  await call('entity_find', {scene, component: 'Health', where: [{field: 'Health.max', op: '>', value: 3}], fields: ['position.x']});
  await call('entity_find', {scene, name: '*a*', inside: 'Boss'});
  await call('entity_find', {scene: 'Skirmish', team: 'Enemy'});
  await call('entity_create', {scene, name: 'Post', index: 0, position: [1, 2], rotation: 30, scale: [2, 1], facing: 'west', active: false, visible: false, children: [{name: 'Label'}]});
  await call('entity_create', {scene, copyOf: 'Clock', name: 'Watch', dryRun: true});
  for (const preset of (await call('project_info')).presets) await call('entity_create', {scene, preset, dryRun: true});
  await call('entity_update', {scene, entity: 'Boss', name: 'Chief'});
  await call('component_add', {scene, entity: 'Post', component: 'Trigger', values: {message: 'Beet', do: 'Show', targets: 'Nobody'}});
  await call('scene_check', {scene});
  await call('component_set', {scene, entity: 'Post', component: 'Trigger', values: {targets: null}});
  await call('component_remove', {scene, entity: 'Post', component: 'Trigger'});
  await call('asset_write', {path: 'Prefabs/Post.prefab.json', fromEntity: 'Post', scene});
  await perform({file: 'Prefabs/Post.prefab.json'});

  await fails('entity_get', {scene, entity: 'Label'});
  await fails('entity_get', {scene, entity: 'Clok'});
  await fails('entity_get', {scene});
  await fails('entity_get', {scene, entity: 'Clock', feild: 'name'});
  await fails('entity_get', {scene: 'Nowhere', entity: 'Clock'});
  await fails('entity_delete', {scene, entity: 'Post', ifRevision: 0});
  await fails('component_add', {scene, entity: 'Post', component: 'Helth'});
  await fails('component_set', {scene, entity: 'Chief', component: 'Health', values: {max: 'many'}});
  await fails('scene_edit', {scene, ops: [{op: 'entity_delete', entity: 'Post'}, {op: 'entity_delete', entity: 'Post'}]});
  await fails('scene_create', {scene});
  await fails('scene_undo', {scene, redo: true});
  await fails('help', {topic: 'tabels'});
  await call('entity_delete', {scene, entity: 'Post'});
  await call('scene_revert', {scene});
  await call('scene_save', {scene: 'Torn', force: true});
  await call('scene_import', {path: 'Maps/Field.tmj', scene: 'Field'});
  await perform({resource: 'diorama://scenes/Field'});

  const {hash} = await call('asset_write', {path: 'Tables/New.csv', base64: btoa('Name\nImp\n')});
  await call('asset_read', {path: 'Tables/New.csv', base64: true});
  await fails('asset_write', {path: 'Tables/New.csv', text: 'Name\n', ifHash: '0'.repeat(16)});
  await fails('asset_write', {path: 'Scripts/Bad.lua', text: 'return {'});
  await fails('asset_read', {path: '.diorama/journal.db'});
  await call('asset_delete', {path: 'Tables/New.csv', ifHash: hash});
  await fails('asset_read', {path: 'Tables/New.csv'});

  for (const name of ['draw/scene/Yard', 'media/Village/cat.png', 'settings/inputs', 'help/lua', 'scenes/Nowhere']) await perform({resource: `diorama://${name}`});
  await perform({resource: 'diorama://components/Timer', reads: 'nothing'});
  for (const method of ['resources/subscribe', 'resources/unsubscribe']) await perform({method, params: {uri: 'diorama://scenes/Yard'}});
  await perform({method: 'ping', params: {}});
  await perform({method: 'no/such', params: {}});
  await perform({method: 'tools/call', params: {name: 'game_stepp'}});
}

async function playing({perform, call, fails}) {
  const {run} = await call('game_start', {scene: 'Yard', fps: 20, flags: ['Odd'], warpState: 'gate'});
  await call('game_step', {run, seconds: 0.5, watch: [health], acts: [{type: 'send', message: 'Hit', from: 'Clock', data: '3', at: 2}]});
  await call('game_step', {run, until: [{message: 'Never'}, {field: 'flags.Greeted', op: 'changed'}]});
  await call('game_act', {run, acts: [{type: 'hold', action: 'Wave'}, {type: 'release', action: 'Wave', at: 1}, {type: 'point', position: [0, 0]}, {type: 'choose', choice: '1'}]});
  const own = ['current', 'Health.Health', 'isDead', 'worldPosition', 'parent', 'childCount', 'exists'].map((field) => ({entity: 'Boss', field}));
  await call('game_read', {run, readings: [...own, 'hash', 'frame', 'time', 'scene', 'idle', 'warpState', {lua: "Game.Find('Boss').Health.max // 2"}]});
  await call('entity_get', {run, entity: 'Boss'});
  await call('game_events', {run, from: 3, to: 20, type: 'message', name: 'Beat', entity: 'Clock', limit: 2}, {everyPage: 'events'});
  await call('game_explain', {run, ...health});
  await call('game_explain', {run, entity: 'Hat', field: 'visible'});
  await call('game_diff', {run, from: 2, to: 3});
  await call('test_save', {run, name: 'holds', expect: [{...health, op: '<', value: 9, frame: 4}]});
  await perform({file: 'Tests/holds.test.json', reads: 'json'});
  await fails('test_save', {run, name: 'breaks', expect: [{...health, value: 1}]});
  await call('test_save', {run, name: 'breaks', expect: [{...health, value: 1}], allowFailing: true});
  await call('test_run', {name: 'breaks'});
  const again = await call('game_start', {replay: run});
  await call('game_rewind', {run: again.run, frame: 12});
  await call('entity_update', {run: again.run, entity: 'Hat', position: [1, 1]});
  await call('game_diff', {run, other: again.run, from: 12});
  await call('game_play', {run, playing: false, speed: 2});
  await fails('game_step', {run, acts: [{type: 'press', action: 'Fire'}, {type: 'click', entity: 'Nobody'}]});
  await fails('game_read', {run, readings: [{entity: 'Boss', field: 'Health.curent'}]});
  await fails('game_rewind', {run, frame: 5000});
  await call('game_stop', {run});
  await fails('game_step', {run});

  await call('screenshot', {scene: 'Fair', width: 64, height: 48, focus: 'Visitor', overlay: ['names', 'grid']});
  await call('screenshot', {run: (await call('game_start', {scene: 'Fair'})).run, width: 64, frames: [0, 5]});

  const duel = await call('game_start', {scene: 'Duel', seed: 2});
  await call('game_step', {run: duel.run, until: [{field: 'idle', value: true}]});
  await call('game_moves', {run: duel.run, team: 'Player'});
  const bot = await call('game_start', {scene: 'Skirmish', seed: 2, bot: 'random'});
  await call('game_step', {run: bot.run, frames: 200});
  await call('game_start', {scene: 'Versus', seed: 1, seats: ['Blue', 'Red']});
  const until = [{message: 'Victory'}, {message: 'Defeat'}];
  await call('playtest', {scene: 'Duel', games: 6, seed: 3, bot: 'first', until, maxSeconds: 120, threads: 2, measure: [{entity: 'Turns', field: 'round'}]});
  await fails('playtest', {scene: 'Duel', games: 2e9, until});
}

async function commands({perform, call, fails}) {
  const run = (words, more) => perform({command: words.split(' '), ...more});
  await run('--help', {reads: 'flags'});
  for (const words of ['--version', 'frobnicate', 'test --frobnicate', 'new Fresh --template Cards', 'new Bare', 'schema Bare']) await run(words);
  for (const words of ['check Fresh', 'check --scene Loose', 'test --name nothing']) await run(words);
  for (const client of ['claude-code', 'claude-desktop', 'cursor', 'vscode', 'codex', 'nobody']) await run(`config ${client} --project Bare`);
  await run('call project_info --project Bare', {reads: 'json'});
  await run('call entity_get -', {input: '{"scene": "Yard", "entity": "Hat"}', reads: 'json'});
  await run('call entity_get {"scene":"Yard","entity":"Cap"}', {reads: 'json'});
  await run('call screenshot {"scene":"Fair","width":32} --picture fair.png');
  await perform({file: 'fair.png', reads: 'nothing'});
  await run('test . --name yard_boss_is_hit --junit results.xml');
  await perform({file: 'results.xml', reads: 'junit'});
  const playtest = 'playtest Skirmish --project . --until EnemyDefeated,PlayerDefeated --games 4 --seed 2 --bot random --max-seconds 60 --measure Boss:Health.current --fps 30 --threads 1';
  await run(`${playtest} --json`, {reads: 'json'});
  await run('playtest --merge --json', {inputFrom: [1, 2].map((shard) => `${playtest} --shard ${shard}/2`.split(' ')), reads: 'json'});

  const ping = {jsonrpc: '2.0', id: 1, method: 'initialize', params: {protocolVersion: '2025-11-25', clientInfo: {name: 'test', version: '1'}, capabilities: {}}};
  await perform({serve: ['--listen', '127.0.0.1:0', '--read-only']});
  await call('scene_tree', {scene: 'Draft', depth: 1});
  await fails('entity_delete', {scene: 'Draft', entity: 'Guard'});
  for (const step of [{route: '/'}, {route: '/nothing'}, {route: '/mcp', body: ping}, {route: '/mcp', body: ping, anonymous: true}]) await perform(step);
  await perform({serve: ['--listen', '127.0.0.1:0', '--no-auth']});
  await perform({route: '/mcp', body: ping, anonymous: true});
}

export const transcripts = {catalog, journal, files, editing, playing, commands};
