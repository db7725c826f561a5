// A playtest of the open scene, as charts. Each seed in them opens as a run.
import {button, describe, div, make, notify, option, span} from '../../common/dom.js';
import {linesOf, parseReading, printCondition, printReading} from './conditions.js';
import {addJobPanel, conditionsEntry, countField, labelled, linesField, makeJob, openScene} from './job.js';

/** @typedef {(seed: number) => HTMLElement} SeedButton @typedef {import('../../common/dom.js').Child} Child */

const COLORS = ['#6FD6A8', '#F08A7B', '#8FA8FF', '#F0B860', '#C79BF2', '#63C7DE'];
const NEITHER = '#7C859A';

/** @param {number} share */
const percent = (share) => `${Math.round(share * 1000) / 10}%`;

/** A mark on a scale from 0 to 1. @param {string} className @param {number} from @param {number} to @param {string} [color] */
function mark(className, from, to, color) {
  const element = span(className);
  Object.assign(element.style, {left: `${100 * from}%`, width: `${100 * (to - from)}%`});
  if (color) element.style.background = color;
  return element;
}

/** @param {string} name @param {Child[]} marks @param {string} figure @param {Child[]} [seeds] */
const chartRow = (name, marks, figure, seeds = []) =>
  make(
    'div',
    {className: 'chart-row', role: 'group', 'aria-label': name},
    make('span', {className: 'name', title: name}, name),
    div('scale', ...marks),
    span('figure', figure),
    div('seeds', ...seeds),
  );

/** @param {string} title @param {string} caption @param {Child[]} rows */
const chart = (title, caption, rows) =>
  rows.length > 0 &&
  make('figure', {}, make('figcaption', {}, make('h4', {}, title), span('hint', caption)), ...rows);

/** @param {Json} report @param {SeedButton} seed */
function chartOutcomes(report, seed) {
  const {games, outcomes} = report;
  const rows = outcomes.map((/** @type {Json} */ outcome, /** @type {number} */ i) => {
    const [low, high] = outcome.interval;
    return chartRow(
      printCondition(outcome.condition),
      [mark('fill', 0, outcome.share, COLORS[i % COLORS.length]), mark('whisker', low, high)],
      `${percent(outcome.share)} (${outcome.games})`,
      outcome.examples.map(seed),
    );
  });
  for (const name of ['Unfinished', 'Stuck']) {
    const [count, examples] = ['', 'Examples'].map((end) => report[name.toLowerCase() + end]);
    const bar = mark('fill', 0, count / games, NEITHER);
    if (count)
      rows.push(chartRow(name, [bar], `${percent(count / games)} (${count})`, examples.map(seed)));
  }
  return chart('Outcomes', 'The line is the 95% interval.', rows);
}

/** @param {Json} report @param {SeedButton} seed @returns {Child[]} */
const listWhyStuck = ({whyStuck}, seed) =>
  (whyStuck?.commonest ?? []).map((/** @type {Json} */ {value, games, example}) =>
    make('p', {className: 'caution'}, `${games} stuck: ${value}`, seed(example)),
  );

/** @param {string} name @param {Json} spread @param {SeedButton} seed */
function spreadRow(name, {min, p10, median, p90, max, minSeed, maxSeed}, seed, unit = 1) {
  const at = (/** @type {number} */ value) => (max > min ? (value - min) / (max - min) : 0.5);
  const [least, middle, most] = [min, median, max].map((value) =>
    describe(Math.round((100 * value) / unit) / 100),
  );
  const marks = [
    mark('whisker', at(min), at(max)),
    mark('fill', at(p10), at(p90), COLORS[2]),
    mark('median', at(median), at(median)),
  ];
  return chartRow(name, marks, `${least} · ${middle} · ${most}`, [seed(minSeed), seed(maxSeed)]);
}

