// The browser's painter and Cairo draw the same pixels. To cover a new thing, add a line to `scenes`.
import assert from 'node:assert/strict';
import {after, before, test} from 'node:test';
import {makeSheet, packed} from '../project/aseprite_files.js';
import {blockFont} from '../support/fonts.js';
import {startServer} from '../support/harness.js';
import {listening} from '../support/network.js';
import {palette} from '../support/pictures.js';
import {Inspector, launchBrowser} from './browser.js';
import {comparePainters} from './painters.js';

const files = {
  'Assets/blocks.ttf': blockFont('AB'),
  'Assets/packed.png': packed,
  'Assets/packed.json': makeSheet([]),
  'Assets/gem.svg': `<svg viewBox="0 0 8 4"><linearGradient id="a"><stop stop-color="#F80"/><stop offset="1" stop-color="#08F"/></linearGradient>
    <circle cx="2" cy="2" r="1.8" fill="url(#a)"/><path d="M4 0 8 1 6 4Z" fill="#0F08" stroke="#FFF" stroke-width=".1"/></svg>`,
  'Assets/sixteen.sprite.json': {palette, frames: Array.from({length: 16}, (_, n) => [[1, 2], [8, 4]].map((row) => row.map((bit) => (n & bit ? 'g' : 'r')).join('')))},
  'Assets/hero.sprite.json': {palette: {...palette, h: '#FFFF0080'}, frames: [['r.gh', 'bwwb'], ['.gg.', 'hrbw']], clips: {run: {frames: [0, 1], fps: 60}}},
};

const one = (component, keys) => ({name: 'It', components: [component].flat(), ...keys});
const hero = (values) => ({type: 'Sprite', image: 'hero.sprite.json', size: [8, 4], ...values});
const shape = (kind, values) => ({type: 'Shape', kind, size: [9, 6], fill: '#3070E0', stroke: '#FFD24A', strokeWidth: 0.4, ...values});
const zigzag = [[-6, 3], [-2, -3], [1, 2], [6, -2]];

/** Edges that are smoothed differ a little, since each painter has its own way. */
const SMOOTH = {tolerance: 64, share: 0.005};

const text = (value, values) => ({type: 'Text', value, size: 1.5, ...values});
const LONG = 'The quick brown fox jumps over the lazy dog, and runs far away';

/** Letters are nearly all edge. */
const LETTERS = {tolerance: 128, share: 0.02};

/**
 * The entities in front of a camera that sees 16 by 9 units about (0, 0), 20 pixels each. Then,
 * optionally: the `frames` and `acts` to play first; the `camera`'s position and `lens` (its
 * properties); by how much a channel may differ (`tolerance`), and in what `share` of the painted
 * pixels it may differ by more.
 */
