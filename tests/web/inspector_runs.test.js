// A person plays and watches runs in the inspector, beside other clients.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {eventually} from '../support/harness.js';
import {connectSocket} from '../support/network.js';
import {Inspector} from './browser.js';
import {becomes, shareInspector} from './shared_inspector.js';

let server, browser, inspector, page;
const {open, play, restart} = shareInspector({}, (shared) => ({server, browser, inspector, page} = shared));

const camera = {name: 'Camera', components: [{type: 'Camera', background: '#000000'}]};
const hero = {name: 'Hero', components: [{type: 'Player'}, {type: 'Sprite', tint: '#FF0000'}]};
const runs = async () => (await server.call('project_info')).runs;
const stop = () => inspector.button('Stop the run').click();
const heldIn = (run) => async () => (await server.resource(`diorama://runs/${run}/controls`)).held;

test('looking_at_the_past_of_anothers_run_changes_nothing_for_them', async () => {
  const clock = {id: 9, name: 'Clock', components: [{type: 'Timer', seconds: 0.5, repeat: true, message: 'Tick'}]};
  const scene = await open([camera, hero, clock]);
  const start = await inspector.pointOf('Hero');
  await page.getByLabel('Scene or run').focus();
  const game = await server.play(scene);
  await game.step({acts: [{type: 'hold', action: 'Right'}], frames: 70});
  await page.locator('#timeline .row', {hasText: 'Tick'}).first().click();
  await page.getByText('Only you see frame 30. The run is at 70.').waitFor();
  await becomes(() => page.locator('[data-live=Beats] .reading').textContent(), '1');
  const selection = {run: game.run, frame: 30, entities: [{id: 9, name: 'Clock', path: '/Clock'}]};
  await becomes(async () => (await server.call('project_info')).selection, selection);
  await inspector.type('seconds', '9');
  await inspector.notice('the past of someone else');
  await page.getByLabel('Frame', {exact: true}).fill('0');
  await becomes(() => inspector.colorAt(start), '255,0,0');
  assert.equal((await game.step(5)).frame, 75);
  await assert.rejects(server.resource(`diorama://draw/run/${game.run}?frame=76`), /from frame 0 to 75/);

  const copy = await play();
  assert.notEqual(copy.run, game.run);
  assert.deepEqual((await runs()).map(({playing}) => playing), [false, true]);
  assert.deepEqual([await game.read('frame'), await game.read('Clock', 'Timer.beats')], [75, 2]);
  await copy.stop();
  await inspector.notice(`Run ${copy.run} was stopped`);
  await game.stop();
});

test('two_quick_clicks_are_one_run_and_one_action_and_each_play_has_its_own_seed', async () => {
  const go = {name: 'Go', components: [{type: 'Button', action: 'Send', message: 'Score'}, {type: 'Counter'}]};
  const scene = await open([camera, go]);
  await inspector.button('Play').evaluate((button) => [button.click(), button.click()]);
  await inspector.button('Pause').waitFor();
  const [{run}, ...others] = await runs();
  assert.deepEqual(others, []);
  await becomes(() => inspector.target(), {run});
  const [clientX, clientY] = await inspector.pointOf('Go');
  await inspector.canvas.evaluate((canvas, at) => {
    for (const type of ['pointerdown', 'pointerup', 'pointerdown', 'pointerup'])
      canvas.dispatchEvent(new PointerEvent(type, {...at, pointerId: 1}));
  }, {clientX, clientY});
  const read = async (field) => (await server.call('game_read', {run, readings: [{entity: 'Go', field}]})).values[0];
  await eventually(() => read('Counter.value'));
  await inspector.button('Pause').click();
  await inspector.button('Play').waitFor();
  assert.equal(await read('Counter.value'), 1);

  const seedOf = async (replay) => {
    const {run, seed} = await server.call('game_start', {replay});
    await server.call('game_stop', {run});
    return seed;
  };
  await inspector.button('Follow').click();
  const first = await seedOf(run);
  await stop();
  await inspector.show(scene);
  assert.notEqual(await seedOf((await play()).run), first);
  await inspector.button('Follow').click();
  await stop();
});

test('a_card_that_is_dragged_in_a_pause_stays_and_refusals_are_in_a_players_words', async () => {
  const ace = {name: 'Ace', components: [{type: 'Card'}]};
  await open([
    camera,
    {name: 'Deck', position: [-4, 0], components: [{type: 'Deck', clickToDraw: false}], children: [{components: [{type: 'Card'}]}]},
    {name: 'Hand', position: [0, 2], components: [{type: 'Hand', startWith: 0}], children: [ace]},
  ]);
  const game = await play();
  await page.mouse.click(...(await inspector.pointOf('Deck')));
  await inspector.notice('Players cannot draw from "Deck".');
  await inspector.button('Pause').click();
  await inspector.button('Play').waitFor();
  const before = await game.read('hash');
  await inspector.drag(await inspector.pointOf('Ace'), await inspector.pointOf('Ace', [0, -4]));
  await inspector.notice('Paused');
  assert.equal(await game.read('hash'), before);
  await stop();
});

