# The pages that the help tool serves, in the order that it lists them.
help_pages = files(
  'editing.md',
  'scene-files.md',
  'durability.md',
  'project-files.md',
  'playing.md',
  'time-travel.md',
  'recorded-tests.md',
  'playtests.md',
  'turns-and-triggers.md',
  'card-games.md',
  'tables.md',
  'movement.md',
  'tiled.md',
  'seats.md',
  'seeing.md',
  'inspector.md',
  'connecting.md',
  'command-line.md',
  'scripts.md',
  'lua.md',
  'doors.md',
  'checks.md',
  'adding-a-tool.md',
  'testing.md',
)

embedded_docs = custom_target(
  input: help_pages,
  output: 'embedded_docs.c',
  command: [embed, 'docs', '@OUTDIR@', meson.current_source_dir(), '@INPUT@'],
)
