// Makes .xlsx workbooks for tests.
import zlib from 'node:zlib';

const NAMESPACE = 'http://schemas.openxmlformats.org';

/** A zip archive of {path: text}. A gzip stream holds the deflated bytes and the checksum that it needs. */
export function zip(files) {
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const [path, text] of Object.entries(files)) {
    const [name, gzip] = [Buffer.from(path), zlib.gzipSync(text)];
    const data = gzip.subarray(10, -8);
    const shared = Buffer.alloc(26);
    shared.writeUInt16LE(20, 0);
    shared.writeUInt16LE(8, 4);
    gzip.copy(shared, 10, gzip.length - 8, gzip.length - 4);
    shared.writeUInt32LE(data.length, 14);
    gzip.copy(shared, 18, gzip.length - 4);
    shared.writeUInt16LE(name.length, 22);
    const place = Buffer.alloc(14);
    place.writeUInt32LE(offset, 10);
    directory.push(Buffer.concat([Buffer.from('PK\x01\x02\x14\0', 'latin1'), shared, place, name]));
    bodies.push(Buffer.concat([Buffer.from('PK\x03\x04', 'latin1'), shared, name, data]));
    offset += bodies.at(-1).length;
  }
  const end = Buffer.alloc(22);
  end.write('PK\x05\x06', 'latin1');
  end.writeUInt16LE(directory.length, 8);
  end.writeUInt16LE(directory.length, 10);
  end.writeUInt32LE(Buffer.concat(directory).length, 12);
  end.writeUInt32LE(offset, 16);
  return Buffer.concat([...bodies, ...directory, end]);
}

function relations(targets) {
  const lines = targets.map(
    ([type, target], i) => `<Relationship Id="r${i}" Type="${NAMESPACE}/officeDocument/2006/relationships/${type}" Target="${target}"/>`,
  );
  return `<Relationships>${lines.join('')}</Relationships>`;
}

/** A cell is a number, a text, null for none, or `{xml}` for all that follows its address. */
function cell(value, address) {
  if (value === null) return '';
  const rest = value.xml ?? (typeof value === 'number' ? `><v>${value}</v>` : ` t="inlineStr"><is><t>${value}</t></is>`);
  return `<c r="${address}"${rest}</c>`;
}

function worksheet(rows) {
  const row = (cells, y) => `<row r="${y + 1}">${cells.map((value, x) => cell(value, 'ABCDEFGH'[x] + (y + 1))).join('')}</row>`;
  return `<worksheet><sheetData>${typeof rows === 'string' ? rows : rows.map(row).join('')}</sheetData></worksheet>`;
}

/**
 * From {name: rows, or the XML of rows}. A sheet named Hidden is hidden. Style 1 is a date, 2 a date with its time,
 * and 3 a percentage.
 */
export function workbook(sheets, strings = '') {
  const names = Object.keys(sheets);
  const tabs = names.map((name, i) => `<sheet name="${name}"${name === 'Hidden' ? ' state="hidden"' : ''} r:id="r${i}"/>`);
  const styles = [0, 14, 164, 9].map((id) => `<xf numFmtId="${id}"/>`);
  return zip({
    '_rels/.rels': relations([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': `<workbook xmlns:r="${NAMESPACE}"><sheets>${tabs.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relations([
      ...names.map((_, i) => ['worksheet', `${i ? '/xl/' : ''}worksheets/${i}.xml`]),
      ['sharedStrings', 'strings.xml'],
      ['styles', 'styles.xml'],
    ]),
    'xl/strings.xml': `<sst>${strings}</sst>`,
    'xl/styles.xml': `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="d/m/yy h:mm"/></numFmts><cellXfs>${styles.join('')}</cellXfs></styleSheet>`,
    ...Object.fromEntries(names.map((name, i) => [`xl/worksheets/${i}.xml`, worksheet(sheets[name])])),
  });
}
