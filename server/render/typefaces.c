#include "render/typefaces.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>
#include <utf8proc.h>

#include "os/files.h"
#include "render/graphics.h"

#define OWN_FAMILY "Diorama Asset"
#define USUAL_FAMILIES "DejaVu Sans,sans-serif"

struct Typeface {
  const Asset *asset; /* NULL for the usual font */
  Buffer copy;        /* the path of a temporary copy of it: Fontconfig takes only files */
  PangoLayout *layout;
  PangoFontDescription *styles[2]; /* plain and bold */
};

static bool copy_to_file(Typeface *face, Error *error) {
  const char *folder = getenv("TMPDIR");
  buffer_format(&face->copy, "%s/diorama-font-XXXXXX", folder && *folder ? folder : "/tmp");
  int file = mkstemp(face->copy.bytes);
  const Buffer *bytes = &face->asset->bytes;
  bool ok = (file >= 0 && file_write_all(file, bytes->bytes, bytes->length)) ||
            error_set(error, ERROR_IO, "The font could not be copied to %.300s: %s.",
                      face->copy.bytes, strerror(errno));
  if (file >= 0)
    close(file);
  else
    buffer_free(&face->copy);
  return ok;
}

/* As in a page, the file is the plain style of a family of its own, whatever it calls itself. */
static void rename_font(const Graphics *g, FcPattern *font) {
  static const struct {
    const char *key;
    int value;
  } plain[] = {
      {FC_WEIGHT, FC_WEIGHT_REGULAR}, {FC_SLANT, FC_SLANT_ROMAN}, {FC_WIDTH, FC_WIDTH_NORMAL}};
  g->FcPatternDel(font, FC_FAMILY);
  g->FcPatternAddString(font, FC_FAMILY, (const FcChar8 *)OWN_FAMILY);
  for (size_t i = 0; i < COUNT_OF(plain); i++) {
    g->FcPatternDel(font, plain[i].key);
    g->FcPatternAddInteger(font, plain[i].key, plain[i].value);
  }
}

/* The installed fonts and this one, which no other text may then fall back on. */
static PangoFontMap *map_with_asset(const Graphics *g, Typeface *face, Error *error) {
  if (!copy_to_file(face, error)) return NULL;
  PangoFontMap *map = NULL;
  FcConfig *config = g->FcInitLoadConfigAndFonts();
  bool is_added = config && g->FcConfigAppFontAddFile(config, (const FcChar8 *)face->copy.bytes);
  FcFontSet *added = is_added ? g->FcConfigGetFonts(config, FcSetApplication) : NULL;
  if (added && added->nfont) {
    rename_font(g, added->fonts[0]);
    map = g->pango_cairo_font_map_new();
    g->pango_fc_font_map_set_config((PangoFcFontMap *)map, config);
  } else {
    error_fill(error, ERROR_INVALID_ARGUMENT, "Fontconfig can't read %.300s.", face->asset->name);
  }
  if (config) g->FcConfigDestroy(config);
  return map;
}

/* With no hinting, so that a text has the same shape at any scale. */
static PangoLayout *make_layout(const Graphics *g, PangoFontMap *map) {
  PangoContext *context = g->pango_font_map_create_context(map);
  cairo_font_options_t *options = g->cairo_font_options_create();
  g->cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  g->cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
  g->cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  g->pango_cairo_context_set_font_options(context, options);
  g->cairo_font_options_destroy(options);
  g->pango_context_set_round_glyph_positions(context, false);
  PangoLayout *layout = g->pango_layout_new(context);
  g->g_object_unref(context);
  PangoAttrList *attributes = g->pango_attr_list_new();
  g->pango_attr_list_insert(attributes, g->pango_attr_insert_hyphens_new(false)); /* as in a page */
  g->pango_layout_set_attributes(layout, attributes);
  g->pango_attr_list_unref(attributes);
  return layout;
}

static void note_problem(Typefaces *typefaces, const char *name, const Error *error) {
  array_each (problem, &typefaces->problems)
    if (strcmp(problem->name, name) == 0) return;
  array_push(&typefaces->problems,
             (FontProblem){memory_copy_string(name), memory_copy_string(error->message)});
}

