// Today's program opens what each release stored, answers as it answered, and plays as it played.
import assert from 'node:assert/strict';
import {test} from 'node:test';
import {startServer} from '../support/harness.js';
import {Corrections} from './compare.js';
import {corrections} from './corrections.js';
import {replayGame} from './frames.js';
import {Release} from './release.js';
import {replayTranscript} from './transcript.js';

const SHOWN = 20;
const parts = [];

function report(found) {
  const show = (value) => JSON.stringify(value)?.slice(0, 300) ?? 'nothing';
  const lines = found.slice(0, SHOWN).map(({at, line, released, today}) => {
    return `${at}${line ? `  (line ${line})` : ''}\n  released: ${show(released)}\n  today:    ${show(today)}`;
  });
  return [`${found.length} differences. A wrong result that was corrected belongs in corrections.js.`, ...lines].join('\n');
}

/** A test that `replay` finds no differences but the corrected ones, and all of those. */
function testPart(part, replay) {
  parts.push(part);
  test(part, async (context) => {
    const own = new Corrections(corrections.filter((correction) => correction.part === part));
    const found = (await replay(own, context)).filter((difference) => !own.covers(difference));
    if (found.length) assert.fail(report(found));
    assert.deepEqual([...own.unused], [], 'these corrections correct nothing');
  });
}

for (const release of Release.all()) {
  for (const name of release.transcripts())
    testPart(`${release.name}/${name}`, () => replayTranscript(release, release.readLines(`${name}.jsonl`)));

  testPart(`${release.name}/games`, async (own, context) => {
    const server = await startServer({folder: release.copyProject()}, context);
    const found = await Promise.all(release.readLines('games.jsonl.br').map((game) => replayGame(server, game, own)));
    return found.flatMap((differences) => differences.slice(0, 3));
  });
}

test('a release is stored, and each correction names one of its parts and a reason', () => {
  assert.ok(parts.includes('fbe1aff/journal'));
  assert.deepEqual(corrections.filter(({part, why}) => !parts.includes(part) || !why), []);
});
