// A small TrueType font for tests, whose every glyph is a block.

const words = (...numbers) => Buffer.from(numbers.flatMap((number) => [(number >> 8) & 255, number & 255]));

/**
 * Each of `characters` is a block as wide as the font's em, from the baseline up to `height`
 * thousandths of that. `change` may alter the tables before they are put together.
 */
export function blockFont(characters, {height = 800, change} = {}) {
  const codes = [...characters].map((character) => character.codePointAt(0)).sort((a, b) => a - b);
  const block = Buffer.concat([words(1, 0, 0, 1000, height, 3, 0), Buffer.from([1, 1, 1, 1]), words(0, 0, 1000, 0, 0, height, 0, -height)]);
  const groups = codes.flatMap((code) => [code >> 16, code, code >> 16, code, 0, 1]);
  const family = words(...[...'Blocks'].map((letter) => letter.charCodeAt(0)));
  const tables = {
    'OS/2': Buffer.concat([words(1, 1000, 400, 5), Buffer.alloc(54), words(0x40, 32, 0xffff, 800, -200, 0, 800, 200, 0, 1, 0, 0)]),
    cmap: words(0, 1, 3, 10, 0, 12, 12, 0, 0, 16 + 12 * codes.length, 0, 0, 0, codes.length, ...groups),
    glyf: block,
    head: words(1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 3, 1000, ...Array(8).fill(0), 0, 0, 1000, height, 0, 8, 2, 0, 0),
    hhea: words(1, 0, 800, -200, 0, 1000, 0, 0, 1000, 1, 0, 0, 0, 0, 0, 0, 0, 2),
    hmtx: words(1000, 0, 1000, 0),
    loca: words(0, 0, block.length / 2),
    maxp: words(1, 0, 2, 4, 1, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0),
    name: Buffer.concat([words(0, 1, 18, 3, 1, 0x409, 1, family.length, 0), family]),
    post: Buffer.concat([words(3, 0), Buffer.alloc(28)]),
  };
  change?.(tables);
  const count = Object.keys(tables).length;
  const padded = (table) => Buffer.concat([table, Buffer.alloc(-table.length & 3)]);
  let offset = 12 + 16 * count;
  const records = Object.entries(tables).map(([tag, table]) => {
    const record = Buffer.concat([Buffer.from(tag), words(0, 0, 0, offset, 0, table.length)]);
    offset += padded(table).length;
    return record;
  });
  return Buffer.concat([words(1, 0, count, 128, 3, 16 * count - 128), ...records, ...Object.values(tables).map(padded)]);
}
