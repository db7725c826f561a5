web_files += files(
  'code_editor.js',
  'conditions.js',
  'draft.js',
  'editors.css',
  'file_list.js',
  'file_view.js',
  'job.js',
  'jobs.css',
  'json_text.js',
  'merge.js',
  'panels.js',
  'playtest.js',
  'project_file.js',
  'script_editor.js',
  'share.js',
  'solve.js',
  'step_list.js',
  'table_grid.js',
  'table_text.js',
  'tile_cells.js',
  'tile_painter.js',
  'tile_palette.js',
  'why.js',
)

# CodeMirror is served beside the page's own files, each by its name alone.
foreach name : [
  'addon/edit/matchbrackets.js',
  'lib/codemirror.css',
  'lib/codemirror.js',
  'mode/javascript/javascript.js',
  'mode/lua/lua.js',
]
  path = get_option('codemirror') / name
  assert(import('fs').exists(path), path + ' is missing. Install libjs-codemirror, or set -Dcodemirror.')
  web_files += files(path)
endforeach
