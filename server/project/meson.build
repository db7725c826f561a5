project_sources = files(
  'asset_file.c',
  'assets.c',
  'folder.c',
  'json_file.c',
  'path.c',
  'picture_file.c',
  'prefab_set.c',
  'private_folder.c',
  'sheet.c',
  'table_file.c',
  'text_file.c',
  'tiled/cells.c',
  'tiled/entity.c',
  'tiled/importer.c',
  'tiled/objects.c',
  'tiled/properties.c',
  'tiled/tile_layer.c',
  'tiled/tiled.c',
  'tiled/tileset.c',
  'tiled/tmx.c',
  'versions.c',
)
project_needs = [
  engine,
  cc.find_library('csv', has_headers: 'csv.h'),
  dependency('expat'),
  dependency('libzstd'),
  dependency('stb'),
  dependency('zlib'),
]

project = declare_dependency(
  link_with: static_library('project', project_sources, dependencies: project_needs),
  dependencies: project_needs,
)
