project_sources = files(
  'folder.c',
  'json_file.c',
  'path.c',
  'picture_file.c',
  'private_folder.c',
  'sheet.c',
  'table_file.c',
  'text_file.c',
)
project_needs = [
  engine,
  cc.find_library('csv', has_headers: 'csv.h'),
  dependency('stb'),
]

project = declare_dependency(
  link_with: static_library('project', project_sources, dependencies: project_needs),
  dependencies: project_needs,
)
