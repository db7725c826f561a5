#include "project/files/svg_file.h"

#include <expat.h>
#include <math.h>
#include <stb_image.h>
#include <strings.h>

#include "base/base64.h"
#include "base/number.h"
#include "engine/format/text_file.h"
#include "project/files/picture_file.h"
#include "project/files/svg_cost.h"

enum { MOST_BYTES = 4 << 20, MOST_EMBEDDED_PIXELS = 1 << 24, MOST_OCTAVES = 10 };

#define SPACES " \t\r\n"

static const char drawn_elements[] =
    "a circle clipPath defs ellipse feBlend feColorMatrix feComponentTransfer feComposite "
    "feConvolveMatrix feDiffuseLighting feDisplacementMap feDistantLight feDropShadow feFlood "
    "feFuncA feFuncB feFuncG feFuncR feGaussianBlur feImage feMerge feMergeNode feMorphology "
    "feOffset fePointLight feSpecularLighting feSpotLight feTile feTurbulence filter g image line "
    "linearGradient marker mask path pattern polygon polyline radialGradient rect stop style svg "
    "switch symbol text tspan use";

typedef struct {
  XML_Parser parser;
  SvgFile svg;
  SvgCost cost;
  int depth;
  int skipped_depth; /* of the element that is being left out, with all inside it; or 0 */
  int style_depth;   /* the same for a style sheet, whose text gathers in `style` */
  Buffer style;
  double embedded_pixels;
  Error failure, omission;
} Reader;

static bool is_among(const char *words, const char *word) {
  size_t length = strlen(word);
  for (const char *at = words; length && (at = strstr(at, word)); at++)
    if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' ')) return true;
  return false;
}

static void locate(const Reader *reader, Error *error) {
  error_prepend(error, "line %lu, column %lu: ", XML_GetCurrentLineNumber(reader->parser),
                XML_GetCurrentColumnNumber(reader->parser) + 1);
}

/* For after `failure` is filled. */
static void stop(Reader *reader) {
  locate(reader, &reader->failure);
  XML_StopParser(reader->parser, XML_FALSE);
}

static void note_omission(Reader *reader, const char *what, const char *which) {
  if (reader->omission.code) return;
  error_fill(&reader->omission, ERROR_INVALID_ARGUMENT,
             "the %s \"%.80s\" is left out. An SVG is drawn as a still picture, runs no script and "
             "reads no other file, though an <image> may hold a PNG, GIF or JPEG as a data: URL.",
             what, which);
  locate(reader, &reader->omission);
}

/* Writing. */

static void add_attribute(Reader *reader, const char *key, const char *value) {
  buffer_format(&reader->svg.text, " %s=\"", key);
  buffer_add_escaped(&reader->svg.text, value, strlen(value));
  buffer_add_char(&reader->svg.text, '"');
  svg_cost_add_attribute(&reader->cost, key, value);
}

/* Entities can make much of little. */
static void check_length(Reader *reader) {
  if (reader->svg.text.length + reader->style.length <= 2 * (size_t)MOST_BYTES) return;
  error_fill(&reader->failure, ERROR_LIMIT, "it expands to more than %d MB.", 2 * MOST_BYTES >> 20);
  stop(reader);
}

/* What names other files. */

/* A backslash could spell "url" in another way. */
static bool css_may_load(const char *css) {
  for (const char *at = css; *at; at++) {
    if (*at == '\\' || strncasecmp(at, "@import", 7) == 0) return true;
    if (strncasecmp(at, "image-set(", 10) == 0) return true;
    if (strncasecmp(at, "url(", 4) == 0 && at[4 + strspn(at + 4, SPACES "'\"")] != '#') return true;
  }
  return false;
}

static bool is_embedded_picture(Reader *reader, const char *url) {
  static const char *const starts[] = {"data:image/png;base64,", "data:image/gif;base64,",
                                       "data:image/jpeg;base64,"};
  Buffer bytes = {0};
  int width, height;
  bool is_picture = false;
  for (size_t i = 0; i < COUNT_OF(starts); i++) {
    size_t start = strlen(starts[i]);
    if (strncmp(url, starts[i], start) != 0) continue;
    is_picture = base64_decode(&bytes, url + start, strlen(url + start)) &&
                 picture_file_type(&bytes) &&
                 stbi_info_from_memory((const stbi_uc *)bytes.bytes, (int)bytes.length, &width,
                                       &height, NULL);
  }
  buffer_free(&bytes);
  if (is_picture) reader->embedded_pixels += fabs((double)width * height);
  return is_picture;
}

/* The root. */

static const char *attribute(const char **attributes, const char *key) {
  for (; *attributes; attributes += 2)
    if (strcmp(*attributes, key) == 0) return attributes[1];
  return NULL;
}

