// Makes the pictures and sounds of the Village: node scripts/art/village.js
import {encodePng, play, saveAsset} from './media.js';

const TILE = 16;

/** Paints one cell of a sheet. Colours are 0xRRGGBB. */
class Brush {
  seed = 7;

  /** @param {(x: number, y: number, color: number, alpha: number) => void} plot */
  constructor(plot) {
    this.plot = plot;
  }

  /** @param {number} color @param {number} x @param {number} y */
  box(color, x = 0, y = 0, width = TILE, height = TILE, alpha = 255) {
    for (let row = y; row < y + height; row++)
      for (let column = x; column < x + width; column++) this.plot(column, row, color, alpha);
    return this;
  }

  /** @param {number} color @param {number} x @param {number} y @param {number} across */
  oval(color, x, y, across, down = across, alpha = 255) {
    for (let row = 0; row < TILE; row++)
      for (let column = 0; column < TILE; column++)
        if (((column + 0.5 - x) / across) ** 2 + ((row + 0.5 - y) / down) ** 2 <= 1) this.plot(column, row, color, alpha);
    return this;
  }

  /** @param {number} color @param {number} count */
  specks(color, count, width = 1, height = 1) {
    const next = () => (this.seed = (this.seed * 48271) % 2147483647) % TILE;
    for (let i = 0; i < count; i++) this.box(color, next(), next(), width, height);
    return this;
  }

  /** Courses of bricks, boards or roof tiles. @param {number} fill @param {number} joint */
  courses(fill, joint, width = 8, height = 4) {
    this.box(fill);
    for (let y = 0; y < TILE; y += height) {
      this.box(joint, 0, y + height - 1, TILE, 1);
      for (let x = ((y / height) % 2) * (width / 2); x < TILE; x += width) this.box(joint, x, y, 1, height);
    }
    return this;
  }

  shadow() {
    return this.oval(0x10141f, 8, 14, 6, 2, 70);
  }
}

/** @typedef {(brush: Brush) => unknown} Painting */

/** @param {string} name @param {number} columns @param {Painting[]} cells */
function saveSheet(name, columns, cells) {
  const width = columns * TILE;
  const height = Math.ceil(cells.length / columns) * TILE;
  const stride = 1 + width * 4;
  const pixels = Buffer.alloc(stride * height);
  cells.forEach((paint, index) => {
    const corner = Math.floor(index / columns) * TILE * stride + 1 + (index % columns) * TILE * 4;
    const plot = /** @type {Brush['plot']} */ (x, y, color, alpha) => {
      if (x >= 0 && x < TILE && y >= 0 && y < TILE) pixels.writeUInt32BE(color * 256 + alpha, corner + y * stride + x * 4);
    };
    paint(new Brush(plot));
  });
  saveAsset(`Village/${name}`, encodePng(width, height, pixels, true));
}

const [INK, WOOD, BARK, STONE, SLATE, CREAM, GOLD] = [0x262233, 0xb07a45, 0x6b4430, 0x9aa0ad, 0x62687a, 0xf2e6c8, 0xffcf5c];
const [LEAF, SHADE, SHINE] = [0x3f8f4c, 0x2a663f, 0x69b558];

/** @param {Brush} b */
const grass = (b) => b.box(0x7cbf5f).specks(0x6cb055, 9, 1, 2).specks(0x93d070, 5);
/** @param {Brush} b */
const wall = (b) => b.box(CREAM).specks(0xe3d3b0, 8, 2).box(BARK, 0, 0, TILE, 1).box(STONE, 0, 13, TILE, 3).box(SLATE, 0, 15, TILE, 1);
/** @param {Brush} b */
const indoorWall = (b) => b.courses(0xc98f6b, 0xa56d52).box(BARK, 0, 14, TILE, 2);
/** @param {Brush} b */
const counter = (b) => b.box(0xe0b070, 0, 2, TILE, 8).box(WOOD, 0, 10, TILE, 6).box(BARK, 0, 10, TILE, 1).box(BARK, 7, 11, 1, 5);
/** @param {Brush} b @param {number} x @param {number} y */
const loaf = (b, x, y) => b.oval(0xa85f26, x, y, 3, 2).oval(0xe09a45, x, y - 0.5, 2.6, 1.4).box(CREAM, x - 1, y - 1, 2, 1);
/** @param {Brush} b */
const chest = (b) => b.shadow().box(BARK, 2, 5, 12, 9).box(WOOD, 3, 9, 10, 4);
/** @param {number} fill @param {number} joint @returns {Painting[]} */
const roof = (fill, joint) => [
  (b) => b.courses(fill, joint, 4).box(joint, 0, 0, TILE, 2),
  (b) => b.courses(fill, joint, 4).box(INK, 0, 15, TILE, 1),
];
/** @param {number} tail @returns {Painting} */
const cat = (tail) => (b) => {
  b.shadow().oval(0xe58a3a, 8, 11, 4, 3.5).oval(0xe58a3a, 7, 6.5, 3.6, 3).box(0xe58a3a, 4, 2, 2, 3).box(0xe58a3a, 8, 2, 2, 3);
  b.box(INK, 5, 6, 1, 1).box(INK, 8, 6, 1, 1).box(CREAM, 6, 8, 2, 5).box(0xb8632a, 12, 12, 2, 1).box(0xb8632a, 13 + tail, 8 + tail, 1, 4);
};

