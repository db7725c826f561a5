cli_sources = files(
  'call.c',
  'check.c',
  'cli.c',
  'config.c',
  'export.c',
  'host.c',
  'lua_types.c',
  'new.c',
  'playtest.c',
  'playtest_text.c',
  'scene_schema.c',
  'schema.c',
  'serve.c',
  'solve.c',
  'test.c',
)

embedded_editor = custom_target(
  input: files(
    '../../schema/editor/prefab.schema.json',
    '../../schema/editor/scene.schema.json',
    '../../schema/editor/settings.json',
  ),
  output: 'embedded_editor.c',
  command: [embed, 'editor', '@OUTDIR@', meson.project_source_root() / 'schema/editor', '@INPUT@'],
)

cli = declare_dependency(
  link_with: static_library('cli', cli_sources, embedded_editor, dependencies: [transport, components], c_args: version_argument),
  dependencies: [transport, components],
)
