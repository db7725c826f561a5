// Makes the pictures and sounds of the Arcade: node scripts/art/arcade.js
import {oval, pixelArt, play, polygon, saveAsset} from './media.js';

const palette = {
  k: '#120E24', n: '#1E1840', N: '#282052', w: '#3A2C6E', W: '#4B3A88', g: '#6C6A8C', G: '#B9B8D4',
  p: '#FF4FA3', P: '#9C2F73', c: '#4DE8F0', C: '#23808F', y: '#FFD84A', Y: '#D9972B', e: '#6BF08A',
  r: '#E5484D', R: '#8F2437', s: '#F4C49A', h: '#6B3B24', b: '#3F7BE0', x: '#FFFFFF', d: '#00000055',
};

/** A frame from a function of column and row. @type {(width: number, height: number, ink: (x: number, y: number) => string) => string} */
const frame = (width, height, ink) =>
  Array.from({length: height}, (_, y) => Array.from({length: width}, (__, x) => ink(x, y)).join('')).join(' ');

/** A frame from its left half. @type {(half: string) => string} */
const mirrored = (half) => half.trim().split(/\s+/).map((row) => row + [...row].reverse().join('')).join(' ');

/** The same scatter each time, from 0 to 996. @type {(x: number, y: number) => number} */
const scatter = (x, y) => (Math.imul(x * 374761 + y * 668265 + 7, x * 31 + y * 1274126 + 177) >>> 7) % 997;

/** @type {(shift: number) => string} */
const carpet = (shift) => frame(16, 16, (x, y) => {
  const [u, v] = [(x + shift) % 16, (y + shift * 2) % 16];
  if (Math.abs(u - 4) + Math.abs(v - 4) === 2) return shift ? 'C' : 'P';
  if (u >= 10 && u <= 14 && v === 11 + (u % 2)) return 'W';
  return (u === 12 && v === 3) || (u === 3 && v === 13) ? 'w' : 'n';
});

/** @type {(x: number, y: number) => string} */
const brick = (x, y) => (y % 4 === 3 || (x + (y & 4)) % 8 === 7 ? 'N' : 'w');

const tiles = [
  carpet(0),
  carpet(3),
  frame(16, 16, brick),
  frame(16, 16, (x, y) => ({1: 'P', 2: 'p', 3: 'P', 13: 'W', 14: 'N', 15: 'k'})[y] ?? brick(x, y)),
  frame(16, 16, (x, y) => (x % 8 === 0 && y % 8 === 0 ? 'n' : 'k')),
];

/** @type {(body: string, side: string, sign: string, screen: (x: number, y: number) => string) => string} */
const cabinet = (body, side, sign, screen) => frame(20, 32, (x, y) => {
  const edge = Math.min(x, 19 - x);
  if (y >= 30) return 'd';
  if (y >= 19 && y <= 22) return ({'5,19': 'r', '5,20': 'x', '11,20': 'y', '14,20': 'e'})[`${x},${y}`] ?? (y === 22 ? side : 'g');
  if (edge < 1) return '.';
  if (edge < 3 || y === 0 || y === 5 || y === 29) return edge === 2 ? body : side;
  if (y < 5) return y > 1 && y < 4 && x % 3 === 2 ? side : sign;
  if (y < 19) return edge < 4 || y === 6 || y > 16 ? 'k' : screen(x - 4, y - 7);
  return edge > 7 && y > 23 && y < 28 ? (y === 25 ? sign : 'k') : body;
});

/** @type {(tick: number) => string} */
const litCabinet = (tick) => cabinet('p', 'P', 'y', (x, y) => {
  if (y === 8 && x >= 3 + tick && x <= 6 + tick) return 'c';
  return (x === 7 && y === tick * 2) || (x === 2 && y === (tick * 2 + 4) % 8) ? 'y' : 'W';
});

