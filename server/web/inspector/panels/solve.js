// Asks game_solve about the open scene, or about the open run from where it is.
import {button, describe, div, make, option} from '../../common/dom.js';
import {
  addJobPanel,
  conditionsEntry,
  countField,
  labelled,
  listWarnings,
  makeJob,
  openScene,
} from './job.js';

const QUESTIONS = {
  reach: 'Can it be won?',
  deadEnds: 'Can a player get stuck?',
  bestPlay: 'Who wins with perfect play?',
};

/** @param {Json} answer */
function verdict({result, moves, isShortest, winner}) {
  const way = `${moves} ${moves === 1 ? 'move' : 'moves'}${isShortest ? ', and no fewer' : ''}`;
  /** @type {Record<string, string>} */
  const verdicts = {
    reached: `It can be won in ${way}.`,
    unreachable: 'It can’t be won.',
    found: `A player can be stuck after ${way}.`,
    none: 'A player can’t get stuck.',
    win: `${winner} wins.`,
    draw: 'It is a draw.',
  };
  return verdicts[result] ?? 'The search ended with no answer.';
}

/** @param {string} title @param {unknown[]} [items] */
const listed = (title, items = []) =>
  items.length > 0 &&
  div(
    'listed',
    make('h4', {}, title),
    make('ul', {}, ...items.map((item) => make('li', {}, describe(item)))),
  );

/** @param {import('../session.js').Session} session @param {import('../stage.js').Stage} stage */
export function addSolve(session, stage) {
  const until = conditionsEntry(
    session,
    'The goal, then any losses',
    'For perfect play, TEAM wins: CONDITION.',
  );
  const ask = make(
    'select',
    {},
    ...Object.entries(QUESTIONS).map(([name, words]) => option(name, words)),
  );
  const seconds = countField(20, 1);
  const every = make('input', {type: 'number', min: 1, step: 1, placeholder: 'As the game needs'});
  const isFromRun = make('input', {type: 'checkbox'});
  const fromRun = labelled('From the run’s frame', isFromRun);
  session.on(['target'], () => {
    fromRun.hidden = !session.target?.run;
    isFromRun.checked = false;
  });
  const fields = [
    until.element,
    labelled('Question', ask),
    labelled('Seconds to search', seconds),
    labelled('Frames to hold a key', every),
    fromRun,
  ];

  /** @param {string} run @param {number} [toFrame] */
  async function watch(run, toFrame) {
    if (!(await session.startRun('game_start', {replay: run, toFrame}))) return;
    stage.reveal();
    await session.perform('game_play', {playing: true});
  }

  const job = makeJob(session, 'Solve', fields, async (call) => {
    const run = isFromRun.checked ? session.target?.run : undefined;
    const scene = run ? undefined : openScene(session);
    const from = run ? (session.view?.presentFrame ?? session.view?.frame) : undefined;
    const answer = await call('game_solve', {
      scene,
      run,
      until: until.read(),
      ask: ask.value,
      every: every.valueAsNumber || undefined,
      budgetSeconds: seconds.valueAsNumber,
    });
    if (answer.run) session.claim(answer.run);
    const subject = scene ?? `run ${run}, from frame ${from}`;
    return [
      make('h2', {}, verdict(answer)),
      make(
        'p',
        {},
        `In ${subject}: ${answer.positions.toLocaleString('en')} positions${answer.complete ? ', which is all of them' : ''}.`,
      ),
      ...listWarnings([answer.why ?? [], answer.noRun ?? [], answer.warnings ?? []].flat()),
      answer.run && button('Watch it', () => watch(answer.run, from)),
      listed('The best first moves', answer.best),
      listed('It assumes', answer.assumes),
    ];
  });
  addJobPanel(session, 'Solve', until.offerMessages, job);
}
