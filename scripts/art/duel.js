// Makes the pictures and sounds of the Duel: node scripts/art/duel.js
import {everywhere, glow, line, oval, paint, play, polygon, saveAsset, twice, without} from './media.js';

/** @typedef {import('./media.js').Layer} Layer */
/** @typedef {import('./media.js').Shape} Shape */

/** @type {(dark: string, light: string) => Layer[]} */
const sky = (dark, light) => [[dark, everywhere], [light, glow(0, 0, 19)]];

/** @type {(x: number, y: number, size: number) => Shape} */
const star = (cx, cy, size) => (x, y) =>
  Number(Math.sqrt(Math.abs(x - cx)) + Math.sqrt(Math.abs(y - cy)) <= Math.sqrt(size));

/** @type {(shape: Shape) => Shape} */
const sixfold = (shape) => (x, y) => {
  const turn = Math.PI / 3;
  const angle = Math.abs(((Math.atan2(y, x) + 6.5 * turn) % turn) - turn / 2);
  return shape(Math.hypot(x, y) * Math.cos(angle), Math.hypot(x, y) * Math.sin(angle));
};

const stars = [star(-12, -6, 2), star(11, -7, 1.6), star(13, 3, 2), star(-10, 5, 1.4)];

/** @type {Record<string, Layer[]>} */
const cards = {
  imp: [
    ...sky('#3A1420', '#B8502E'),
    ['#F3DDB0', twice(polygon(2, -4, 5, -2, 6.5, -6, 5.5, -9.5, 4.4, -6))],
    ['#A82B2B', twice(polygon(4, -1, 11.5, -3, 5, 4)), oval(0, 12, 6, 5)],
    ['#DB4437', oval(0, 1.5, 6, 6.2)],
    ['#FFE36B', twice(polygon(1, 1, 4.6, -1.4, 4, 1.6))],
    ['#38101A', twice(oval(3, 0.6, 0.4, 0.8)), without(oval(0, 3.4, 3.6, 2.6), oval(0, 2, 4.6, 2))],
    ['#FFFFFF', twice(polygon(1, 3.9, 2.3, 3.7, 1.7, 5.2))],
  ],
  wisp: [
    ...sky('#0E2230', '#1E6A78'),
    ['#0B1A24', line(1.6, -13, 10, -12, -10), line(1, -12.4, -2, -8, -7), line(2, 13, 10, 12, -10)],
    ['#7CF5E4', glow(0, 2, 11)],
    ['#8FF3EA', oval(0, 3, 4.6), polygon(-4.4, 1.8, -2.6, -4, -1, -2.6, 2, -8.6, 2.4, -3.4, 4.5, 2)],
    ['#F2FFFD', oval(0, 3.5, 3.2), star(-7, 4, 1.6), star(7, -3, 2)],
    ['#14505C', twice(oval(1.3, 3.2, 0.5, 0.9))],
  ],
  wolf: [
    ...sky('#141C33', '#44608F'),
    ['#F4EFD0', oval(11, -5.5, 2.8)],
    ['#5F6B7E', twice(polygon(0, -4.6, 2.6, -5, 6, -9.6, 7, -2, 9, 2.4, 6.6, 3.4, 7.6, 10, 0, 10))],
    ['#2C3342', twice(polygon(3.8, -4.4, 5.6, -7.4, 6, -3))],
    ['#DDE2EA', twice(polygon(0, -1, 1.6, 1.6, 6.6, 2.4, 2.4, 8.4, 0, 9))],
    ['#FFD24A', twice(polygon(1.6, 0.2, 4.8, -1.8, 4, 0.4))],
    ['#171B26', polygon(-1.6, 4.4, 1.6, 4.4, 0, 6.4), twice(line(0.3, 0, 6, 0, 7.2, 1.4, 7.4))],
  ],
  toadstool: [
    ...sky('#16301E', '#5C9A4A'),
    ['#23502A', oval(0, 12, 20, 4.6)],
    ['#F3E6C8', line(6, 0, 0, 0, 6), line(1.6, 10.5, 6, 10.5, 8.4)],
    ['#D8433B', without(oval(0, 0, 9.4, 8.4), oval(0, 6, 22, 5.6)), oval(10.5, 5.4, 2.6, 1.4)],
    ['#FFF6E4', oval(-4.6, -3, 1.6), oval(1, -5.4, 1.8, 1.4), oval(5.4, -2, 1.3)],
    ['#3A2A20', twice(oval(1.3, 3.4, 0.4, 0.7)), without(oval(0, 5, 1), oval(0, 4.4, 1.3, 1))],
  ],
  owl: [
    ...sky('#1E1838', '#5C4A94'),
    ['#FFF2B8', ...stars],
    ['#8A5E3C', oval(0, 2, 6.6, 7.6), twice(polygon(1, -5, 6.6, -8.6, 6, -1))],
    ['#E8D2A8', oval(0, 6, 3.8, 3.6), twice(oval(2.8, -1.6, 3))],
    ['#F7B32B', twice(oval(2.8, -1.6, 1.9)), polygon(-1, 0, 1, 0, 0, 2.8)],
    ['#241810', twice(oval(2.8, -1.6, 1.1)), line(1.6, -17, 9.6, 17, 8.6)],
  ],
  knight: [
    ...sky('#1C2A44', '#7C9CC4'),
    ['#D8433B', oval(2.4, -7.4, 4.4, 2), oval(6, -5.4, 1.8, 3)],
    ['#6F7C90', twice(oval(6, 10.6, 5.4, 4))],
    ['#C9D2DE', oval(0, -1.6, 5), twice(polygon(0, -2, 5, -2, 5, 5.6, 0, 8))],
    ['#00000028', polygon(0, -6.6, 3.4, -5.2, 5, -2, 5, 5.6, 0, 8)],
    ['#1A2030', line(1.2, -3.6, -0.6, 3.6, -0.6), line(1.1, 0, -0.6, 0, 4.6)],
    ['#EEF3F8', polygon(-12.2, 5, -12.2, -7, -11.4, -9, -10.6, -7, -10.6, 5)],
    ['#E0AE3C', line(1, -13.8, 5.4, -9, 5.4), line(1, -11.4, 5.4, -11.4, 9.4)],
  ],
  ghost: [
    ...sky('#14182A', '#4C5478'),
    ['#0E1120', oval(0, 12, 22, 4), line(3.6, -12, 4, -12, 9), line(1, 12, 2, 12, 9), line(1, 10, 4, 14, 4)],
    ['#E9EEF8', oval(0, -2.6, 5.4), twice(line(2.2, 5, 1.6, 8, -1))],
    ['#E9EEF8', twice(polygon(0, -2.6, 5.4, -2.6, 6, 8, 3.8, 5.8, 2, 8.4, 0, 6))],
    ['#1A1E33', twice(oval(2.1, -2.8, 1.1, 1.6)), oval(0, 1.4, 1.2, 1.7)],
  ],
  golem: [
    ...sky('#2A2418', '#9A8454'),
    ['#565A5C', twice(polygon(4, 0, 9, -2, 13, 1, 14, 10, 4, 10))],
    ['#70767A', twice(polygon(0, 1, 7.6, 1, 6.6, 10, 0, 10))],
    ['#92999C', polygon(-4.6, -6, -2, -8.4, 3.6, -8, 5, -4, 4.2, 3, -4.4, 2.6)],
    ['#5E8C46', oval(-1.6, -7.6, 3, 1.1), oval(10, -0.8, 2.6, 1.1)],
    ['#33373A', line(2.2, -3, -3.2, 3.2, -3.2), line(0.5, -2, 0.6, 2, 0.8)],
    ['#7CF5E4', twice(oval(2, -3.2, 0.9, 0.6)), star(0, 6.4, 3)],
  ],
  dragon: [
    ...sky('#38121A', '#E08A38'),
    ['#1E4A38', twice(polygon(2, 4, 9, -8, 16, -2, 13, -1, 14, 4, 10.6, 3, 9.6, 8, 6.6, 6, 3, 10))],
    ['#F3DDB0', twice(polygon(1.6, -5, 4, -3.6, 5.6, -9.8))],
    ['#2C7050', line(6, 0, 4, 0, 12)],
    ['#42A06C', twice(polygon(0, -6.4, 4, -4.6, 5.6, -1, 3, 2, 2.4, 6, 0, 7))],
    ['#FFE36B', twice(polygon(1.2, -0.6, 4.2, -2.8, 3.4, -0.2))],
    ['#12301F', twice(oval(1, 4.6, 0.4, 0.7)), twice(oval(2.9, -1.2, 0.3, 0.7))],
  ],
  crystal: [
    ...sky('#101C44', '#3C64C8'),
    ['#DDF4FF', ...stars],
    ['#3D8BE8', polygon(0, -9, 4.6, -3.6, 4, 4.6, 0, 9, -4, 4.6, -4.6, -3.6)],
    ['#8AD2FF', polygon(0, -9, 1.6, -3, 1.4, 4, 0, 9, -4, 4.6, -4.6, -3.6)],
    ['#DDF4FF', polygon(0, -9, -1.8, -3, -1.6, 4, -4, 4.6, -4.6, -3.6)],
  ],
  spark: [
    ...sky('#1C1640', '#7460C8'),
    ['#FFF2B8', ...stars],
    ['#FFD93B', polygon(5, -9.4, -6, 1.6, -1, 1.6, -4, 9.6, 6.6, -2, 1.4, -2)],
    ['#FFFBE0', polygon(3, -6.4, -3.8, 0.7, 0.3, 0.7, 0, -1.4)],
  ],
  potion: [
    ...sky('#2A1430', '#9A4A88'),
    ['#FFE0EE', ...stars],
    ['#D6ECF4', oval(0, 3.2, 5.8), line(3.6, 0, -4.6, 0, 0), line(1.2, -2.2, -5.6, 2.2, -5.6)],
    ['#A9713E', polygon(-1.7, -8.8, 1.7, -8.8, 1.3, -6.2, -1.3, -6.2)],
    ['#E8365A', without(oval(0, 3.2, 5), oval(0, -3, 12, 3.6))],
    ['#FFFFFF', line(1.1, -1.7, 4.2, 1.7, 4.2), line(1.1, 0, 2.5, 0, 5.9)],
  ],
  insight: [
    ...sky('#12283A', '#3E8CA8'),
    ['#FFF2B8', glow(0, -3, 8), star(0, -5.6, 4.4), star(-6, -6.6, 2), star(6, -7, 2)],
    ['#7A3A24', twice(polygon(0, 1, 11, 0, 12, 8.4, 0, 9.4))],
    ['#F8F0D8', twice(polygon(0.15, 0.6, 4, -1.6, 10, -1.2, 10.8, 7, 4, 6.6, 0.15, 8.4))],
    ['#A89870', ...[1, 3, 5].map((y) => twice(line(0.4, 2, y + 0.6, 4.4, y - 0.4, 8.6, y - 0.2)))],
  ],
  hex: [
    ...sky('#140E22', '#56308A'),
    ['#A6F05A', without(oval(0, 0, 9.2), oval(0, 0, 8.7)), ...stars],
    ['#ECE6D4', oval(0, -1.6, 5.4, 5), polygon(-3.2, 2, 3.2, 2, 2.8, 6.2, -2.8, 6.2)],
    ['#20142E', twice(oval(2.3, -0.8, 1.6)), polygon(0, 1, 0.8, 2.8, -0.8, 2.8), twice(line(0.35, 1, 4.4, 1, 6.2))],
    ['#A6F05A', twice(oval(2.3, -0.7, 0.6))],
  ],
  fireball: [
    ...sky('#2A0E12', '#A03418'),
    ['#F0581E', oval(4, 2.4, 6), polygon(6, -3.3, -4, -9, -2.4, -5.4, -14, -7.6, -7, -2, -13, -0.6, 1, 7.6)],
    ['#FFA826', oval(4.2, 2.5, 4.4), polygon(5, -1.8, -7.6, -4.4, 2, 6.2)],
    ['#FFF2B0', oval(4.6, 2.7, 2.7), star(-8, 5.6, 1.6), star(11, -6, 1.6)],
  ],
  blizzard: [
    ...sky('#143050', '#6CB0DC'),
    ['#FFFFFFB0', ...stars],
    ['#F4FBFF', ...[line(0.9, 0, 0, 8.6, 0), line(0.7, 5, 0, 7, 2), line(0.6, 2.6, 0, 3.6, 2)].map(sixfold)],
  ],
};

