project_sources = files(
  'asset_check.c',
  'asset_file.c',
  'assets.c',
  'document.c',
  'folder.c',
  'frozen.c',
  'history.c',
  'journal.c',
  'journal_file.c',
  'json_file.c',
  'library.c',
  'media_file.c',
  'mapped_files.c',
  'names.c',
  'names_dangling.c',
  'pack.c',
  'path.c',
  'picture_file.c',
  'prefab_set.c',
  'preload.c',
  'private_folder.c',
  'project.c',
  'request.c',
  'revision.c',
  'save.c',
  'scene_file.c',
  'sheet.c',
  'shelf.c',
  'sound_file.c',
  'table_file.c',
  'template.c',
  'text_file.c',
  'tiled/cells.c',
  'tiled/classes.c',
  'tiled/entity.c',
  'tiled/importer.c',
  'tiled/left_out.c',
  'tiled/objects.c',
  'tiled/properties.c',
  'tiled/tile_layer.c',
  'tiled/tiled.c',
  'tiled/tileset.c',
  'tiled/tmx.c',
  'versions.c',
)

foreach name, folder : {'scenes': 'scenes', 'presets': 'schema/presets'}
  project_sources += custom_target(
    output: 'embedded_@0@.c'.format(name),
    depfile: 'embedded_@0@.d'.format(name),
    command: [files('../../scripts/embed-folder'), embed, name, '@OUTDIR@', meson.project_source_root() / folder],
  )
endforeach

project_needs = [
  engine,
  cc.find_library('csv', has_headers: 'csv.h'),
  dependency('dl'),
  dependency('expat'),
  dependency('libexif'),
  dependency('libzstd'),
  # Only the header: sound_file.c loads the library when it is first needed.
  dependency('sndfile', version: '>=1.1').partial_dependency(compile_args: true),
  dependency('sqlite3'),
  lua,
  dependency('stb'),
  dependency('zlib'),
]

project = declare_dependency(
  link_with: static_library('project', project_sources, dependencies: project_needs),
  dependencies: project_needs,
)
