import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {makeProject, program, runProgram, startServer} from '../support/harness.js';

const folder = makeProject();
const ping = '{"jsonrpc":"2.0","id":1,"method":"ping"}';
const pong = '{"jsonrpc":"2.0","id":1,"result":{}}\n';

test('stdin_and_stdout_may_be_files_pipes_or_closed', () => {
  const scratch = makeProject({requests: `${ping}\n${ping}`});
  for (const [script, expected] of [
    ['"$0" serve "$1" <requests >replies && cat replies', pong + pong],
    ['cat requests | "$0" serve "$1" | cat', pong + pong],
    ['"$0" serve "$1" </dev/null', ''],
    ['"$0" serve "$1" <&-', ''],
    ['"$0" serve "$1" <requests >&-', ''],
  ]) {
    const {status, stdout, stderr} = spawnSync('sh', ['-c', script, program, folder], {cwd: scratch, encoding: 'utf8'});
    assert.deepEqual({status, stdout, stderr}, {status: 0, stdout: expected, stderr: ''}, script);
  }
});

const hasScript = spawnSync('script', ['--version']).status === 0;

test('stdin_may_be_a_terminal', {skip: !hasScript}, () => {
  const command = `'${program}' serve '${folder}'`;
  const {status, stdout} = spawnSync('script', ['-qec', command, '/dev/null'], {input: `${ping}\n`, encoding: 'utf8'});
  assert.equal(status, 0);
  assert.ok(stdout.includes(pong.trim()), stdout);
});

test('a_server_whose_client_stops_listening_ends', async () => {
  const server = await startServer({folder});
  server.child.stdout.destroy();
  server.write(ping);
  assert.equal(await server.exited, 0, server.stderr);
});

test('call_prints_the_reply_and_fails_with_the_error', () => {
  const call = (words, input) => {
    const {status, stdout} = runProgram(['call', ...words], {cwd: folder, input});
    return [status, JSON.parse(stdout).error?.code ?? JSON.parse(stdout).text.split('\n')[0]];
  };
  assert.deepEqual(call(['help', '{"topic": "tables"}']), [0, '# Tables']);
  assert.deepEqual(call(['--project=.', 'help', '-'], '{"topic": "tables"}'), [0, '# Tables']);
  assert.deepEqual(call(['help', '{"topic": []}']), [1, 'invalid_argument']);
  assert.deepEqual(call(['help', '{topic']), [1, 'invalid_argument']);
  assert.deepEqual(call(['help', '[]']), [1, 'invalid_argument']);
  assert.deepEqual(call(['hlep']), [1, 'not_found']);
  assert.deepEqual(call(['help', '--project', 'nowhere']), [1, 'not_found']);
});

test('a_wrong_command_line_says_what_would_work', () => {
  for (const [words, status, message] of [
    [['srve'], 2, /Did you mean "serve"/],
    [['serve', '--readonly'], 2, /Did you mean "--read-only"/],
    [['serve', 'a', 'b'], 2, /"b" is one word too many/],
    [['serve', '--listen'], 2, /--listen needs a value/],
    [['serve', '--listen', '70000'], 1, /from 0 to 65535/],
    [['serve', '--no-stdio'], 1, /--no-stdio needs --listen/],
    [['serve', 'nowhere'], 1, /Can't open the project "nowhere"/],
    [['config'], 2, /CLIENT is missing/],
    [['config', 'notepad'], 1, /claude-code/],
  ]) {
    const result = runProgram(words, {cwd: folder});
    assert.deepEqual([result.status, result.stdout], [status, ''], words.join(' '));
    assert.match(result.stderr, message);
  }
});

test('config_names_this_program_and_the_project', () => {
  const project = path.join(makeProject(), 'my "best" game');
  fs.mkdirSync(project);
  const config = (client) => runProgram(['config', client], {cwd: project}).stdout;
  const entry = {command: fs.realpathSync(program), args: ['serve', project, '--brief']};
  assert.deepEqual(JSON.parse(config('claude-code')), {mcpServers: {diorama: {type: 'stdio', ...entry}}});
  assert.deepEqual(JSON.parse(config('claude-desktop')), {mcpServers: {diorama: entry}});
  assert.deepEqual(JSON.parse(config('cursor')), {mcpServers: {diorama: entry}});
  assert.deepEqual(JSON.parse(config('vscode')), {servers: {diorama: {type: 'stdio', ...entry}}});
  const [command, quoted] = [entry.command, project].map((text) => JSON.stringify(text));
  assert.equal(config('codex'), `[mcp_servers.diorama]\ncommand = ${command}\nargs = ["serve", ${quoted}, "--brief"]\n`);
});
