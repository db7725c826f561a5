# The inspector. Only a page needs the token, so no other file here may hold a secret.
web_files = files(
  'action_editors.js',
  'client.js',
  'controls.js',
  'dom.js',
  'editors.js',
  'icon.svg',
  'index.html',
  'main.js',
  'media.js',
  'paint.js',
  'paint_picture.js',
  'paint_text.js',
  'pointer.js',
  'problems.js',
  'properties.js',
  'session.js',
  'stage.js',
  'style.css',
  'timeline.js',
  'toolbar.js',
  'tree.js',
)

embedded_web = custom_target(
  input: web_files,
  output: 'embedded_web.c',
  command: [embed, 'web', '@OUTDIR@', meson.current_source_dir(), '@INPUT@'],
)
