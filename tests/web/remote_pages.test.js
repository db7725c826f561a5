// The bare page on a run of the server's: by a seat's link, and inside a chat.
import assert from 'node:assert/strict';
import {after, before, test} from 'node:test';
import {build} from 'esbuild';
import {eventually, root, shareServer} from '../support/harness.js';
import {listening} from '../support/network.js';
import {launchBrowser} from './browser.js';
import {GamePage} from './game_page.js';

const files = {'Assets/hero.sprite.json': {palette: {r: '#D04040'}, frames: [['r']]}};
const server = shareServer({...listening, env: {...listening.env, DIORAMA_STEP_SECONDS: '0.2'}, files});
let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

const camera = {name: 'Eye', components: [{type: 'Camera', size: 4.5}]};

/** What a host does where a page names no policy of its own. */
const DEFAULT_POLICY = "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; media-src 'self' data:; connect-src 'none'";

test('a_seats_link_opens_the_bare_page_which_names_the_team_and_waits_for_its_turn', async (context) => {
  const side = (team, y) => ({
    components: [{type: 'TurnTaker', team, actions: 1}],
    children: [{name: `${team} Hand`, position: [0, y], components: [{type: 'Hand', hidden: true, startWith: 0}], children: [{name: `${team} Ace`, components: [{type: 'Card'}]}]}],
  });
  const turns = {name: 'Turns', components: [{type: 'TurnOrder', teams: 'Red, Blue', between: 0.2}]};
  const table = {name: 'Table', components: [{type: 'PlayZone'}]};
  const host = await server.play([camera, turns, table, side('Blue', 3), side('Red', -3)], {seats: ['Blue', 'Red']});
  const {seats, links} = host.started;
  assert.equal(links.Blue, `${await server.address()}?token=${seats.Blue}`);

  const guest = await GamePage.open(browser, context);
  guest.page.removeAllListeners('request');
  await guest.page.goto(links.Blue);
  await guest.page.getByText('You are Blue · waiting').waitFor();
  assert.equal(await guest.page.locator('#tree').count(), 0);
  assert.match(await guest.page.locator('.keys').innerText(), /TabTEnd Turn/);
  await guest.page.waitForTimeout(500); // longer than a seat's step waits
  await server.call('game_step', {run: seats.Red});
  await server.call('game_act', {run: seats.Red, acts: [{type: 'press', action: 'EndTurn'}]});
  await guest.page.getByText('You are Blue', {exact: true}).waitFor();

  const {mouse} = guest.page;
  const empty = await guest.middleColor();
  await mouse.move(...(await guest.pointAt([0, 3], 4.5)));
  await mouse.down();
  await mouse.move(...(await guest.pointAt([0, 0], 4.5)), {steps: 3});
  await eventually(async () => (await guest.middleColor()) !== empty);
  await mouse.up();
  await eventually(async () => (await host.read('Blue Ace', 'parent')).name === 'Table');
  await host.stop();
  await guest.page.getByText('The host has stopped this game.').waitFor();
});

test('a_person_plays_a_run_inside_a_chat_under_its_default_policy', async (context) => {
  const {tools} = (await server.request('tools/list')).result;
  const {resourceUri} = tools.find(({name}) => name === 'game_play')._meta.ui;
  const [{mimeType, text}] = (await server.request('resources/read', {uri: resourceUri})).result.contents;
  assert.equal(mimeType, 'text/html;profile=mcp-app');
  const hero = {name: 'Hero', components: [{type: 'Player'}, {type: 'Sprite', image: 'hero.sprite.json'}]};
  const run = await server.play([camera, hero]);
  const args = {run: run.run, playing: true};
  const result = await server.result('game_play', args);

  const chat = await GamePage.open(browser, context);
  chat.page.on('console', (message) => message.type() === 'error' && chat.faults.push(message.text()));
  await chat.page.exposeFunction('forward', async (method, params) => {
    const response = await server.request(method, params);
    if (response.error) throw new Error(response.error.message);
    return response.result;
  });
  const contents = "export {AppBridge, PostMessageTransport} from '@modelcontextprotocol/ext-apps/app-bridge'";
  const {outputFiles} = await build({stdin: {contents, resolveDir: root}, bundle: true, globalName: 'apps', write: false});
  await chat.page.addScriptTag({content: outputFiles[0].text});
  const html = text.replace('<title>', `<meta http-equiv="Content-Security-Policy" content="${DEFAULT_POLICY}"><title>`);
  const height = await chat.page.evaluate(
    async ([html, args, result]) => {
      const frame = document.body.appendChild(Object.assign(document.createElement('iframe'), {width: 560, sandbox: 'allow-scripts'}));
      const bridge = (window.bridge = new window.apps.AppBridge(null, {name: 'chat', version: '1'}, {serverTools: {}, serverResources: {}}));
      bridge.oncalltool = (params) => window.forward('tools/call', params);
      bridge.onreadresource = (params) => window.forward('resources/read', params);
      bridge.oninitialized = () => bridge.sendToolInput({arguments: args}).then(() => bridge.sendToolResult(result));
      const sized = new Promise((resolve) => (bridge.onsizechange = resolve));
      await bridge.connect(new window.apps.PostMessageTransport(frame.contentWindow, frame.contentWindow));
      frame.srcdoc = html;
      return (frame.height = (await sized).height);
    },
    [html, args, result],
  );
  assert.equal(height, 347);
  chat.frame = chat.page.frames()[1];
  await eventually(async () => (await chat.middleColor()) === '208,64,64');
  await chat.frame.getByLabel('View').click();
  await chat.page.keyboard.press('ArrowRight');
  await eventually(async () => (await run.read('Hero', 'position'))[0] > 0);
  await chat.button('Pause').click();
  await chat.button('Resume').waitFor();
  assert.equal((await server.resource(`diorama://runs/${run.run}/status`)).playing, false);
  await chat.page.evaluate(() => window.bridge.teardownResource({}));
});

test('a_seat_that_the_camera_flips_for_drags_a_card_where_it_sees_it', async (context) => {
  const eye = {components: [{type: 'Camera', size: 4.5, flipFor: 'Red'}]};
  const hand = {position: [0, -3], components: [{type: 'Hand', startWith: 0}], children: [{name: 'Ace', components: [{type: 'Card'}]}]};
  const table = {name: 'Table', position: [3, -1], components: [{type: 'PlayZone', size: [2, 1]}]};
  const red = {components: [{type: 'TurnTaker', team: 'Red'}], children: [hand, table]};
  const host = await server.play([eye, {components: [{type: 'TurnOrder', teams: 'Red, Blue'}]}, red], {seats: ['Red']});
  const guest = await GamePage.open(browser, context);
  guest.page.removeAllListeners('request');
  await guest.page.goto(host.started.links.Red);
  await guest.page.getByText('You are Red', {exact: true}).waitFor();
  const {mouse} = guest.page;
  await mouse.move(...(await guest.pointAt([0, 3], 4.5)));
  await mouse.down();
  await mouse.move(...(await guest.pointAt([3, 1], 4.5)), {steps: 3});
  await mouse.up();
  await eventually(async () => (await host.read('Ace', 'parent')).name === 'Table');
});