/** @type {(robe: string, shade: string) => Layer[]} */
const robed = (robe, shade) => [[shade, oval(0, 12, 9, 7)], [robe, oval(0, 12, 6.4, 7)]];

/** @type {Record<string, Layer[]>} */
const heroes = {
  player: [
    ...sky('#14304A', '#58A6C8'),
    ...robed('#2F6FD6', '#214E9A'),
    ['#F0C49A', oval(0, 0.6, 3.8, 4)],
    ['#F4F4F0', twice(polygon(0, 2.4, 2, 2.2, 3.9, 0.8, 3.4, 5.6, 0, 9.6))],
    ['#2F6FD6', oval(0, -2.4, 7.4, 1.4), polygon(-4, -2.6, -1, -8, 3.6, -9.6, 2, -7, 4, -2.6)],
    ['#FFD24A', line(0.8, -3.4, -3.4, 3.4, -3.4), star(0, -5.8, 1.6)],
    ['#2A2020', twice(oval(1.5, 0.4, 0.45, 0.55))],
  ],
  rival: [
    ...sky('#2A0E1C', '#B8483C'),
    ...robed('#3C1C48', '#281232'),
    ['#E8DCC0', twice(polygon(3, -4, 5, -2, 8, -5, 7.6, -9.4, 6, -5.6))],
    ['#4E2660', oval(0, 0.6, 5.6, 6), polygon(-4.6, -2.8, 0, -8.4, 4.6, -2.8)],
    ['#100818', oval(0, 1.4, 3.7, 4.2)],
    ['#FF9A3C', twice(polygon(0.7, 1.4, 2.9, 0, 2.4, 1.7)), star(0, 8.2, 2)],
  ],
};

