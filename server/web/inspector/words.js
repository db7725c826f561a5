// Names and text, as the inspector splits, compares and labels them.

/** "Blue, Red" as its names. @param {unknown} list */
export const splitNames = (list) =>
  String(list ?? '')
    .split(',')
    .flatMap((name) => name.trim() || []);

/** Steps, keys and columns match whatever their case, spaces, hyphens and underscores. @param {unknown} name */
export const folded = (name) =>
  String(name)
    .replace(/[\s_-]/g, '')
    .toLowerCase();

/** "SHOW_DIALOG" and "showDialog" as "Show dialog". @param {string} name */
export const labelOf = (name) =>
  name.slice(0, 1).toUpperCase() +
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .slice(1)
    .toLowerCase()
    .replaceAll('_', ' ');

/** As the server reads them: "\r\r\n" is what a Windows program makes of a "\r\n" that it writes. */
export const LINE_END = /\r{0,2}\n|\r/g;

/** The line end that a text uses. @param {string} text */
export const lineEndOf = (text) => text.match(LINE_END)?.[0] ?? '\n';
