// Games with seats, and save slots.
import assert from 'node:assert/strict';
import {test} from 'node:test';

import {copyExamples, shareServer, startServer} from '../support/harness.js';
import {connectSocket, listening} from '../support/network.js';

const server = shareServer(listening);
const seats = ['Blue', 'Red'];
const named = (name, ...components) => ({name, components});
const endTurn = {type: 'press', action: 'EndTurn'};
const turns = named('Turns', {type: 'TurnOrder', teams: 'Blue, Red', computerTeams: 'Red', between: 0.1});

const side = (team, zone = {}) => ({
  ...named(team, {type: 'TurnTaker', team}),
  children: [
    {...named(`${team} Deck`, {type: 'Deck'}), position: [team === 'Blue' ? -8 : 8, 0], children: [1, 2, 3, 4].map((n) => named(`Secret${team}${n}`, {type: 'Card', value: n}))},
    named(`${team} Hand`, {type: 'Hand', deck: `${team} Deck`, startWith: 2, hidden: true, drawMessage: 'Drew'}),
    {...named(`${team} Zone`, {type: 'PlayZone', playMessage: 'Played', ...zone}), position: [0, 5]},
  ],
});

/** A small table, dealt. Each seat is a Game of its own on the host's connection. */
async function sitDown(entities = [turns, side('Blue', {faceUp: false}), side('Red')], args = {}) {
  const host = await server.play(entities, {seats, ...args});
  await host.step({until: [{field: 'idle', value: true}]});
  const seat = (team) => Object.assign(Object.create(host), {run: host.started.seats[team]});
  return {host, blue: seat('Blue'), red: seat('Red')};
}

const childrenOf = async (game, entity) => (await game.call('entity_get', {entity})).entity.children;

test('seat_sees_its_own_hand_the_backs_of_the_other_and_only_the_count_of_a_deck', async () => {
  const {host, blue} = await sitDown();
  assert.deepEqual(await childrenOf(blue, 'Blue Hand'), await childrenOf(host, 'Blue Hand'));
  const [backs, faces] = [await childrenOf(blue, 'Red Hand'), await childrenOf(host, 'Red Hand')];
  assert.deepEqual(backs.map(({name}) => name), ['Hidden card', 'Hidden card']);
  assert.ok(backs.every(({id}) => !faces.some((face) => face.id === id)));
  assert.deepEqual([await blue.read(backs[0].id, 'Card.value'), await blue.read('Red Hand', 'Total')], [0, 0]);
  assert.deepEqual([await childrenOf(blue, 'Blue Deck'), await blue.read('Blue Deck', 'count'), await blue.read('Blue Deck', 'top')], [[], 2, null]);
  assert.equal((await blue.fails('entity_get', {entity: faces[0].id})).code, 'not_found');
  assert.doesNotMatch(JSON.stringify(await blue.fails('entity_get', {entity: 'SecretRed'})), /SecretRed\d/);
  assert.doesNotMatch(JSON.stringify(await blue.events()), /SecretRed/);
  assert.equal((await blue.events({name: 'Drew'})).length, 4);
});

test('card_gets_a_new_alias_each_time_that_it_is_hidden', async () => {
  const {blue, red} = await sitDown();
  const [held] = await childrenOf(red, 'Blue Hand');
  assert.deepEqual((await childrenOf(red, 'Blue Hand'))[0], held);
  const [card] = await childrenOf(blue, 'Blue Hand');
  await blue.step({acts: [{type: 'drag', entity: card.id, to: 'Blue Zone'}]});
  const [laid] = await childrenOf(red, 'Blue Zone');
  assert.ok(![held.id, card.id].includes(laid.id));
  assert.deepEqual(await childrenOf(blue, 'Blue Zone'), [card]);
  assert.doesNotMatch(JSON.stringify([laid, await red.events(), await red.read('Blue Hand', 'Said')]), /SecretBlue/);
});

test('refusal_does_not_name_a_hidden_card', async () => {
  const {blue} = await sitDown();
  const [back] = await childrenOf(blue, 'Red Hand');
  const reply = await blue.act({type: 'click', entity: back.id}, {type: 'drag', entity: back.id, to: 'Blue Zone'}, {type: 'click', position: [8, 0]});
  assert.deepEqual(reply.acts.map(({taken}) => taken), [false, false, false]);
  assert.doesNotMatch(JSON.stringify(reply), /SecretRed/);
});

