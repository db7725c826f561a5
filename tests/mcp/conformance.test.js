// The scenarios of the official conformance suite that need none of its own fixture tools.
import assert from 'node:assert/strict';
import {execFile} from 'node:child_process';
import path from 'node:path';
import test from 'node:test';
import {isBrief, root, shareServer} from '../support/harness.js';

const server = shareServer({flags: ['--listen', '0', '--no-auth']});

// The release of the suite that knows the 2026 protocol needs Node 22.
const node22 = parseInt(process.versions.node) >= 22 ? process.execPath : process.env.NODE22;

const skipUnless = (node, reason) => ({skip: isBrief || (!node && reason)});

async function run(node, suite, scenario) {
  const main = path.join(root, 'node_modules', suite, 'dist/index.js');
  const words = [main, 'server', '--url', `${await server.address()}mcp`, '--scenario', scenario];
  return new Promise((resolve) => execFile(node, words, {cwd: server.folder}, (_, out, err) => resolve(out + err)));
}

for (const scenario of ['server-initialize', 'ping', 'tools-list', 'dns-rebinding-protection'])
  test(scenario, skipUnless(parseInt(process.versions.node) >= 20, 'needs Node 20'), async () => {
    const output = await run(process.execPath, '@modelcontextprotocol/conformance', scenario);
    assert.match(output, /Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
  });

for (const [scenario, score] of [
  ['http-header-validation', '14/14'],
  ['caching', '8/8'],
  ['sep-2164-resource-not-found', '4/4'],
  ['server-stateless', '24/28'], // the other four call the suite's fixture tools
])
  test(scenario, skipUnless(node22, 'needs Node 22, as node or in $NODE22'), async () => {
    assert.match(await run(node22, 'conformance-2026', scenario), new RegExp(`Passed: ${score},`));
  });
