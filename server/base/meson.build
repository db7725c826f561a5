base_sources = files(
  'arena.c',
  'base64.c',
  'buffer.c',
  'error.c',
  'json_writer.c',
  'libc.c',
  'map.c',
  'memory.c',
  'number.c',
  'spelling.c',
)
base_needs = [jansson, dependency('nettle'), utf8proc, xxhash, libm]

base = declare_dependency(
  link_with: static_library('base', base_sources, include_directories: includes, dependencies: base_needs),
  include_directories: includes,
  dependencies: base_needs,
)