test('seat_acts_only_as_its_team_and_with_a_players_acts', async () => {
  const {host, blue, red} = await sitDown();
  assert.deepEqual((await red.call('game_moves')).moves, []);
  assert.equal((await red.act(endTurn)).acts[0].taken, false);
  const frame = await host.read('frame');
  const refused = [
    ['game_act', {acts: [{...endTurn, team: 'Red'}]}],
    ['game_act', {acts: [{type: 'do', entity: 'Turns', action: 'EndTurn'}]}],
    ['game_step', {acts: [{type: 'send', message: 'Victory'}]}],
    ['game_read', {readings: [{field: 'hash'}]}],
    ['game_rewind', {frame: 0}],
    ['game_explain', {entity: 'Turns', field: 'round'}],
    ['game_diff', {}],
    ['game_play', {playing: true}],
    ['game_stop', {}],
    ['entity_delete', {entity: 'Red'}],
    ['screenshot', {frames: [0]}],
    ['test_save', {name: 'Leak', expect: [{field: 'frame', value: 0}]}],
  ];
  for (const [tool, args] of refused) assert.equal((await blue.fails(tool, args)).code, 'refused', tool);
  assert.equal(await host.read('frame'), frame);
  assert.deepEqual(await blue.events({type: 'refused'}), []);
  assert.equal((await red.events({type: 'refused'})).length, 1);
});

test('step_through_a_seat_waits_until_its_team_can_act_again', async () => {
  const {host, blue, red} = await sitDown();
  const start = await host.read('frame');
  const redWaits = red.step();
  const blueWaits = blue.step({acts: [endTurn], watch: [{entity: 'Turns', field: 'round'}]});
  assert.deepEqual([(await redWaits).frame - start, (await redWaits).canAct], [7, true]);
  await red.act(endTurn);
  const {frame, values, events} = await blueWaits;
  assert.deepEqual([frame - start, values, events.map(({name}) => name)], [14, [2], ['RedTurn', 'BlueTurn']]);
});

test('seat_that_waits_in_vain_gets_budget_and_plays_no_frame', async (context) => {
  const own = await startServer({env: {DIORAMA_STEP_SECONDS: '0.05'}}, context);
  const {started} = await own.play([turns], {seats});
  const reply = await own.call('game_step', {run: started.seats.Red, frames: 600});
  assert.deepEqual([reply.stopped, reply.frame, reply.canAct], ['budget', 0, false]);
  const acts = [{type: 'press', action: 'Left', frames: 600}, {...endTurn, at: 600}];
  assert.equal((await own.call('game_step', {run: started.seats.Red, acts})).frame, 1);
});

test('seats_acts_join_a_game_that_plays_by_the_clock', async () => {
  const {host, blue, red} = await sitDown();
  await host.call('game_play', {playing: true, speed: 4});
  assert.equal((await blue.act(endTurn)).acts[0].taken, true);
  assert.deepEqual((await red.step({watch: [{entity: 'Turns', field: 'Turn'}]})).values, ['Red']);
  await host.stop();
  assert.equal((await red.fails('game_moves')).code, 'not_found');
});

test('teams_panel_is_seen_heard_and_clicked_by_that_team_alone_and_pauses_nothing', async () => {
  const note = {...named('Note', {type: 'Panel', team: 'Blue', open: true}), children: [named('Orders', {type: 'Button', action: 'Send', message: 'Whisper'})]};
  const {host, blue, red} = await sitDown([turns, note, named('Clock', {type: 'Timer', seconds: 0})]);
  const click = {type: 'click', position: [0, 0]};
  assert.deepEqual([(await red.act(click)).acts[0].taken, (await blue.act(click)).acts[0].taken], [false, true]);
  assert.doesNotMatch(JSON.stringify([await red.call('scene_tree'), await red.events()]), /Note|Orders|Whisper/);
  assert.equal((await blue.events({name: 'Whisper'})).length, 1);
  assert.equal(await host.read('Clock', 'Beats'), 3);
});

