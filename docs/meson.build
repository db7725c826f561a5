# The pages that an agent needs to make games, in the order that the help tool lists them.
help_pages = files(
  'tutorial.md',
  'quickstart.md',
  'recipes.md',
  'finishing.md',
  'editing.md',
  'scene-files.md',
  'durability.md',
  'project-files.md',
  'playing.md',
  'time-travel.md',
  'recorded-tests.md',
  'playtests.md',
  'bots.md',
  'solving.md',
  'export.md',
  'turns-and-triggers.md',
  'card-games.md',
  'board-games.md',
  'tables.md',
  'movement.md',
  'platformers.md',
  'physics.md',
  'tiled.md',
  'ldtk.md',
  'seats.md',
  'pictures.md',
  'effects.md',
  'sound.md',
  'menus.md',
  'seeing.md',
  'inspector.md',
  'connecting.md',
  'replies.md',
  'command-line.md',
  'scripts.md',
  'steps.md',
  'lua.md',
  'lua-space.md',
  'doors.md',
  'checks.md',
  'limits.md',
)

embedded_docs = custom_target(
  input: help_pages,
  output: 'embedded_docs.c',
  command: [embed, 'docs', '@OUTDIR@', meson.current_source_dir(), '@INPUT@'],
)

manual_folder = get_option('datadir') / 'doc/diorama'
install_man('diorama.1')
install_subdir('.', install_dir: manual_folder, exclude_files: ['meson.build', 'diorama.1'])
