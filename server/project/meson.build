project_sources = files(
  'asset_file.c',
  'assets.c',
  'document.c',
  'file_versions.c',
  'names.c',
  'names_dangling.c',
  'prefab_set.c',
  'preload.c',
  'project.c',
  'revision.c',
  'save.c',
  'scene_asset.c',
  'template.c',
  'files/folder.c',
  'files/mapped_files.c',
  'files/media_file.c',
  'files/pack.c',
  'files/picture_file.c',
  'files/private_folder.c',
  'files/sound_file.c',
  'files/sound_text.c',
  'files/synth.c',
  'files/workbook_file.c',
  'files/zip_xml.c',
  'import/asset_check.c',
  'import/tiled/cells.c',
  'import/tiled/classes.c',
  'import/tiled/entity.c',
  'import/tiled/importer.c',
  'import/tiled/objects.c',
  'import/tiled/properties.c',
  'import/tiled/tile_layer.c',
  'import/tiled/tiled.c',
  'import/tiled/tileset.c',
  'import/tiled/tmx.c',
  'import/tiled/unsupported.c',
  'journal/blob_store.c',
  'journal/history.c',
  'journal/journal.c',
  'journal/journal_file.c',
  'journal/packed_scene.c',
  'journal/request_key.c',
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
  os,
  dependency('expat'),
  dependency('libexif'),
  dependency('libzstd'),
  dependency('minizip'),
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
