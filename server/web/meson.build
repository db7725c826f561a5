# The inspector. Only a page needs the token, so no other file here may hold a secret.
web_files = files(
  'index.html',
)

embedded_web = custom_target(
  input: web_files,
  output: 'embedded_web.c',
  command: [embed, 'web', '@OUTDIR@', meson.current_source_dir(), '@INPUT@'],
)
