// playtest's vary, coverage, flags, variables and budgetSeconds.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {ticTacToeEnds, ticTacToeFiles} from '../support/board_games.js';
import {runProgram, shareServer} from '../support/harness.js';

const files = {
  ...ticTacToeFiles,
  'Tables/Cards.csv': 'Name,Value,Count\nImp,1,1\nGolem,4,1\nGhost,2,0\n',
  'Scripts/Roll.lua': `local function unused() end
local function roll(sides) return math.random(sides) end
return {values = {sides = 2, look = 1},
  start = function(self) self.rolled = roll(self.sides); Game.Send(self.rolled == 1 and "Won" or "Lost") end,
  update = function(self) Game.Send(self.rolled == 1 and "Won" or "Lost") end,
  on = {Won = function(self) end, Never = function(self) unused() end}}`,
  'Dice.scene.json': {entities: [
    {name: 'Die', components: [{type: 'Script', file: 'Roll'}]},
    {name: 'Boss', components: [{type: 'Health', max: 5}]},
    {name: 'Deck', components: [{type: 'Deck', table: 'Cards', shuffleOnStart: false}]},
  ]},
  'Prefabs/Imp.prefab.json': {format: 1, entity: {name: 'Imp', components: [{type: 'Health', max: 2}], children: [{name: 'Tail', components: [{type: 'Health', max: 1}]}]}},
  'Prefabs/Nest.prefab.json': {format: 1, entity: {children: [{name: 'Nested', prefab: 'Imp'}]}},
  'Lair.scene.json': {entities: [
    {name: 'Placed', prefab: 'Imp'},
    {name: 'Own', prefab: 'Imp', components: [{type: 'Health', max: 30}]},
    {prefab: 'Nest'},
    {components: [{type: 'Spawner', prefab: 'Imp', count: 1}]},
  ]},
  'Attic.scene.json': {entities: []},
  'Unrelated.scene.json': {entities: []},
  'House.scene.json': {
    onLoad: 'ask',
    scripts: {
      ask: [{action: 'SHOW_DIALOG', text: 'Well?', choices: [{text: 'Yes'}, {text: 'No', then: [{action: 'RUN_SCRIPT', script: 'sulk'}]}]}],
      sulk: [{action: 'SHOW_DIALOG', text: 'Hm.'}],
    },
    entities: [
      {name: 'Die', components: [{type: 'Script', file: 'Roll'}]},
      {name: 'Deck', components: [{type: 'Deck', table: 'Cards', shuffleOnStart: false}]},
      {name: 'Hand', components: [{type: 'Hand', startWith: 2}]},
      {name: 'Table', components: [{type: 'PlayZone'}]},
      {name: 'Stairs', components: [{type: 'Trigger', message: 'Won', do: 'SetFlag', with: 'Lucky'}, {type: 'Trigger', message: 'Never', do: 'LoadScene', with: 'Attic'}]},
    ],
  },
};
const server = shareServer({files});
const dice = {scene: 'Dice', until: [{message: 'Won'}, {message: 'Lost'}]};
const sides = {entity: 'Die', field: 'Script.values.sides', values: [2, 20]};
const house = {scene: 'House', games: 6, bot: 'first', until: [{entity: 'Table', field: 'count', value: 2}, {message: 'Never'}], coverage: true};

function merged(words, shards) {
  const input = Array.from({length: shards}, (_, i) => runProgram(['playtest', ...words, '--project', server.folder, '--shard', `${i + 1}/${shards}`]).stdout).join('');
  return JSON.parse(runProgram(['playtest', '--merge', '--json'], {input}).stdout);
}

