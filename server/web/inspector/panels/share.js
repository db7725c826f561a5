// Handing a game to others: as one web page, or as a link for each seat.
import {report} from '../../common/client.js';
import {button, div, make, notify, option} from '../../common/dom.js';
import {refusal} from '../session.js';
import {splitNames} from '../words.js';
import {linesOf} from './conditions.js';
import {addJobPanel, conditionsEntry, labelled, linesField, listWarnings, makeJob, openScene} from './job.js';
import {download, printSize} from './project_file.js';

/** @typedef {import('../session.js').Session} Session */

/** "TEAM: BOT". @param {string} line */
function parseBot(line) {
  const [, team, bot] = /^(.+?) *: *(.+)$/.exec(line) ?? [];
  if (!bot) throw refusal(`“${line}” is not TEAM: BOT, as in “Yellow: search”.`);
  return [team, bot];
}

/** The teams that bots play, and the endings that a search bot plays toward. @param {Session} session */
function botsEntry(session) {
  const field = linesField('Yellow: search');
  const until = conditionsEntry(session, 'The search bot’s endings', 'Or TEAM wins: CONDITION.');
  const hint = 'One to a line: a team, and random, first, search or a Lua file.';
  return {
    element: div('job', div('entries', labelled('Bots', field, hint), until.element)),
    offerMessages: until.offerMessages,
    /** @returns {{bots?: Record<string, string>, until?: Json[]}} */
    read() {
      const [bots, endings] = [linesOf(field.value).map(parseBot), until.read()];
      if (!bots.length) return {};
      return {bots: Object.fromEntries(bots), until: endings.length ? endings : undefined};
    },
  };
}

/** @param {Session} session @param {ReturnType<typeof botsEntry>} bots */
function makeExport(session, bots) {
  const title = make('input', {placeholder: 'The scene’s name'});
  const ending = make(
    'select',
    {},
    option('html', 'One web page'),
    option('zip', 'A zip, for itch.io'),
  );
  const undo = make('input', {type: 'checkbox'});
  const fields = [
    labelled('Title', title),
    labelled('As', ending),
    labelled('Players may undo', undo),
  ];
  return makeJob(session, 'Export', fields, async (call) => {
    const scene = openScene(session);
    const {path, bytes, warnings} = await call('project_export', {
      scene,
      path: `Export/${scene?.split('/').at(-1)}.${ending.value}`,
      title: title.value,
      undo: undo.checked,
      ...bots.read(),
    });
    const save = button('Download', () => download(session.client, path).catch(report));
    return [make('p', {}, `Wrote ${path}, ${printSize(bytes)}.`, save), ...listWarnings(warnings)];
  });
}

/** @param {[team: string, link: string]} seat */
function makeLink([team, href]) {
  const field = make('input', {
    className: 'code',
    readOnly: true,
    value: href,
    'aria-label': `Link for ${team}`,
  });
  async function copy() {
    field.select();
    // A page that is not on this machine has no clipboard.
    const isCopied = await navigator.clipboard?.writeText(href).then(
      () => true,
      () => false,
    );
    notify(isCopied ? `Copied the link for ${team}.` : 'Press Ctrl+C to copy it.', 'done');
  }
  const link = make(
    'a',
    {href, target: '_blank', rel: 'noreferrer', title: 'Play in a new tab'},
    team,
  );
  return div(
    'seat',
    link,
    field,
    button('Copy', copy, {'aria-label': `Copy the link for ${team}`}),
  );
}

/** @param {Session} session */
export function addShare(session) {
  const bots = botsEntry(session);
  const teams = make('input');
  /** Those that a Multiplayer or a TurnOrder names. */
  async function offerTeams() {
    const find = (/** @type {string} */ component) =>
      session.client.call('entity_find', {
        scene: openScene(session),
        component,
        fields: [`${component}.teams`],
        limit: 1,
      });
    const replies = await Promise.all(['Multiplayer', 'TurnOrder'].map(find));
    teams.placeholder = replies.map(({entities}) => entities[0]?.values[0]).find(Boolean) ?? '';
  }
  const seats = makeJob(
    session,
    'Make links',
    [labelled('Teams', teams, 'With commas between them.')],
    async (call) => {
      const opponents = bots.read();
      const taken = Object.keys(opponents.bots ?? {}).map((team) => team.toLowerCase());
      const seats = teams.value
        ? splitNames(teams.value)
        : splitNames(teams.placeholder).filter((team) => !taken.includes(team.toLowerCase()));
      if (!seats.length) throw refusal('Name the teams that people will play.');
      const scene = openScene(session);
      const {run, links = {}} = await call('game_start', {scene, seats, ...opponents});
      const isLocal = /^http:\/\/(127\.|localhost|\[::1\])/.test(Object.values(links)[0]);
      const reach = isLocal
        ? ' These work only on this machine. For others, start the server with --listen HOST:PORT.'
        : '';
      return [
        ...Object.entries(links).map(makeLink),
        make('p', {className: 'hint'}, `They last until ${scene}’s run ${run} is stopped.${reach}`),
      ];
    },
  );
  const heading = (/** @type {string} */ text) => make('h2', {}, text);
  addJobPanel(
    session,
    'Share',
    async () => void (await Promise.all([offerTeams(), bots.offerMessages()])),
    heading('A game to keep, which plays offline'),
    makeExport(session, bots),
    heading('A game over the network, with a link for each team'),
    seats,
    heading('Opponents, for either'),
    bots.element,
  );
}