// The legends in the scenes give these by number, from 1.
saveSheet('tiles.png', 8, [
  grass,
  (b) => grass(b).specks(0xfff6e0, 3, 2, 2).specks(0xf2728a, 3, 2, 2).specks(GOLD, 2),
  (b) => b.box(0xdcc08a).specks(0xc9a973, 9, 2).specks(0xebd5a6, 6), // path
  (b) => b.box(0x4f9bd9).specks(0x83c4f0, 4, 4).specks(0x4388c7, 4, 3), // water
  (b) => b.courses(0xc99a5e, 0xab7c47, 16), // boards
  (b) => b.box(0x4a4a63).specks(0x3e3e55, 10, 2).specks(0x5b5b78, 6), // rock floor
  (b) => b.box(0xb5474f).box(0xcf6a5c, 2, 2, 12, 12).box(0xb5474f, 4, 4, 8, 8).box(GOLD, 7, 7, 2, 2), // rug
  (b) => b.shadow().box(BARK, 7, 10, 3, 5).oval(SHADE, 8, 6.5, 7.5, 6.5).oval(LEAF, 7.5, 5.5, 6.3, 5).oval(SHINE, 6, 4, 3, 2), // tree

  (b) => b.box(LEAF).specks(SHINE, 12, 2).specks(SHADE, 10, 2).box(SHADE, 0, 13, TILE, 3), // hedge
  (b) => b.box(WOOD, 0, 7, TILE, 2).box(WOOD, 0, 11, TILE, 1).box(CREAM, 3, 4, 2, 10).box(CREAM, 11, 4, 2, 10), // fence
  ...roof(0xc9564a, 0x963c3e),
  ...roof(0x5a7fb8, 0x3f5a8c),
  wall,
  (b) => wall(b).box(BARK, 3, 3, 10, 8).box(0x9fd8f0, 4, 4, 8, 6).box(BARK, 7, 4, 1, 6).box(0xf2728a, 3, 10, 10, 1), // window

  (b) => wall(b).box(BARK, 2, 2, 12, 14).box(WOOD, 3, 3, 10, 13).box(BARK, 7, 3, 1, 13).box(GOLD, 10, 9, 2, 2), // door
  (b) => b.oval(SLATE, 8, 11, 7, 4.5).oval(STONE, 8, 9.5, 7, 3.5).oval(0x2c5a8c, 8, 9.5, 4.5, 2).box(BARK, 1, 2, 1, 8).box(BARK, 14, 2, 1, 8).box(0xc9564a, 0, 0, TILE, 3), // well
  (b) => b.courses(0x7d7f94, 0x585a70, 8, 8).specks(STONE, 6, 3).specks(SLATE, 4, 2), // cliff
  (b) => [1, 4, 7, 10, 13].reduce((bars, x) => bars.box(INK, x, 1, 2, 15), b).box(SLATE, 0, 4, TILE, 1).box(SLATE, 0, 12, TILE, 1).box(GOLD, 6, 7, 4, 4), // gate
  indoorWall,
  counter,
  (b) => loaf(loaf(counter(b), 5, 5), 11, 7),
  (b) => b.courses(STONE, SLATE).oval(INK, 8, 12, 5.5, 6).oval(0xf07f2e, 8, 14, 4, 3.5).oval(GOLD, 8, 15, 2, 2.5), // oven

  (b) => loaf(loaf(loaf(indoorWall(b), 4, 4), 12, 4), 8, 10).box(BARK, 0, 6, TILE, 1).box(BARK, 0, 12, TILE, 1), // shelf
  (b) => b.shadow().box(WOOD, 3, 4, 10, 11).box(SLATE, 3, 7, 10, 1).box(SLATE, 3, 12, 10, 1).oval(BARK, 8, 4, 5, 2), // barrel
  (b) => [2, 6, 10].reduce((rungs, y) => rungs.box(WOOD, 4, y + 1, 8, 1), b.box(INK, 1, 1, 14, 14)).box(WOOD, 4, 1, 1, 14).box(WOOD, 11, 1, 1, 14), // ladder
  (b) => b.shadow().box(0x5fb8d9, 6, 3, 4, 11).box(0xc4f4ff, 7, 1, 2, 11).box(0x9a7fe0, 3, 8, 3, 6).box(0x5fb8d9, 10, 7, 3, 7), // crystal
  (b) => b.shadow().box(BARK, 7, 9, 2, 6).box(BARK, 2, 2, 12, 8).box(0xe0b070, 3, 3, 10, 6).box(BARK, 5, 4, 6, 1).box(BARK, 5, 7, 4, 1), // sign
  (b) => chest(b).box(WOOD, 3, 6, 10, 2).box(GOLD, 7, 7, 2, 3),
  (b) => chest(b).box(INK, 3, 5, 10, 3).box(WOOD, 2, 2, 12, 3),
  (b) => b.box(0x8a5f3c).box(BARK, 0, 7, TILE, 1).box(BARK, 0, 15, TILE, 1).oval(SHINE, 4, 4, 2.5).oval(LEAF, 12, 11, 2.5), // vegetables
]);