test('vary_plays_each_combination_and_changes_nothing', async () => {
  const vary = [{entity: 'Boss', field: 'Health.max', values: [8, 12]}, {table: 'Cards', row: 'Golem', column: 'Value', values: [2, 7.5]}];
  const measure = [{entity: 'Boss', field: 'Health.current'}, {entity: 'Golem', field: 'Card.value'}];
  const means = ({readings}) => readings.map(({mean}) => mean);
  const {variants} = await server.call('playtest', {...dice, games: 3, vary, measure});
  assert.deepEqual(variants.map(({values}) => values), [[8, 2], [8, 7.5], [12, 2], [12, 7.5]]);
  assert.deepEqual(variants.map(means), variants.map(({values}) => values));
  const plain = await server.call('playtest', {...dice, games: 3, measure});
  assert.deepEqual(means(plain), [5, 4]);
  for (const variant of variants) assert.deepEqual([variant.outcomes, variant.unfinished], [plain.outcomes, 0]);
});

test('vary_reaches_each_copy_of_a_prefab_that_has_no_value_of_its_own', async () => {
  const vary = [{prefab: 'Imp', field: 'Health.max', values: [7, 9]}, {prefab: 'Imp', entity: 'Tail', field: 'Health.max', values: [4]}];
  const measure = ['/Imp', 'Placed', 'Nested', 'Own', 'Own/Tail'].map((entity) => ({lua: `Game.Find("${entity}") and Game.Find("${entity}").Health.current`}));
  const lair = {scene: 'Lair', games: 1, until: [{field: 'frame', value: 200}], measure};
  const means = ({readings}) => readings.map(({mean}) => mean);
  assert.deepEqual((await server.call('playtest', {...lair, vary})).variants.map(means), [[7, 7, 7, 30, 4], [9, 9, 9, 30, 4]]);
  assert.deepEqual(means(await server.call('playtest', lair)), [2, 2, 2, 30, 1]);
});

test('only_a_difference_beyond_chance_is_listed', async () => {
  const vary = [sides, {...sides, field: 'Script.values.look', values: [1, 2]}];
  const report = await server.call('playtest', {...dice, games: 100, vary});
  const change = Number((report.variants[2].outcomes[0].share - report.variants[0].outcomes[0].share).toFixed(4));
  assert.equal(report.comparisons, 12);
  assert.deepEqual(report.differences.map(({variants, outcome, change}) => [variants, outcome, change]), [[[0, 2], 0, change], [[1, 3], 0, change], [[0, 2], 1, -change], [[1, 3], 1, -change]]);
  assert.deepEqual((await server.call('playtest', {...dice, games: 4, vary})).differences, []);

  const always = {...dice, vary: [{entity: 'Boss', field: 'Health.max', values: [1, 3]}], measure: [{entity: 'Boss', field: 'Health.max'}]};
  assert.deepEqual((await server.call('playtest', {...always, games: 8})).differences, [{variants: [0, 1], reading: 0, change: 2, p: 0.007813}]);
  assert.deepEqual((await server.call('playtest', {...always, games: 7})).differences, []);
});

test('a_variant_that_names_nothing_is_an_error', async () => {
  const cases = [
    [{...sides, entity: 'Dye'}, /vary\[0\].*"Die"/],
    [{entity: 'Boss', field: 'Health.mox', values: [1]}, /"max"/],
    [{entity: 'Boss', field: 'Health.max', values: [1, 'many']}, /vary\[0\].*many/],
    [{table: 'Cards', row: 'Golum', column: 'Value', values: [1]}, /"Golem"/],
    [{table: 'Cards', row: 'Golem', column: 'Value', values: [1, 'many']}, /variants\[1\].*many/],
    [{...sides, field: 'Script.values.sids'}, /sids/],
    [{entity: 'Imp2', field: 'Health.max', values: [1]}, /give "prefab"/],
    [{prefab: 'Imq', field: 'Health.max', values: [1]}, /Imp/],
    [{prefab: 'Imp', entity: 'Tale', field: 'Health.max', values: [1]}, /Tail/],
    [{prefab: 'Imp', scene: 'Lair', field: 'Health.max', values: [1]}, /in place of `scene`/],
    [{...sides, values: []}, /Expected/],
    [{...sides, values: [...Array(65).keys()]}, /more than 64/],
  ];
  for (const [entry, words] of cases) assert.match((await server.fails('playtest', {...dice, games: 1, vary: [entry]})).message, words);
});

