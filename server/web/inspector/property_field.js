// One labelled row of the properties panel, and the rows of a run's live values.
import {describe, div, fill, keptList, make, span} from '../common/dom.js';
import {labelOf} from './words.js';

/** @param {Property} property @param {Json} values */
function applies({applies}, values) {
  if (!applies) return true;
  const value = values[applies.key];
  return applies.is
    ? applies.is.includes(value)
    : Boolean(Array.isArray(value) ? value.length : value);
}

/**
 * It is shown the values of each selected entity, and its editor has those of the last.
 * @param {Property} property @param {Editor} editor @param {HTMLElement} [why] a button that explains it
 */
export function makeField(property, editor, why) {
  const {key} = property;
  const label = span('label', labelOf(key));
  label.title = property.description;
  const note = span('hint', 'Too long to edit here');
  const element = make(
    'div',
    {className: 'field', 'data-key': key},
    label,
    editor.element,
    note,
    why,
  );
  return {
    element,
    /** @param {Json[]} all */
    show(all) {
      const values = all[all.length - 1];
      const value = values[key];
      note.hidden = !(editor.element.hidden = value === undefined || Boolean(value?.omitted));
      if (note.hidden) editor.show(value, values);
      element.classList.toggle('dimmed', !applies(property, values));
      const isSet = 'default' in property && describe(value) !== describe(property.default);
      element.classList.toggle('set', isSet);
      const text = JSON.stringify(value);
      element.classList.toggle(
        'mixed',
        all.some((other) => JSON.stringify(other[key]) !== text),
      );
    },
  };
}

/** Live fields or outputs, which only a run has. @param {string} title @param {(key: string) => HTMLElement | undefined} makeWhy */
export function makeReadings(title, makeWhy) {
  const rows = div('rows');
  const element = div('readings', make('h4', {}, title), rows);
  const showRows = keptList(
    rows,
    (/** @type {[string, unknown]} */ [name]) => name,
    ([name]) => {
      const reading = span('reading');
      return {
        element: make(
          'div',
          {className: 'field', 'data-live': name},
          span('label', labelOf(name)),
          reading,
          makeWhy(name),
        ),
        show: ([, value]) => fill(reading, describe(value) || '–'),
      };
    },
  );
  return {
    element,
    /** @param {Json} [values] */
    show(values = {}) {
      element.hidden = !Object.keys(values).length;
      showRows(Object.entries(values));
    },
  };
}