test('seed_is_random_unless_given_and_a_read_never_defaults_to_a_run_with_seats', async (context) => {
  const own = await startServer({}, context);
  const first = await own.play([turns], {seats});
  assert.equal((await own.call('scene_tree')).scene, first.scene);
  assert.notEqual((await own.play(first.scene, {seats})).started.seed, first.started.seed);
  assert.equal((await own.play(first.scene, {seats, seed: 7})).started.seed, 7);
  assert.deepEqual((await own.fails('game_start', {scene: first.scene, seats: ['Blue', 'Rde']})).choices[0], 'Red');
  assert.equal((await own.fails('game_start', {scene: first.scene, seats: ['Blue', 'blue']})).code, 'invalid_argument');
});

test('multiplayer_gives_each_seat_a_character_on_its_team', async () => {
  const rules = {type: 'Multiplayer', teams: 'Blue, Red', player: 'Hero', startAt: 'West, East'};
  const scene = [turns, named('Hero', rules, {type: 'Player'}, {type: 'TurnTaker'}), {name: 'West', position: [-3, 0]}, {name: 'East', position: [3, 0]}];
  const {host, blue, red} = await sitDown(scene);
  const right = {acts: [{type: 'press', action: 'Right', frames: 15}]};
  await red.call('game_act', right);
  await blue.step({...right, frames: 15});
  const x = async (team) => host.read((await host.call('entity_find', {name: 'Hero', team})).entities[0].id, 'position.x');
  assert.deepEqual([Math.round((await x('Blue')) * 1000), await x('Red')], [-2000, 3]);
  assert.match((await server.fails('game_start', {scene: host.scene, seats: ['Green']})).message, /Green.*Blue, Red/);
  const small = server.makeScene([turns, named('Rules', {type: 'Multiplayer', maxPlayers: 1})]);
  assert.equal((await server.fails('game_start', {scene: small, seats})).code, 'limit');
});

test('seats_token_opens_its_own_game_and_nothing_else', async () => {
  const {host, blue, red} = await sitDown();
  const client = await connectSocket(server, {secret: blue.run});
  assert.equal((await client.call('scene_tree')).run, blue.run);
  const others = [['project_info', {}], ['scene_tree', {scene: host.scene}], ['scene_tree', {run: host.run}], ['game_moves', {run: red.run}], ['asset_list', {}], ['game_start', {scene: host.scene}]];
  for (const [tool, args] of others) assert.equal((await client.fails(tool, args)).code, 'refused', tool);
  for (const uri of [`runs/${host.run}/state`, `draw/run/${host.run}`, `draw/run/${red.run}`, `draw/scene/${host.scene}`, `scenes/${host.scene}`])
    await assert.rejects(client.resource(`diorama://${uri}`), uri);
  client.socket.close();
});

test('seats_come_back_after_a_crash', async (context) => {
  const first = await startServer({}, context);
  const {started} = await first.play([turns], {seats});
  await first.call('game_act', {run: started.seats.Blue, acts: [endTurn]});
  await first.kill();
  const second = await startServer({folder: first.folder, ...listening}, context);
  const red = await connectSocket(second, {secret: started.seats.Red});
  assert.equal((await red.call('game_step', {run: started.seats.Red})).frame, 7);
  red.socket.close();
});

/** The Versus template, with a name of its own for every card, so that a leak can be searched for. */
async function startMarkedDuel(context) {
  const own = await startServer({folder: copyExamples(), ...listening}, context);
  const game = await own.play('Versus', {seats, seed: 5, fps: 10});
  const {entities} = await game.call('entity_find', {component: 'Card', limit: 200});
  const ops = entities.flatMap(({id}) => [
    {op: 'entity_update', entity: id, name: `<${id}>`},
    {op: 'component_set', entity: id, component: 'Card', values: {title: `<${id}>`}},
  ]);
  const piles = seats.map((team) => ({op: 'component_set', entity: `${team} Deck`, component: 'Deck', values: {refillFrom: ''}}));
  await game.call('scene_edit', {ops: [...ops, ...piles]});
  return game;
}