/* 0 where it is absent, a percentage or no length at all. */
static double length_in_pixels(const char *text) {
  static const struct {
    const char *name;
    double pixels;
  } units[] = {{"px", 1},         {"pt", 96 / 72.0}, {"pc", 16}, {"mm", 96 / 25.4},
               {"cm", 96 / 2.54}, {"in", 96},        {"em", 16}, {"", 1}};
  for (size_t i = 0; text && i < COUNT_OF(units); i++) {
    size_t length = strlen(text), ending = strlen(units[i].name);
    double number;
    if (length > ending && strcasecmp(text + length - ending, units[i].name) == 0 &&
        number_parse(text, length - ending, &number))
      return fmax(number * units[i].pixels, 0);
  }
  return 0;
}

static bool parse_view_box(const char *text, double box[4]) {
  for (int i = 0; i < 4; i++) {
    text += strspn(text, SPACES ",");
    size_t length = strcspn(text, SPACES ",");
    if (!number_parse(text, length, &box[i])) return false;
    text += length;
  }
  return box[2] > 0 && box[3] > 0 && !text[strspn(text, SPACES)];
}

/* Every painter then takes it to be of the same size. */
static bool add_root_size(Reader *reader, const char **attributes, Error *error) {
  double width = length_in_pixels(attribute(attributes, "width"));
  double height = length_in_pixels(attribute(attributes, "height"));
  double box[4] = {0, 0, width, height};
  const char *view_box = attribute(attributes, "viewBox");
  const char *fit = attribute(attributes, "preserveAspectRatio");
  bool has_size = width > 0 && height > 0;
  if (view_box ? !parse_view_box(view_box, box) : !has_size)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "it needs a viewBox of four numbers, as in <svg viewBox=\"0 0 32 32\">, or a "
                     "width and a height.");
  if (!(width > 0)) width = height > 0 ? height * box[2] / box[3] : box[2];
  if (!(height > 0)) height = width * box[3] / box[2];
  if (!(fmax(width, height) <= PICTURE_SIDE_LIMIT))
    return error_set(error, ERROR_LIMIT,
                     "it is %g by %g pixels, and a side may have %d. Give it a smaller width and "
                     "height; it stays as sharp.",
                     width, height, PICTURE_SIDE_LIMIT);
  SvgFile *svg = &reader->svg;
  svg->width = (int)fmax(round(width), 1);
  svg->height = (int)fmax(round(height), 1);
  buffer_format(&svg->text, " xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\"",
                svg->width, svg->height);
  buffer_format(&svg->text, " viewBox=\"%.9g %.9g %.9g %.9g\"", box[0], box[1], box[2], box[3]);
  /* Rounding its size must not leave a margin. */
  add_attribute(reader, "preserveAspectRatio",
                !view_box || !has_size ? "none"
                : fit                  ? fit
                                       : "xMidYMid");
  return true;
}

/* Elements. */

static void copy_attributes(Reader *reader, const char *element, const char **attributes) {
  const char *href = attribute(attributes, "href");
  for (const char **at = attributes; *at; at += 2) {
    const char *key = at[0], *value = at[1], *colon = strchr(key, ':');
    if (!href && colon && strcmp(colon, ":href") == 0) href = value;
    if ((colon && strcmp(key, "xml:space") != 0) || is_among("href xmlns", key) ||
        strncmp(key, "data-", 5) == 0 || strncmp(key, "aria-", 5) == 0 ||
        (reader->depth == 1 && is_among("width height viewBox preserveAspectRatio", key)))
      continue;
    if (strncasecmp(key, "on", 2) == 0 || css_may_load(value))
      note_omission(reader, "attribute", key);
    else
      add_attribute(reader, key, value);
  }
  if (!href || strcmp(element, "a") == 0) return;
  if (*href == '#' || (is_among("image feImage", element) && is_embedded_picture(reader, href)))
    add_attribute(reader, "href", href);
  else
    note_omission(reader, "link to", href);
}

static bool add_element(Reader *reader, const char *name, const char **attributes, Error *error) {
  svg_cost_open(&reader->cost, name);
  buffer_format(&reader->svg.text, "<%s", name);
  if (reader->depth == 1 && !add_root_size(reader, attributes, error)) return false;
  copy_attributes(reader, name, attributes);
  buffer_add_char(&reader->svg.text, '>');
  if (strcmp(name, "style") == 0) reader->style_depth = reader->depth;
  const char *octaves = attribute(attributes, "numOctaves");
  if (octaves && length_in_pixels(octaves) > MOST_OCTAVES)
    return error_set(error, ERROR_LIMIT, "numOctaves may be at most %d.", MOST_OCTAVES);
  return reader->embedded_pixels <= MOST_EMBEDDED_PIXELS ||
         error_set(error, ERROR_LIMIT, "the pictures inside it may have %d pixels in all.",
                   MOST_EMBEDDED_PIXELS);
}

static const char *without_prefix(const char *name) {
  return strncmp(name, "svg:", 4) == 0 ? name + 4 : name;
}

