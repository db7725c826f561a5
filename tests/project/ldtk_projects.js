// Small LDtk projects, made for the importer's tests. A cell is 4 pixels, and a level 16 by 4 cells.

export const sheet = {uid: 1, identifier: 'Sheet', relPath: 'sheet.png', pxWid: 16, pxHei: 16, tileGridSize: 4, padding: 0, spacing: 0};

export function layer(type, name, more = {}) {
  return {__type: type, __identifier: name, __cWid: 16, __cHei: 4, __gridSize: 4, __opacity: 1, __tilesetDefUid: 1, visible: true, ...more};
}

export const tile = (px, src, more = {}) => ({px, src, f: 0, a: 1, ...more});

/** Rows of digits, which are filled out with empty cells. */
export function intGrid(name, rows, more = {}) {
  const intGridCsv = Array.from({length: 64}, (_, i) => parseInt(rows[i >> 4]?.[i % 16] ?? '0', 36));
  return layer('IntGrid', name, {intGridCsv, ...more});
}

/** `fields` has a type and a value for each name. */
export function fieldInstances(fields) {
  return Object.entries(fields).map(([name, [type, value]]) => ({__identifier: name, __type: type, __value: value}));
}

export function entity(name, px, fields = {}, more = {}) {
  return {__identifier: name, iid: name, px, __pivot: [0, 0], width: 4, height: 4, fieldInstances: fieldInstances(fields), ...more};
}

export const entities = (...entityInstances) => layer('Entities', 'Things', {entityInstances});

/** Its layers are listed from the top down. */
export function level(name, layerInstances, more = {}) {
  return {identifier: name, iid: name, pxWid: 64, pxHei: 16, worldX: -1, worldY: -1, __bgColor: '#000000', layerInstances, ...more};
}

export function project(levels, defs = {}, more = {}) {
  return {jsonVersion: '1.5.3', defaultGridSize: 4, defs: {layers: [], entities: [], tilesets: [sheet], ...defs}, levels, worlds: [], ...more};
}