test('never_lists_what_no_game_reached', async () => {
  const {never, unfinished} = await server.call('playtest', house);
  assert.equal(unfinished, 0);
  assert.deepEqual(never, [
    {kind: 'scene', name: 'Attic'},
    {kind: 'card', name: 'Ghost', file: 'Tables/Cards.csv'},
    {kind: 'trigger', name: 'Stairs', scene: 'House', message: 'Never'},
    {kind: 'choice', name: 'No', scene: 'House', script: 'ask'},
    {kind: 'script', name: 'sulk', scene: 'House'},
    {kind: 'function', name: 'on.Never', file: 'Scripts/Roll.lua', line: 6},
    {kind: 'function', name: 'unused', file: 'Scripts/Roll.lua', line: 1},
  ]);
  const hashes = async (coverage) => (await server.call('playtest', {...house, coverage, measure: [{field: 'hash'}]})).readings;
  assert.deepEqual(await hashes(true), await hashes(false));
});

test('games_start_with_the_flags_and_variables', async () => {
  const measure = [{field: 'flags.Lucky'}, {field: 'variables.gold'}];
  const {readings, warnings} = await server.call('playtest', {...dice, games: 2, flags: ['Lucky'], variables: {gold: 5}, measure});
  assert.deepEqual(readings.map(({mean}) => mean), [1, 5]);
  assert.deepEqual(warnings.map(({message}) => /^variables: .*gold/.test(message)), [true]);
});

test('a_budget_reports_the_first_games', async () => {
  const random = {scene: 'TicTacToe', until: ticTacToeEnds};
  const {stopped, ...report} = await server.call('playtest', {...random, games: 1_000_000, budgetSeconds: 0.3});
  assert.equal(stopped, 'budget');
  if (report.games) assert.deepEqual(await server.call('playtest', {...random, games: report.games}), report);

  const none = await server.call('playtest', {...random, games: 2, bot: 'search', think: 1_000_000, budgetSeconds: 0.01});
  assert.deepEqual([none.stopped, none.games, none.outcomes[0].games], ['budget', 0, 0]);
  assert.equal((await server.call('playtest', {...random, games: 2, budgetSeconds: 100})).stopped, undefined);
});

test('shards_merge_into_the_same_report', async () => {
  const until = JSON.stringify(house.until);
  assert.deepEqual(
    merged(['House', '--games', '6', '--bot', 'first', '--until', until, '--coverage', '--flags', 'Lucky', '--vary', JSON.stringify([sides])], 3),
    await server.call('playtest', {...house, flags: ['Lucky'], vary: [sides]}),
  );
  const words = ['TicTacToe', '--until', JSON.stringify(ticTacToeEnds), '--bots', 'X=search,O=random'];
  assert.deepEqual(
    merged([...words, '--games', '4', '--think', '5'], 2),
    await server.call('playtest', {scene: 'TicTacToe', games: 4, until: ticTacToeEnds, bots: {X: 'search', O: 'random'}, think: 5}),
  );
  const cut = merged([...words, '--games', '4', '--think', '1000000', '--budget-seconds', '0.01'], 2);
  assert.deepEqual([cut.stopped, cut.games], ['budget', 0]);
});

test('the_command_line_prints_variants_and_coverage', () => {
  const {stdout} = runProgram(['playtest', 'Dice', '--project', server.folder, '--games', '100', '--until', 'Won,Lost', '--vary', JSON.stringify(sides), '--coverage']);
  assert.match(stdout, /^with \[20\]$[^]*^more than chance\nWon +-\d+\.0 points from \[2\] to \[20\]$[^]*^function on.Never, file Scripts\/Roll.lua$/m);
});