test('two_websocket_clients_play_a_whole_duel_and_are_sent_no_hidden_card', async (context) => {
  const host = await startMarkedDuel(context);
  const players = {};
  for (const team of seats) {
    const run = host.started.seats[team];
    const client = await connectSocket(host.client, {secret: run});
    const player = (players[team] = {client, run, heard: ''});
    const receive = client.receive.bind(client);
    client.receive = (text) => receive(((player.heard += text), text));
    await client.request('resources/subscribe', {uri: `diorama://draw/run/${run}`});
  }
  const hiddenFrom = async (team) => {
    const places = ['Blue Deck', 'Red Deck', `${seats.find((other) => other !== team)} Hand`];
    const found = await Promise.all(places.map((inside) => host.call('entity_find', {component: 'Card', inside, limit: 200})));
    return found.flatMap(({entities}) => entities);
  };
  let [searched, isOver] = [0, false];
  for (let move = 0; !isOver; move++) {
    assert.ok(move < 400, 'the duel should end');
    await host.step({until: [{field: 'idle', value: true}]});
    for (const [team, player] of Object.entries(players)) {
      const {client, run} = player;
      const hidden = await hiddenFrom(team);
      await client.call('scene_tree', {depth: 5});
      await client.call('entity_find', {component: 'Card', fields: ['title', 'kind']});
      await client.call('game_events', {run, from: Math.max(0, (await host.read('frame')) - 60)});
      await client.resource(`diorama://draw/run/${run}?overlay=names`);
      await client.fails('entity_get', {entity: '<>'});
      if (move % 16 === 0) await client.result('screenshot', {width: 64});
      for (const {id, name} of hidden) assert.ok(!player.heard.includes(name) && !player.heard.includes(`"id":${id},"name"`), `${team} was told of ${name}`);
      searched += hidden.length;
      player.heard = '';
    }
    const {client, run} = players[await host.read('Turns', 'Turn')];
    isOver = (await host.events({type: 'message'})).some(({name}) => name.endsWith('Wins'));
    const {moves} = await client.call('game_moves', {run});
    const act = moves.find(({type}) => type === 'drag') ?? moves[0];
    assert.equal((await client.call('game_act', {run, acts: [act]})).acts[0].taken, true);
  }
  assert.ok(searched > 1000);
  for (const {client} of Object.values(players)) client.socket.close();
});

const quest = {
  onLoad: 'count',
  scripts: {count: [{action: 'MUTATE_VARIABLE', variable: 'visits', operation: 'ADD', value: 1}]},
  entities: [named('Guide', {type: 'Trigger', message: 'Met', do: 'SetFlag', with: 'MetGuide'})],
};
const met = {type: 'send', message: 'Met'};
const progress = async (game) => [await game.read('flags.MetGuide'), await game.read('variables.visits')];

test('save_slot_carries_flags_and_variables_across_runs_and_restarts', async (context) => {
  const first = await startServer({}, context);
  const game = await first.play(quest, {save: 'Ann'});
  await game.act(met);
  await first.kill();
  const second = await startServer({folder: first.folder}, context);
  assert.deepEqual(await progress(await second.play(game.scene, {save: 'Ann'})), [true, 2]);
  assert.deepEqual(await progress(await second.play(game.scene, {save: 'Ann', variables: {Visits: 10}})), [true, 11]);
  assert.deepEqual(await progress(await second.play(game.scene, {save: 'Bob'})), [false, 1]);
});

test('rewind_takes_the_slot_back_and_forks_tests_and_playtests_leave_it_alone', async () => {
  const game = await server.play(quest, {save: 'Cat'});
  await game.act(met);
  await game.call('test_save', {name: 'Met', expect: [{field: 'flags.MetGuide', value: true}]});
  await game.call('game_rewind', {frame: 0});
  const {run} = await game.call('game_rewind', {frame: 1, fork: true});
  await server.call('game_step', {run});
  assert.equal((await server.call('test_run', {name: 'Met'})).passed, 1);
  await server.call('playtest', {scene: game.scene, games: 2, until: [{field: 'frame', value: 2}]});
  assert.deepEqual(await progress(await server.play(game.scene, {save: 'Cat'})), [false, 2]);
});

test('seat_is_refused_another_teams_moves_and_a_place_in_a_diff', async () => {
  const {host, blue} = await sitDown();
  assert.equal((await blue.fails('game_moves', {team: 'Red'})).code, 'refused');
  assert.deepEqual(await blue.call('game_moves', {team: 'blue'}), await blue.call('game_moves'));
  assert.equal((await host.fails('game_diff', {other: blue.run})).code, 'refused');
});

test('seats_may_be_one_text_with_commas', async () => {
  const {started} = await server.play([turns], {seats: 'Blue , Red,'});
  assert.deepEqual(Object.keys(started.seats), seats);
});
