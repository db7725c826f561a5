// node main.js NAME EXAMPLES: records the program $DIORAMA, with its folder of example scenes, as the
// release NAME. scripts/record-release calls it.
import assert from 'node:assert/strict';
import os from 'node:os';
import {Release} from '../release.js';
import {Session} from '../transcript.js';
import {recordGames} from './games.js';
import {makeStoredProject} from './project.js';
import {transcripts} from './transcripts.js';

const [name, examples] = process.argv.slice(2);
const release = new Release(name);
const {folder, ...handles} = await makeStoredProject(examples);
release.storeProject(folder);
for (const [file, bytes] of Object.entries(release.projectFiles()))
  assert.ok(!bytes.includes(folder) && !bytes.includes(`${os.tmpdir()}/`), `${file} holds a path of this machine`);

for (const [part, write] of Object.entries(transcripts)) {
  const session = new Session(release);
  const steps = [];
  const perform = async (step) => {
    steps.push({...step, reply: await session.perform(step)});
    return steps.at(-1).reply;
  };
  const expecting = (isError) => async (tool, args = {}, more = {}) => {
    const reply = await perform({tool, args, ...more});
    assert.equal('error' in reply, isError, `${tool} ${JSON.stringify(args)} gave ${JSON.stringify(reply)}`);
    return reply;
  };
  await write({perform, call: expecting(false), fails: expecting(true), files: Object.keys(session.stored), ...handles});
  await session.close();
  release.writeLines(`${part}.jsonl`, steps);
}

const called = release.transcripts().flatMap((part) => release.readLines(`${part}.jsonl`));
const {tools} = called.find(({method}) => method === 'tools/list').reply;
const unused = tools.filter((tool) => !called.some((step) => step.tool === tool.name && !step.reply.error));
assert.deepEqual(unused.map((tool) => tool.name), [], 'transcripts.js must use every tool');

release.writeLines('games.jsonl.br', await recordGames(release));