static Typeface *open_face(Typefaces *typefaces, const Asset *asset) {
  const Graphics *g = typefaces->g;
  Typeface *face = memory_zeroed(1, sizeof *face);
  face->asset = asset;
  Error error;
  PangoFontMap *own = asset ? map_with_asset(g, face, &error) : NULL;
  if (asset && !own) note_problem(typefaces, asset->name, &error);
  face->layout = make_layout(g, own ? own : g->pango_cairo_font_map_get_default());
  for (size_t is_bold = 0; is_bold < COUNT_OF(face->styles); is_bold++) {
    char style[80];
    snprintf(style, sizeof style, "%s" USUAL_FAMILIES " %s%dpx", own ? OWN_FAMILY "," : "",
             is_bold ? "Bold " : "", TYPEFACE_EM);
    face->styles[is_bold] = g->pango_font_description_from_string(style);
  }
  if (own) g->g_object_unref(own);
  array_push(&typefaces->faces, face);
  return face;
}

static Typeface *find_face(Typefaces *typefaces, const char *font) {
  const Asset *asset = NULL;
  Error error;
  if (font && *font) {
    if (content_find_media(typefaces->content, NAMES_FONT, font, &error))
      asset = content_find(typefaces->content, ASSET_MEDIA, font, NULL);
    else
      note_problem(typefaces, font, &error);
  }
  array_each (face, &typefaces->faces)
    if ((*face)->asset == asset) return *face;
  return open_face(typefaces, asset);
}

PangoLayout *typefaces_set(Typefaces *typefaces, const char *words, const char *font,
                           bool is_bold) {
  if (!typefaces->g) {
    Graphics loaded;
    if (!graphics_load(&loaded, &(Error){0})) return NULL;
    typefaces->g = memory_zeroed(1, sizeof loaded);
    *typefaces->g = loaded;
  }
  Typeface *face = find_face(typefaces, font);
  typefaces->g->pango_layout_set_font_description(face->layout, face->styles[is_bold]);
  typefaces->g->pango_layout_set_text(face->layout, words, -1);
  return face->layout;
}

static void add_lacking(Lacking *lacking, uint32_t character) {
  for (size_t i = 0; i < lacking->count; i++)
    if (lacking->characters[i] == character) return;
  if (lacking->count < MOST_LACKING) lacking->characters[lacking->count++] = character;
}

void typefaces_find_lacking(const Typefaces *typefaces, PangoLayout *layout, Lacking *lacking) {
  for (GSList *line = typefaces->g->pango_layout_get_lines_readonly(layout); line;
       line = line->next)
    for (GSList *run = ((PangoLayoutLine *)line->data)->runs; run; run = run->next) {
      const PangoGlyphString *glyphs = ((PangoGlyphItem *)run->data)->glyphs;
      for (int i = 0; i < glyphs->num_glyphs; i++) {
        PangoGlyph glyph = glyphs->glyphs[i].glyph;
        if (glyph & PANGO_GLYPH_UNKNOWN_FLAG && glyph != PANGO_GLYPH_INVALID_INPUT)
          add_lacking(lacking, glyph & ~PANGO_GLYPH_UNKNOWN_FLAG);
      }
    }
}

bool lacking_is_none(const Lacking *lacking, Error *error) {
  if (!lacking->count) return true;
  error_fill(error, ERROR_NOT_FOUND, "No font here has ");
  for (size_t i = 0; i < lacking->count; i++) {
    utf8proc_uint8_t bytes[5] = {0};
    utf8proc_encode_char((utf8proc_int32_t)lacking->characters[i], bytes);
    error_append(error, "%s\"%s\" (U+%04X)", i ? ", " : "", (const char *)bytes,
                 lacking->characters[i]);
  }
  error_append(error, ", so a box is drawn instead. Name a `font` in Assets/ that has it, or "
                      "install one, such as fonts-noto-cjk or fonts-noto-color-emoji.");
  return false;
}

static bool is_ascii(const char *words) {
  while (*words && !(*words & 0x80)) words++;
  return !*words;
}

bool typefaces_can_draw(Typefaces *typefaces, const char *words, const char *font, Error *error) {
  PangoLayout *layout = is_ascii(words) ? NULL : typefaces_set(typefaces, words, font, false);
  Lacking lacking = {0};
  if (layout) typefaces_find_lacking(typefaces, layout, &lacking);
  return lacking_is_none(&lacking, error);
}

void typefaces_free(Typefaces *typefaces) {
  array_each (entry, &typefaces->faces) {
    Typeface *face = *entry;
    typefaces->g->g_object_unref(face->layout);
    for (size_t i = 0; i < COUNT_OF(face->styles); i++)
      typefaces->g->pango_font_description_free(face->styles[i]);
    if (face->copy.length) unlink(face->copy.bytes);
    buffer_free(&face->copy);
    free(face);
  }
  array_each (problem, &typefaces->problems) {
    free(problem->name);
    free(problem->message);
  }
  array_free(&typefaces->faces);
  array_free(&typefaces->problems);
  free(typefaces->g);
  *typefaces = (Typefaces){0};
}