test('keys_are_named_and_the_speed_camera_and_other_runs_are_followed', async () => {
  const scene = await open([camera, hero]);
  const game = await play();
  await page.locator('.keys').getByText('←↑↓→AWSDMove').waitFor();
  await game.call('game_play', {playing: true, speed: 3});
  await becomes(() => page.getByLabel('Speed').inputValue(), '3');

  const beside = await inspector.pointOf('Hero', [0.8, 0]);
  await page.mouse.move(...(await inspector.pointOf('Hero')));
  await page.mouse.wheel(0, 500);
  await page.keyboard.down('Alt');
  await page.mouse.wheel(0, -500);
  await page.keyboard.up('Alt');
  await becomes(() => inspector.colorAt(beside), '255,0,0');
  await page.keyboard.press('0');
  await becomes(() => inspector.colorAt(beside), '0,0,0');

  await page.getByLabel('Speed').focus();
  const other = await server.play(scene);
  await inspector.button('Watch').click();
  await becomes(() => inspector.target(), {run: other.run});
  assert.match(await inspector.asks(stop, true), /did not start/);
  await game.stop();
});

test('space_and_the_number_pad_answer_a_dialogue', async () => {
  const choices = [{text: 'No'}, {text: 'Yes', then: [{action: 'SHOW_DIALOG', text: 'Good [set Yes]'}]}];
  const talk = [{action: 'SHOW_DIALOG', text: 'Hello'}, {action: 'SHOW_DIALOG', text: 'Well?', choices}];
  await open([camera], {onLoad: 'talk', scripts: {talk}});
  const game = await play();
  const pressUntil = (key, check) => eventually(() => page.keyboard.press(key).then(check));
  await page.locator('.keys').getByText('Interact').waitFor();
  await page.keyboard.press('Space');
  await becomes(async () => (await game.read('dialog'))?.text, 'Well?');
  await pressUntil('Numpad2', () => game.read('flags.Yes'));
  await stop();
});

test('a_key_that_was_held_through_a_reload_or_a_restart_is_let_go', async () => {
  await open([camera, hero]);
  const {run} = await play();
  await page.keyboard.down('ArrowRight');
  await becomes(heldIn(run), ['Right']);
  await page.reload();
  await becomes(heldIn(run), []);
  await page.keyboard.up('ArrowRight');

  await page.keyboard.down('ArrowLeft');
  await becomes(heldIn(run), ['Left']);
  await restart(() => page.keyboard.up('ArrowLeft'));
  await play();
  await becomes(heldIn(run), []);
  await stop();
});

test('a_phone_has_buttons_for_the_keys', async () => {
  const scene = await open([camera, hero]);
  const phone = new Inspector(await browser.newPage({viewport: {width: 390, height: 800}, hasTouch: true, isMobile: true}), server);
  await inspector.button('Follow').click();
  await phone.page.goto(`${(await server.call('project_info')).inspector}#scene=${scene}`);
  const run = await phone.play();
  await phone.button('Right').tap();
  await eventually(async () => (await server.call('entity_get', {run, entity: 'Hero'})).entity.position[0] > 0);
  await phone.close();
  await server.call('game_stop', {run});
});

test('a_dead_link_is_explained_in_words', async () => {
  const stranger = await browser.newPage();
  const response = await stranger.goto(`${await server.address()}?token=gone`);
  assert.equal(response.status(), 401);
  assert.match(await stranger.locator('body').innerText(), /^This link does not open anything/);
  await stranger.close();
});

test('a_seat_can_neither_look_back_nor_set_the_selection', async () => {
  const host = await server.play([{components: [{type: 'TurnOrder', teams: 'Blue, Red'}]}], {seats: ['Blue']});
  const handle = host.started.seats.Blue;
  const seat = await connectSocket(server, {secret: handle});
  for (const uri of [`draw/run/${handle}?frame=0`, `runs/${handle}/state?frame=0`])
    await assert.rejects(seat.resource(`diorama://${uri}`), /only the present/);
  const {result} = await seat.request('diorama/select', {run: handle});
  assert.equal(JSON.parse(result.content[0].text).error.code, 'refused');
  seat.socket.close();
});