static bool open_element(Reader *reader, const char *name, const char **attributes, Error *error) {
  if (++reader->depth > MOST_SVG_DEPTH)
    return error_set(error, ERROR_LIMIT, "elements may be nested %d deep.", MOST_SVG_DEPTH);
  if (reader->depth == 1 && strcmp(name, "svg") != 0)
    return error_set(error, ERROR_INVALID_ARGUMENT, "it starts with <%.60s>, not <svg>.", name);
  if (reader->cost.elements.count > MOST_SVG_COST)
    return error_set(error, ERROR_LIMIT, "an SVG may have %d elements.", MOST_SVG_COST);
  if (reader->skipped_depth) return true;
  if (!reader->style_depth && is_among(drawn_elements, name))
    return add_element(reader, name, attributes, error);
  reader->skipped_depth = reader->depth;
  /* Editors keep their notes in elements with a prefix. */
  const char *colon = strchr(name, ':');
  if (colon ? is_among("include script", colon + 1) : !is_among("desc metadata title view", name))
    note_omission(reader, "element", name);
  return true;
}

/* Expat may still call these after it was told to stop. */

static void XMLCALL start_element(void *context, const char *name, const char **attributes) {
  Reader *reader = context;
  if (reader->failure.code) return;
  if (open_element(reader, without_prefix(name), attributes, &reader->failure))
    check_length(reader);
  else
    stop(reader);
}

static void end_style(Reader *reader) {
  if (css_may_load(buffer_string(&reader->style)))
    note_omission(reader, "element", "style");
  else
    buffer_add_escaped(&reader->svg.text, reader->style.bytes, reader->style.length);
  reader->style.length = 0;
  reader->style_depth = 0;
}

static void XMLCALL end_element(void *context, const char *name) {
  Reader *reader = context;
  if (reader->failure.code) return;
  if (reader->style_depth == reader->depth) end_style(reader);
  if (!reader->skipped_depth) {
    buffer_format(&reader->svg.text, "</%s>", without_prefix(name));
    svg_cost_close(&reader->cost);
  }
  if (reader->skipped_depth == reader->depth--) reader->skipped_depth = 0;
}

static void XMLCALL add_text(void *context, const char *chars, int length) {
  Reader *reader = context;
  if (reader->failure.code || reader->skipped_depth) return;
  if (reader->style_depth)
    buffer_add(&reader->style, chars, (size_t)length);
  else
    buffer_add_escaped(&reader->svg.text, chars, (size_t)length);
  check_length(reader);
}

static int XMLCALL skip_entity(XML_Parser parser, const char *context, const char *base,
                               const char *system_id, const char *public_id) {
  note_omission(XML_GetUserData(parser), "link to", system_id);
  return XML_STATUS_OK;
}

static void read_text(Reader *reader, Buffer *text) {
  XML_SetUserData(reader->parser, reader);
  XML_SetElementHandler(reader->parser, start_element, end_element);
  XML_SetCharacterDataHandler(reader->parser, add_text);
  XML_SetExternalEntityRefHandler(reader->parser, skip_entity);
  bool ok =
      XML_Parse(reader->parser, buffer_string(text), (int)text->length, true) == XML_STATUS_OK;
  if (reader->failure.code) return;
  if (!ok) {
    enum XML_Error code = XML_GetErrorCode(reader->parser);
    error_fill(&reader->failure,
               code == XML_ERROR_AMPLIFICATION_LIMIT_BREACH ? ERROR_LIMIT : ERROR_INVALID_ARGUMENT,
               "broken XML: %s.", XML_ErrorString(code));
    locate(reader, &reader->failure);
  } else if (!svg_cost_is_within_limits(&reader->cost)) {
    error_fill(&reader->failure, ERROR_LIMIT,
               "with each <use>, pattern, marker and filter written out, it is more than %d "
               "elements, or more than %d deep. Simplify it, or save it as PNG.",
               MOST_SVG_COST, MOST_SVG_DEPTH);
  }
}

bool svg_file_parse(const char *name, const Buffer *bytes, SvgFile *svg, Error *error) {
  *svg = (SvgFile){0};
  if (bytes->length > MOST_BYTES)
    return error_set(error, ERROR_LIMIT, "%.300s is too large: an SVG may have %d MB.", name,
                     MOST_BYTES >> 20);
  Buffer text = buffer_copy(bytes);
  if (!text_file_decode(name, &text, error)) {
    buffer_free(&text);
    return false;
  }
  Reader reader = {.parser = XML_ParserCreate("UTF-8")};
  read_text(&reader, &text);
  XML_ParserFree(reader.parser);
  svg_cost_free(&reader.cost);
  buffer_free(&reader.style);
  buffer_free(&text);
  if (reader.failure.code)
    buffer_free(&reader.svg.text);
  else
    *svg = reader.svg;
  const Error *problem = reader.failure.code ? &reader.failure : &reader.omission;
  return !problem->code ||
         error_set(error, problem->code, "%.300s: %.700s", name, problem->message);
}
