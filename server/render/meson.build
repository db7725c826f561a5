render_sources = files(
  'graphics.c',
  'list_json.c',
  'overlay.c',
  'paint.c',
  'paint_picture.c',
  'paint_text.c',
  'picture_cache.c',
)
render_needs = [project]

# Only the headers: graphics.c loads the libraries when they are first needed.
pango_headers = dependency('pangocairo', version: '>=1.44', include_type: 'system').partial_dependency(
  compile_args: true,
  includes: true,
)

render = declare_dependency(
  link_with: static_library('render', render_sources, dependencies: [render_needs, pango_headers]),
  dependencies: render_needs,
)
