cli_sources = files(
  'call.c',
  'check.c',
  'cli.c',
  'config.c',
  'host.c',
  'lua_types.c',
  'new.c',
  'playtest.c',
  'playtest_text.c',
  'serve.c',
  'test.c',
)

cli = declare_dependency(
  link_with: static_library('cli', cli_sources, dependencies: [transport, components], c_args: version_argument),
  dependencies: [transport, components],
)
