# The inspector, and in common/ what any page that shows a game needs.
# Only a page needs the token, so no other file here may hold a secret.
web_files = files(
  'common/input.js',
  'common/media.js',
  'common/paint.js',
  'common/paint_picture.js',
  'common/paint_text.js',
  'common/pixels.js',
  'inspector/action_editors.js',
  'inspector/client.js',
  'inspector/controls.js',
  'inspector/dom.js',
  'inspector/editors.js',
  'inspector/icon.svg',
  'inspector/index.html',
  'inspector/main.js',
  'inspector/pointer.js',
  'inspector/problems.js',
  'inspector/properties.js',
  'inspector/session.js',
  'inspector/stage.js',
  'inspector/style.css',
  'inspector/timeline.js',
  'inspector/toolbar.js',
  'inspector/tree.js',
)

embedded_web = custom_target(
  input: web_files,
  output: 'embedded_web.c',
  command: [embed, 'web', '@OUTDIR@', meson.current_source_dir(), '@INPUT@'],
)