/** @param {Json} report @param {SeedButton} seed */
function chartReadings({games, fps, length, readings = []}, seed) {
  /** @type {Json[]} */
  const all = readings;
  const spreads = all
    .filter(({median}) => median != null)
    .map((each) => spreadRow(printReading(each.reading), each, seed));
  if (length?.median != null) spreads.unshift(spreadRow('Seconds', length, seed, fps));
  const counts = all.map(({reading, commonest = []}) =>
    chart(
      printReading(reading),
      'Its commonest values.',
      commonest.map((/** @type {Json} */ each) =>
        chartRow(
          describe(each.value),
          [mark('fill', 0, each.games / games, COLORS[2])],
          `${percent(each.games / games)} (${each.games})`,
          [seed(each.example)],
        ),
      ),
    ),
  );
  const caption =
    'Least · median · most, with the seeds of the ends. The box holds the middle 80% of games.';
  return [chart('At the end', caption, spreads), ...counts];
}

/** @param {Json} report */
function chartMoves({moves = []}) {
  const rows = moves.map((/** @type {Json} */ {move, games, shares}) => {
    let end = 0;
    const marks = shares.map((/** @type {number} */ share, /** @type {number} */ i) =>
      mark('fill', end, (end += share), COLORS[i % COLORS.length]),
    );
    return chartRow(move, marks, `${percent(shares[0] ?? 0)} of ${games}`);
  });
  return chart('Moves', 'The outcomes of the games in which the bot made each.', rows);
}

/** @param {import('../session.js').Session} session @param {import('../stage.js').Stage} stage */
export function addPlaytest(session, stage) {
  const until = conditionsEntry(session, 'A game ends on');
  const measure = linesField('Hero:Health.current');
  const [games, maxSeconds] = [countField(100, 1), countField(600, 1)];
  const bot = make('input', {value: 'random', required: true, list: 'bots'});
  const bots = make(
    'datalist',
    {id: 'bots'},
    ...['random', 'first', 'idle', 'search'].map((name) => option(name)),
  );
  const fields = [
    until.element,
    labelled('Measure', measure, 'One to a line: ENTITY:FIELD.'),
    labelled('Games', games),
    labelled('Seconds for each', maxSeconds),
    labelled('Bot', bot),
    bots,
  ];
  /** @param {string | undefined} scene */
  const revisionOf = (scene) => session.project.scenes.find(({name}) => name === scene)?.revision;

  const job = makeJob(session, 'Playtest', fields, async (call) => {
    const game = {
      scene: openScene(session),
      bot: bot.value.trim(),
      until: until.read(),
    };
    const revision = revisionOf(game.scene);
    const report = await call('playtest', {
      ...game,
      games: games.valueAsNumber,
      maxSeconds: maxSeconds.valueAsNumber,
      measure: linesOf(measure.value).map(parseReading),
    });
    /** @param {number} seed */
    async function open(seed) {
      // Only a bot that looks ahead needs to know the goal.
      if (
        !(await session.startRun('game_start', {
          ...game,
          seed,
          until: game.bot === 'search' ? game.until : undefined,
        }))
      )
        return;
      stage.reveal();
      if (revision !== revisionOf(game.scene))
        notify(
          `${game.scene} was edited after the playtest, so this game may go another way.`,
          'warning',
        );
    }
    /** @type {SeedButton} */
    const seed = (seed) =>
      button(String(seed), () => open(seed), {
        className: 'seed',
        title: 'Open this game as a run',
        'aria-label': `Open seed ${seed}`,
      });
    /** @type {Json[]} */
    const warnings = report.warnings ?? [];
    return [
      make('h2', {}, `${report.games} games of ${report.scene}`),
      ...warnings.map(({message, examples = []}) =>
        make('p', {className: 'caution'}, message, ...examples.map(seed)),
      ),
      chartOutcomes(report, seed),
      ...listWhyStuck(report, seed),
      ...chartReadings(report, seed),
      chartMoves(report),
    ];
  });
  addJobPanel(session, 'Playtest', until.offerMessages, job);
}
