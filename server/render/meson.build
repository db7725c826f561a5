render_sources = files(
  'graphics.c',
  'list_json.c',
  'overlay.c',
  'paint.c',
  'paint_picture.c',
  'paint_text.c',
  'picture_cache.c',
  'picture_preview.c',
  'svg_painter.c',
  'typefaces.c',
)
render_needs = [project]

# Only the headers: graphics.c and svg_painter.c load the libraries when they are first needed.
pango_headers = dependency('pangocairo', version: '>=1.44', include_type: 'system').partial_dependency(
  compile_args: true,
  includes: true,
)
rsvg_headers = dependency('librsvg-2.0', version: '>=2.52', include_type: 'system').partial_dependency(
  compile_args: true,
  includes: true,
)

render = declare_dependency(
  link_with: static_library('render', render_sources, dependencies: [render_needs, pango_headers, rsvg_headers]),
  dependencies: render_needs,
)
