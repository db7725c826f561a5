// node tests/bench/bench.js [ROW...]: prints Markdown tables. scripts/bench installs and builds first.
import os from 'node:os';

import {boards, tree} from './board_games.js';
import {bodies, grid, swarms, travel, walled} from './crowds.js';
import {edit, files} from './documents.js';
import {exported} from './exported.js';
import {growth} from './growth.js';
import {pyramid} from './physics.js';
import {calls, start} from './protocol.js';
import {movers, scripts, self} from './scripts.js';
import {areas, cards, crowd, idle, seek} from './simulation.js';
import {solver} from './solver.js';
import {waits} from './waits.js';

const benchmarks = {crowd, areas, walled, bodies, swarms, grid, travel, cards, boards, tree, solver, scripts, movers, self, pyramid, exported, files, calls, start, edit, seek, idle, waits, growth};
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks);
const unknown = chosen.find((name) => !Object.hasOwn(benchmarks, name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". What there is: ${Object.keys(benchmarks).join(', ')}.`);
  process.exit(2);
}

const printLine = (cells) => console.log(`| ${cells.join(' | ')} |`);

console.log(`${os.cpus().length} × ${os.cpus()[0].model}, Node ${process.version}`);
let header = '';
for (const name of chosen) {
  for await (const row of await benchmarks[name]()) {
    const columns = Object.keys(row);
    if (header !== columns.join()) {
      header = columns.join();
      console.log();
      printLine(columns);
      console.log(`${'|---'.repeat(columns.length)}|`);
    }
    printLine(Object.values(row));
  }
}