const scenes = {
  sprite_text: [[one(hero({flipX: true, tint: '#80FFC0'}))]],
  clip: [[one(hero({clip: 'run'}))], {frames: 1}],
  flash: [[one([hero({flash: '#FFFFFFC0', tint: '#FF8080'}), {type: 'Health'}])], {frames: 1, acts: [{type: 'do', entity: 'It', action: 'Damage'}]}],
  frames_as_tiles: [[one({type: 'Tilemap', image: 'hero.sprite.json', tiles: ['12', '.1'], tileSize: 2})]],
  endless_sprite: [[one(hero({size: [2, 1], repeatX: true, repeatY: true, parallax: 0.5}))], {camera: [31, 7]}],
  tiled_sprite: [[one(hero({size: [12, 6], tileSize: [4, 2], smooth: true, frame: 1}))], SMOOTH],
  parallax_tiles: [[one({type: 'Tilemap', tiles: ['#.#'], solid: false, parallax: [0.25, 0]})], {camera: [20, 50]}],
  aseprite_tiles: [[one({type: 'Tilemap', image: 'packed.json', tiles: ['321'], tileSize: 2})]],
  svg: [[one(hero({image: 'gem.svg', size: [13.33, 7], flipX: true, tint: '#FFFF80'}))], SMOOTH],
  turned_svg: [[one(hero({image: 'gem.svg'}), {rotation: 30})], SMOOTH],
  vast_svg: [[one(hero({image: 'gem.svg', size: [800, 400], offset: [200, 180]}))], SMOOTH],
  svg_tiles: [[one({type: 'Tilemap', image: 'gem.svg', columns: 2, tiles: ['12d'], legend: ['d tile=2 flip=d'], tileSize: 2.33})], SMOOTH],
  font: [[one(text('ABAg\nxB', {font: 'blocks.ttf', size: 2.5, outline: '#C04000'}))], LETTERS],
  bold_font: [[one(text('AxB', {font: 'blocks.ttf', size: 3, bold: true}))], {tolerance: 128, share: 0.08}], // each thickens letters in its own way
  emoji: [[one(text('😀⚡❤️🇫🇷\n👍🏽☺♥x', {size: 2.5, outline: '#FF0'}))], LETTERS],
  faint_emoji: [[one(text('😀a', {size: 5, color: '#FFFFFF60'}))], {tolerance: 40, share: 0.03}],
  text_in_a_panel: [[one({type: 'Panel', open: true, size: [12, 7]}, {children: [{position: [-4, -1], components: [text(LONG, {align: 'Left'})]}]})], {tolerance: 128, share: 0.005}],
  text_on_a_card: [[one([{type: 'Card', size: [6, 8], cost: 3, color: '#202020', title: 'Antidisestablishmentarian Archmage', text: LONG}])], {tolerance: 128, share: 0.005}],
  buttons: [[one({type: 'Button', label: LONG, size: [12, 3], byKeys: true}, {position: [0, -2]}), one({type: 'Button', label: 'Off', size: [12, 3], interactable: false}, {position: [0, 2]})], {tolerance: 128, share: 0.005}],
  rectangle: [[one(shape('Rectangle', {cornerRadius: 1}), {rotation: 20})], SMOOTH],
  circle: [[one(shape('Circle'))], SMOOTH],
  polygon: [[one(shape('Polygon', {points: zigzag, cornerRadius: 0.3}))], SMOOTH],
  line: [[one(shape('Line', {points: zigzag, cornerRadius: 1}))], SMOOTH],
  screen: [[one([hero(), {type: 'Screen', anchor: 'BottomRight', margin: 0.5}])], {camera: [31, 7], lens: {size: 9}}],
  tween: [[one([hero(), {type: 'Tween', field: 'Sprite.tint', to: '#20408080'}])], {frames: 30}],
  sparks: [[one({type: 'Particles', preset: 'Sparks', size: 0.4})], {frames: 15, ...SMOOTH}],
  smoke: [[one({type: 'Particles', preset: 'Smoke', size: 2}, {position: [0, 3]})], SMOOTH],
  rain: [[one({type: 'Particles', preset: 'Rain'})], SMOOTH],
  confetti: [[one({type: 'Particles', preset: 'Confetti'}, {position: [0, 3]})], {frames: 40, ...SMOOTH}],
  shake: [[one(shape('Circle'))], {frames: 3, acts: [{type: 'do', entity: 'Camera', action: 'Shake', with: 2}], lens: {smoothing: 0.2}, ...SMOOTH}],
  light: [[one([hero({size: [16, 8]}), {type: 'Light', flicker: 0.5}, {type: 'Light', offset: [2, 1], color: '#4080FFC0'}], {scale: [1, 0.75]}),
    {name: 'Hud', components: [hero({size: [2, 1]}), {type: 'Screen', margin: 1}]}], {lens: {ambient: '#303050'}, tolerance: 6}],
  auto_tiles: [[one({type: 'Tilemap', image: 'sixteen.sprite.json', tiles: ['###', '.#.'], legend: ['# auto=1'], tileSize: 2})]],
  star: [[one(shape('Star', {fill: '#FF000080'}), {scale: [1.5, 1]})], SMOOTH],
};

let server, browser, inspector;

before(async () => {
  [server, browser] = await Promise.all([startServer({...listening, files}), launchBrowser()]);
  inspector = await Inspector.open(browser, server);
});

after(async () => {
  try {
    await inspector.close();
  } finally {
    await browser.close();
    await server.stop();
  }
});

for (const [name, [entities, {frames, acts, camera, lens, tolerance = 2, share = 0} = {}]] of Object.entries(scenes)) {
  test(`both_painters_draw_${name}_alike`, async () => {
    const game = await server.play([{name: 'Camera', position: camera, components: [{type: 'Camera', size: 4.5, ...lens}]}, ...entities]);
    if (frames) await game.step({frames, acts});
    const {unlike, painted} = await comparePainters(inspector.page, server, game.run, name, tolerance);
    await game.stop();
    assert.ok(painted > 500, `only ${painted} pixels are painted`);
    assert.ok(unlike <= share * painted, `${unlike} of ${painted} pixels differ`);
  });
}
