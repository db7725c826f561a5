// What needs Linux stays in server/os. The compiler refuses most of it elsewhere, since the rest is
// built as POSIX alone; this finds what glibc declares all the same, and what hides in a string.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {root} from '../support/harness.js';

const linuxOnly = new RegExp([
  /\b_(GNU|DEFAULT|BSD)_SOURCE\b|\b__(linux|GLIBC)__\b/,
  /"\/(proc|sys)\/|\.so(\.\d|")/,
  /<(linux\/\w+|malloc|endian|byteswap|features|sys\/(epoll|eventfd|inotify|prctl|random|sendfile|signalfd|syscall|timerfd))\.h>/,
  /\b(SO_PEERCRED|SOCK_CLOEXEC|SOCK_NONBLOCK|O_PATH|O_TMPFILE|AT_EMPTY_PATH|RLIMIT_\w+|sun_path|d_type|st_[amc]tim)\b/,
  /\b(accept4|pipe2|dup3|openat2|flock|dlopen|mallopt|getrandom|getentropy|mkostemp|reallocarray)\(/,
  /\b(strchrnul|memrchr|mempcpy|qsort_r|v?asprintf|strverscmp|pthread_\w+_np)\(/,
].map(({source}) => source).join('|'));

const sources = (folder) => fs.readdirSync(path.join(root, folder), {withFileTypes: true}).flatMap((entry) =>
  entry.isDirectory() ? sources(`${folder}/${entry.name}`) : /\.[ch]$/.test(entry.name) ? [`${folder}/${entry.name}`] : []);

const linesWith = (pattern, files) => files.flatMap((file) => fs.readFileSync(path.join(root, file), 'utf8').split('\n')
  .flatMap((line, i) => pattern.test(line) ? [`${file}:${i + 1}: ${line.trim()}`] : []));

test('only_server_os_names_what_is_particular_to_linux', () => {
  const portable = ['server', 'components', 'schema'].flatMap(sources).filter((file) => !file.startsWith('server/os/'));
  assert.deepEqual(linesWith(linuxOnly, portable), []);
  assert.notDeepEqual(linesWith(linuxOnly, sources('server/os')), []);
});

test('what_plays_a_game_needs_nothing_of_the_system', () => {
  const files = ['server/base', 'server/engine', 'components'].flatMap(sources);
  assert.deepEqual(linesWith(/#include ("os\/|<(uv|unistd|fcntl|signal|dlfcn|sys\/(?!param)\w+)\.h>)/, files), []);
});