saveSheet('cat.png', 2, [cat(0), cat(1)]);

/** A row for each of north, east, south and west, and four frames of a walk in each.
 * @param {string} name @param {{hair: number, coat: number, skin: number, hat?: number}} looks */
function savePerson(name, {hair, coat, skin, hat}) {
  /** @param {number} facing @param {number} stride @returns {Painting} */
  const pose = (facing, stride) => (b) => {
    const side = [0, 1, 0, -1][facing] ?? 0;
    b.shadow().box(INK, 5, 12, 2, stride > 0 ? 2 : 3).box(INK, 9, 12, 2, stride < 0 ? 2 : 3).box(coat, 4, 8, 8, 5);
    if (side) b.box(skin, 7 + stride, 10, 2, 2);
    else b.box(skin, 3, 10 + stride, 1, 2).box(skin, 12, 10 - stride, 1, 2);
    b.oval(hair, 8, 5, 4.6, 4);
    if (facing) b.box(skin, 5 + side * 1.5 + Math.abs(side) / 2, 4, 6 - Math.abs(side), 4);
    for (const eye of [[], [10], [6, 9], [5]][facing] ?? []) b.box(INK, eye, 5, 1, 2);
    if (hat) b.box(hat, 4, 0, 8, 3).box(hat, 3, 2, 10, 1);
  };
  saveSheet(name, 4, [0, 1, 2, 3].flatMap((facing) => [0, 1, 0, -1].map((stride) => pose(facing, stride))));
}

savePerson('player.png', {hair: 0x5a3526, coat: 0xd9484a, skin: 0xf2c094});
savePerson('gardener.png', {hair: 0xdedede, coat: 0x4a6fa8, skin: 0xe0a878, hat: 0xd9b455});
savePerson('baker.png', {hair: 0x2b2226, coat: 0xfaf3e3, skin: 0xa86f4a, hat: 0xffffff});
savePerson('child.png', {hair: 0xe8b23a, coat: 0x8a5fc9, skin: 0xf2c094});

saveAsset('Village/door.wav', play([{seconds: 0.1, hertz: 190, to: 140}, {at: 0.08, seconds: 0.12, hertz: 120, to: 80}]));
saveAsset('Village/bell.wav', play([1319, 1047].map((hertz, i) => ({at: i * 0.15, seconds: 0.4, hertz, volume: 0.25}))));
saveAsset('Village/found.wav', play([523, 659, 784, 1047].map((hertz, i) => ({at: i * 0.09, seconds: 0.25, hertz, volume: 0.25}))));
