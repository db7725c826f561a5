/* Cairo and Pango, loaded when the first picture is painted. Linking them would add about 9 ms and
 * 6 MB to the start of every server, and most calls paint nothing. */
#pragma once

#include <hb-ot.h>
#include <pango/pangocairo.h>
#include <pango/pangofc-fontmap.h>

#include "os/shared_library.h"

/* clang-format off */
#define GRAPHICS_FUNCTIONS(X)                                                                      \
  X(cairo_arc) X(cairo_clip) X(cairo_clip_extents) X(cairo_close_path) X(cairo_create)             \
  X(cairo_destroy) X(cairo_fill) X(cairo_fill_preserve) X(cairo_get_group_target)                  \
  X(cairo_get_source) X(cairo_identity_matrix) X(cairo_line_to) X(cairo_move_to) X(cairo_new_path) \
  X(cairo_paint) X(cairo_paint_with_alpha) X(cairo_pop_group_to_source) X(cairo_push_group)        \
  X(cairo_rectangle) X(cairo_restore) X(cairo_save) X(cairo_set_antialias)          \
  X(cairo_set_dash) X(cairo_set_line_cap) X(cairo_set_line_join) X(cairo_set_line_width)           \
  X(cairo_set_matrix) X(cairo_set_source_rgba) X(cairo_set_source_surface) X(cairo_status)         \
  X(cairo_status_to_string) X(cairo_stroke) X(cairo_stroke_preserve)            \
  X(cairo_font_options_create) X(cairo_font_options_destroy)                                       \
  X(cairo_font_options_set_antialias) X(cairo_font_options_set_hint_metrics)                       \
  X(cairo_font_options_set_hint_style)                                                             \
  X(cairo_image_surface_create) X(cairo_image_surface_create_for_data)                             \
  X(cairo_image_surface_get_data) X(cairo_image_surface_get_height)                                \
  X(cairo_image_surface_get_stride) X(cairo_image_surface_get_width)                               \
  X(cairo_pattern_create_radial) X(cairo_pattern_add_color_stop_rgba)                              \
  X(cairo_pattern_destroy) X(cairo_set_operator) X(cairo_set_source)                               \
  X(cairo_pattern_set_extend) X(cairo_pattern_set_filter)                                          \
  X(cairo_surface_destroy) X(cairo_surface_flush) X(cairo_surface_mark_dirty)                      \
  X(cairo_surface_write_to_png_stream)                                                             \
  X(FcConfigAppFontAddFile) X(FcConfigDestroy) X(FcConfigGetFonts) X(FcInitLoadConfigAndFonts)     \
  X(FcPatternAddInteger) X(FcPatternAddString) X(FcPatternDel)                                     \
  X(pango_cairo_font_map_new) X(pango_fc_font_map_set_config)                                      \
  X(g_object_unref)                                                                                \
  X(pango_cairo_context_set_font_options) X(pango_cairo_font_map_get_default)                      \
  X(pango_cairo_glyph_string_path) X(pango_cairo_show_glyph_string)                                \
  X(pango_attr_insert_hyphens_new) X(pango_attr_list_insert) X(pango_attr_list_new)                \
  X(pango_attr_list_unref) X(pango_layout_set_attributes)                                          \
  X(pango_font_get_hb_font) X(pango_glyph_string_get_width)                                        \
  X(hb_font_get_face) X(hb_ot_color_has_layers) X(hb_ot_color_has_png)                             \
  X(pango_context_set_round_glyph_positions) X(pango_font_map_create_context)                      \
  X(pango_font_description_free) X(pango_font_description_from_string)                             \
  X(pango_layout_get_lines_readonly) X(pango_layout_get_line_count)                                \
  X(pango_layout_line_get_extents) X(pango_layout_new) X(pango_layout_set_font_description)        \
  X(pango_layout_set_text) X(pango_layout_set_width) X(pango_layout_set_wrap)
/* clang-format on */

typedef struct Graphics {
  GRAPHICS_FUNCTIONS(LIBRARY_MEMBER)
} Graphics;

/* On any thread. The libraries stay loaded, so only the first call is slow. */
bool graphics_load(Graphics *graphics, Error *error);
