// Paints a draw list's text. It is laid out at one size and scaled, so lines break alike at any zoom.

const EM = 100;
const LINE_HEIGHT = 1.2 * EM;
const BASELINE = 0.95 * EM;
const OUTLINE = 0.22 * EM;
const SHRINK = 0.92; // for each try
const MAX_SHRINKS = 48;
const BREAK_WORDS = 0.5; // a long word is broken only once it has shrunk this far
const MAX_LAYOUTS = 4000;

// A line may break after spaces or a hyphen, and around a Chinese or Japanese character.
const PIECES =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]\p{P}*\s*|[^\s\p{sc=Han}\p{sc=Hira}\p{sc=Kana}-]+-*\s*|-+\s*|\s+/gu;
const RIGHT_TO_LEFT = /^\P{L}*[\p{sc=Arab}\p{sc=Hebr}]/u;
// DejaVu Sans has plain glyphs for some emoji, which a browser takes unless U+FE0F follows.
const BARE_EMOJI = /(?!\p{RI}|\p{EMod})\p{EPres}(?![\uFE0E\uFE0F]|\p{EMod})/gu;
const FAMILIES = '"DejaVu Sans", Verdana, sans-serif';
const graphemes = new Intl.Segmenter();

/** @typedef {{unit: number, lines: {text: string, width: number}[]}} Layout */

/** @type {Map<string, Layout>} */
const layouts = new Map();

/** @param {string} text @param {(text: string) => number} measure @param {number} room @param {boolean} breaksWords */
function breakLines(text, measure, room, breaksWords) {
  /** @param {string} piece */
  const split = (piece) =>
    breaksWords && measure(piece) > room
      ? Array.from(graphemes.segment(piece), ({segment}) => segment)
      : piece;
  return text.split(/\r\n?|\n/).flatMap((paragraph) => {
    if (room <= 0) return paragraph;
    const lines = [''];
    for (const piece of paragraph.match(PIECES)?.flatMap(split) ?? []) {
      const line = lines[lines.length - 1];
      if (line && measure(line + piece) > room) lines.push(piece);
      else lines[lines.length - 1] += piece;
    }
    return lines;
  });
}

/** The largest layout that fits the item's room. @param {CanvasRenderingContext2D} context @param {TextItem} item @returns {Layout} */
function fit(context, {text: bare, size, box, room: [width, height] = [box[2], box[3]]}) {
  const text = bare.replaceAll(BARE_EMOJI, '$&\uFE0F');
  const measure = (/** @type {string} */ line) => context.measureText(line.trimEnd()).width;
  for (let shrinks = 0; ; shrinks++) {
    const scale = SHRINK ** shrinks;
    const unit = (size * scale) / EM;
    const lines = breakLines(text, measure, width / unit, scale < BREAK_WORDS).map((line) => ({
      text: line.trimEnd(),
      width: measure(line),
    }));
    const fitsAcross = width <= 0 || lines.every((line) => line.width * unit <= width * 1.000001);
    const fitsDown = height <= 0 || lines.length * LINE_HEIGHT * unit <= height * 1.000001;
    if ((fitsAcross && fitsDown) || shrinks === MAX_SHRINKS) return {unit, lines};
  }
}

/** @param {number} room @param {number} length @param {string} [align] */
const aligned = (room, length, align) =>
  align === 'start' ? 0 : align === 'end' ? room - length : (room - length) / 2;

/** @param {CanvasRenderingContext2D} context @param {TextItem} item @param {import('./media.js').Media} media */
export function paintText(context, item, media) {
  const {a, b} = context.getTransform();
  if (item.size * Math.hypot(a, b) < 1) return;
  const [x, y, width, height] = item.box;
  const family = item.font && media.fontFamily(item.font);
  context.font = `${item.bold ? 'bold ' : ''}${EM}px ${family ? `${family}, ` : ''}${FAMILIES}`;
  context.textRendering = 'geometricPrecision';
  context.direction = RIGHT_TO_LEFT.test(item.text) ? 'rtl' : 'ltr';
  context.textAlign = 'left';

  const key = `${item.size} ${width} ${height} ${item.room} ${item.bold} ${family} ${item.text}`;
  if (layouts.size > MAX_LAYOUTS) layouts.clear();
  const layout = layouts.get(key) ?? fit(context, item);
  layouts.set(key, layout);

  const {unit, lines} = layout;
  context.transform(unit, 0, 0, unit, x, y);
  const top = aligned(height / unit, lines.length * LINE_HEIGHT, item.down) + BASELINE;
  /** @param {'strokeText' | 'fillText'} method */
  const paintLines = (method) =>
    lines.forEach((line, i) =>
      context[method](
        line.text,
        aligned(width / unit, line.width, item.across),
        top + i * LINE_HEIGHT,
      ),
    );
  if (item.outline) {
    context.strokeStyle = item.outline;
    context.lineWidth = OUTLINE;
    paintLines('strokeText');
  }
  context.fillStyle = item.color ?? 'transparent';
  paintLines('fillText');
}