/** @type {(dark: string, light: string) => Layer[]} */
const back = (dark, light) => [
  ...sky(dark, light),
  ['#E0B95C', line(0.25, -6.1, -9.1, 6.1, -9.1, 6.1, 9.1, -6.1, 9.1, -6.1, -9.1), star(0, 0, 6.4)],
  ['#E0B95C', without(oval(0, 0, 4.2), oval(0, 0, 3.9)), twice(star(4.2, -7.2, 1.4)), twice(star(4.2, 7.2, 1.4))],
];

/** @type {(step: number, ...pitches: number[]) => import('./media.js').Note[]} */
const tune = (step, ...pitches) =>
  pitches.map((hertz, i) => ({at: i * step, seconds: step * 2.5, hertz, volume: 0.3}));

const sounds = {
  draw: [{seconds: 0.09, volume: 0.25}],
  shuffle: [0, 1, 2, 3, 4, 5].map((i) => ({at: i * 0.055, seconds: 0.07, volume: 0.22})),
  play: [{seconds: 0.04, volume: 0.3}, {seconds: 0.14, hertz: 190, to: 110}],
  cast: [{seconds: 0.3, hertz: 420, to: 1300, volume: 0.25}, {at: 0.05, seconds: 0.2, volume: 0.1}],
  refuse: [{seconds: 0.1, hertz: 150}, {at: 0.1, seconds: 0.14, hertz: 120}],
  hurt: [{seconds: 0.08, volume: 0.35}, {seconds: 0.2, hertz: 240, to: 70}],
  turn: tune(0.09, 587, 880),
};

for (const [name, layers] of Object.entries(cards)) saveAsset(`Duel/${name}.png`, paint(160, 100, layers));
for (const [name, layers] of Object.entries(heroes)) saveAsset(`Duel/${name}.png`, paint(160, 160, layers));
saveAsset('Duel/back-blue.png', paint(112, 160, back('#16284E', '#3560A8')));
saveAsset('Duel/back-red.png', paint(112, 160, back('#3E1220', '#96323A')));
saveAsset('Duel/table.png', paint(160, 90, [['#0F1A1E', everywhere], ['#2C5450', (x, y) => Math.max(0, 1 - (x * x + y * y * 2) / 560)]]));
for (const [name, notes] of Object.entries(sounds)) saveAsset(`Duel/${name}.wav`, play(notes));