/** @type {(isOpen: boolean) => string} */
const door = (isOpen) => frame(22, 28, (x, y) => {
  const edge = Math.min(x, 21 - x);
  if (y < 3) return edge > 7 ? (isOpen ? 'e' : 'r') : '.';
  if (edge < 2 || y < 5) return edge === 0 || y === 3 ? 'Y' : 'y';
  if (isOpen) return y > 23 ? 'y' : y > 19 && (x + y) % 2 ? 'Y' : 'k';
  return y % 3 === 2 ? 'g' : 'G';
});

const player = mirrored(`...hhh ..hhhh .chhhh .chsss .cssks ..ssss ...ssR ..eeee .seeee .seeex ..eeee ...bbb ...bb. ..dxxd
  ...ddd`);

const starShape = polygon(...Array.from({length: 10}, (_, i) => {
  const [radius, angle] = [i % 2 ? 3.4 : 7.6, (i * Math.PI) / 5];
  return [7 + radius * Math.sin(angle), 7.6 - radius * Math.cos(angle)];
}).flat());
const star = frame(15, 15, (x, y) => (!starShape(x, y) ? '.' : y === 7 && Math.abs(x - 7) === 1 ? 'k' : starShape(x + 1, y + 1) ? 'y' : 'Y'));

/** @type {(spark: string) => string} */
const bomb = (spark) => frame(15, 15, (x, y) => {
  if (oval(11, 1, 1.2)(x, y)) return spark;
  if (oval(7, 9, 5.4)(x, y)) return oval(5, 7, 1.2)(x, y) ? 'x' : oval(6.4, 8.4, 4.4)(x, y) ? 'r' : 'R';
  return x + y === 12 && y > 1 && y < 5 ? 'G' : '.';
});

const basket = mirrored('xxxxxxxxxxxxxx cccccccccccccc .CcCcCcCcCcCcC .cCcCcCcCcCcCc ..cCcCcCcCcCcC ...cCcCcCcCcCc ....CCCCCCCCCC');

const trophy = mirrored(`...yyyyy yyyyxyyy y..yxyyy y..yxyyy .y.yyyyy ..yyyyyy ....Yyyy .....YYy .......Y .......y .....yyy ....hhhh
  ....hhyy ..GGGGGG ..gggggg ...ggggg ...ggggg ...ggggg ..gggggg .ddddddd`);

const sky = frame(256, 144, (x, y) => {
  const roof = 106 + (scatter(x >> 4, 3) % 24);
  if (y >= 136) return y === 136 ? 'p' : 'k';
  if (y >= roof) return x % 4 === 2 && y % 5 === 2 && y > roof + 1 && scatter(x, y) < 300 ? 'Y' : 'k';
  if (oval(222, 40, 10)(x, y) && !oval(217, 37, 9)(x, y)) return 'G';
  if (scatter(x, y) < 4) return scatter(y, x) < 300 ? 'G' : 'g';
  return 'nNwW'[Math.min(3, Math.floor((y + ((x + y) % 2) * 6) / 36))];
});

const pictures = {
  tiles,
  cabinet: [0, 1, 2, 3].map(litCabinet),
  dark: [cabinet('C', 'n', 'g', (x, y) => (x + y === 6 || x + y === 8 ? 'N' : 'n'))],
  door: [door(false), door(true)],
  player: [player],
  star: [star],
  bomb: [bomb('y'), bomb('x')],
  basket: [basket],
  trophy: [trophy],
  sky: [sky],
};
for (const [name, frames] of Object.entries(pictures)) saveAsset(`Arcade/${name}.png`, pixelArt(palette, ...frames));

saveAsset('Arcade/catch.wav', play([{seconds: 0.08, hertz: 988}, {at: 0.06, seconds: 0.18, hertz: 1319}]));
saveAsset('Arcade/miss.wav', play([{seconds: 0.12}, {seconds: 0.3, hertz: 220, to: 70}]));
saveAsset('Arcade/win.wav', play([523, 659, 784, 1047].map((hertz, i) => ({at: i * 0.1, seconds: 0.3, hertz}))));
