// Why a value of the open run is what it is: game_explain's chain of causes.
import {coalesced} from '../../common/client.js';
import {button, describe, div, fill, keptList, make, span} from '../../common/dom.js';
import {addPanel} from '../layout.js';
import {runUri} from '../session.js';
import {parseReading, printReading} from './conditions.js';
import {makeJob} from './job.js';

/** @typedef {{entity?: number | string, field: string}} Reading */

const MAX_STORED = 100; // flags, and variables, that are listed

const questions = new EventTarget();

/**
 * It goes beside a value, and is nothing where no run is open.
 * @param {import('../session.js').Session} session @param {string} name
 * @param {() => Reading} reading is called when it is pressed
 */
export function whyButton(session, name, reading) {
  if (!session.target?.run) return undefined;
  const ask = () => questions.dispatchEvent(new CustomEvent('why', {detail: reading()}));
  return button('Why?', ask, {className: 'why quiet', 'aria-label': `Why ${name}?`});
}

/**
 * @param {import('../session.js').Session} session
 * @param {{seek(frame: number): void, openFile(path: string, line: number): unknown}} go
 */
export function addWhy(session, go) {
  /** @param {Json} cause @param {string} run */
  function makeCause({frame, text, entity, file, line}, run) {
    const look = () => {
      if (session.target?.run !== run) return;
      go.seek(frame);
      if (entity) session.select(entity.id);
    };
    return make(
      'li',
      {},
      button(String(frame), look, {className: 'seed', 'aria-label': `Go to frame ${frame}`}),
      span('sentence', text),
      file && button(`${file}:${line}`, () => go.openFile(file, line), {className: 'quiet code'}),
    );
  }

  const asked = make('input', {
    className: 'code',
    required: true,
    placeholder: 'ENTITY:FIELD, or variables.NAME',
    'aria-label': 'Value to explain',
  });
  const job = makeJob(session, 'Why?', [asked], async (call) => {
    const [run = '', reading] = [session.target?.run, parseReading(asked.value.trim())];
    const {
      frame,
      from,
      to,
      value,
      causes = [],
      whyNot,
    } = await call('game_explain', {run, ...reading});
    const show = (/** @type {unknown} */ value) => describe(value).slice(0, 200) || 'nothing';
    const subject = [
      session.entities.find(({id}) => `#${id}` === reading.entity)?.name ?? reading.entity,
      reading.field,
    ]
      .filter(Boolean)
      .join('’s ');
    const change =
      frame === null
        ? `is still ${show(value)}`
        : `went from ${show(from)} to ${show(to)} at frame ${frame}`;
    return [
      make('p', {className: 'verdict'}, `${subject} ${change}.`),
      make(
        'ol',
        {className: 'causes'},
        ...causes.map((/** @type {Json} */ cause) => makeCause(cause, run)),
      ),
      whyNot && make('p', {}, whyNot),
    ];
  });

  // A game's own values have no entity, so Properties does not show them.
  const stores = div('stores');
  const showStores = keptList(
    stores,
    (/** @type {Json} */ {field}) => field,
    ({field}) => {
      const reading = span('reading');
      return {
        element: div(
          'store',
          span('code', field),
          reading,
          whyButton(session, field, () => ({field})),
        ),
        show: ({value}) => fill(reading, describe(value)),
      };
    },
  );
  const readStores = coalesced(async () => {
    const run = session.target?.run;
    if (!run || !panel.isShown) return;
    const status = await session.client.read(runUri(run, 'status'));
    showStores(
      ['flags', 'variables'].flatMap((store) =>
        Object.entries(status[store] ?? {})
          .slice(0, MAX_STORED)
          .map(([name, value]) => ({field: `${store}.${name}`, value})),
      ),
    );
  }, session.rest);

  const panel = addPanel('why', 'Why', 'bottom', readStores);
  fill(panel.element, div('scroll', job, stores));
  panel.offer(false);
  session.on(['target'], () => {
    panel.offer(Boolean(session.target?.run));
    job.querySelector('.result')?.replaceChildren();
  });
  session.on(['target', 'change'], readStores);
  questions.addEventListener('why', (event) => {
    const {entity, field} = /** @type {CustomEvent<Reading>} */ (event).detail;
    asked.value = printReading({entity: entity && `#${entity}`, field});
    panel.show();
    asked.form?.requestSubmit();
  });
}
