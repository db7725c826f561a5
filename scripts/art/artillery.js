// node scripts/art/artillery.js: the land, tanks and sounds of the Artillery template.
import {everywhere, glow, oval, paint, pixelArt, play, polygon, saveAsset} from './media.js';

/** @type {(x: number, y: number) => import('./media.js').Shape[]} */
const cloud = (x, y) => [oval(x, y, 3, 0.6), oval(x - 0.7, y - 0.5, 1.3, 0.8), oval(x + 0.8, y - 0.4, 1, 0.6)];

saveAsset(
  'Artillery/sky.png',
  paint(384, 216, [
    ['#39508F', everywhere],
    ['#F59B6B', glow(3, 12, 24)],
    ['#FFE9B0', glow(3, 2, 5), oval(3, 2, 1.7)],
    ['#FFFFFF50', ...cloud(-11, -4), ...cloud(12, -5.5), ...cloud(-1, -2.4)],
    ['#7A6690', polygon(-18, 10, -18, 2, -13, -1, -9, 2.5, -5, 0.5, 1, 5, 7, 2.5, 11, -0.5, 15, 2, 18, 0.5, 18, 10)],
    ['#574E7C', polygon(-18, 10, -18, 4, -11, 5.5, -6, 3.5, 0, 6.5, 8, 5, 13, 3.4, 18, 5, 18, 10)],
  ]),
);

const earth = {g: '#7CC255', G: '#4F9440', n: '#8A5C3B', N: '#6E472E', s: '#A88563', w: '#3F86C9D8', W: '#D6EEFF', d: '#2F6AABE8'};
const grass = 'gggggggg gGggggGg GGGGgGGG NGNNGNNG nNnnNnnn nnnnnnsn nsnnnnnn nnnnNnnn';
const soil = 'nnnnnnnn nNNnnnnn nnnnnsnn nnnnnnnn nnnnnnnn nnsnnNNn nnnnnnnn nnnnnnnn';
const waves = '........ ........ .WW..... WwwWW..W wwwwwWWw wwwwwwww wwwwwwww wwwwwwww';
const deep = 'dddddddd dddddddd ddwwdddd dddddddd dddddddd dddddwwd dddddddd dddddddd';
saveAsset('Artillery/tiles.png', pixelArt(earth, grass, soil, waves, deep));

const tank = `
  ..................ggg...
  ................gggg....
  ........LLLLLLgggg......
  .......LmmmmmmmGg.......
  .......mmmWWmmmm........
  .......DDDDDDDDD........
  ...LLLLLLLLLLLLLLLLL....
  ..LmmmmmmmmmmmmmmmmmLL..
  .mmmmmmmmmmmmmmmmmmmmmy.
  .DDDDDDDDDDDDDDDDDDDDDD.
  .kkkkkkkkkkkkkkkkkkkkkk.
  kkggkkkggkkkkggkkkggkkkk
  kgGGgkgGGgkkgGGgkgGGgkgk
  kgGGgkgGGgkkgGGgkgGGgkgk
  .kggkkkggkkkkggkkkggkkk.
  ..kkkkkkkkkkkkkkkkkkkk..`;
const metal = {k: '#22232E', g: '#A9B0C3', G: '#5E6478', W: '#EAF6FF', y: '#FFE38A'};
saveAsset('Artillery/blue.png', pixelArt({...metal, L: '#7DB4FF', m: '#3D7BE0', D: '#2A52A3'}, tank));
saveAsset('Artillery/red.png', pixelArt({...metal, L: '#FF9486', m: '#D8463C', D: '#962C2C'}, tank));
saveAsset('Artillery/shell.png', pixelArt(metal, '.kkk. kgGkk kGkkk kkkkk .kkk.'));

/** Rings of fire that spread and thin out. @type {(rings: string) => string} */
const burst = (rings) =>
  Array.from({length: 24}, (_, y) =>
    Array.from({length: 24}, (_, x) => rings[Math.floor(Math.hypot(x - 11.5, y - 11.5) + ((x * 7 + y * 13) % 3) / 2)] ?? '.').join(''),
  ).join(' ');
const fire = {W: '#FFFFFF', y: '#FFE36B', o: '#F58B2E', r: '#C9402E', s: '#4A4458B0'};
saveAsset('Artillery/blast.png', pixelArt(fire, ...['WWWWyo', 'WWWWyyyoor', '..yyyyooorrs', '......sorrss', '.........s.s'].map(burst)));

saveAsset('Artillery/fire.wav', play([{seconds: 0.12}, {seconds: 0.25, hertz: 160, to: 50}]));
saveAsset('Artillery/blast.wav', play([{seconds: 0.6, volume: 0.5}, {seconds: 0.5, hertz: 70, to: 30}]));
saveAsset('Artillery/turn.wav', play([{seconds: 0.12, hertz: 440}, {at: 0.1, seconds: 0.2, hertz: 660}]));
