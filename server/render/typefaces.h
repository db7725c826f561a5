/* The fonts that texts are set in, each opened when it is first asked for: the usual one, and those
 * in Assets/. A character that a font lacks comes from any that is installed. */
#pragma once

#include "engine/world/content.h"

typedef struct _PangoLayout
    PangoLayout; /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
typedef struct Typeface Typeface;
typedef struct Graphics Graphics;

enum { TYPEFACE_EM = 100 }; /* the size at which all text is laid out */
enum { MOST_LACKING = 8 };

/* The first few characters for which no font had a glyph. */
typedef struct {
  uint32_t characters[MOST_LACKING];
  size_t count;
} Lacking;

/* A font that is missing or broken, for which the usual one stood in. */
typedef struct {
  char *name, *message;
} FontProblem;

/* Zero, with `content` set, has opened none. */
typedef struct {
  const Content *content;
  Graphics *g;
  Array(Typeface *) faces;
  Array(FontProblem) problems;
} Typefaces;

/* A layout of the words, which is good until the next call. `font` is NULL or empty for the usual
 * one. NULL where Pango is not installed. */
PangoLayout *typefaces_set(Typefaces *typefaces, const char *words, const char *font, bool is_bold);

/* Adds the characters that such a layout shows as boxes. */
void typefaces_find_lacking(const Typefaces *typefaces, PangoLayout *layout, Lacking *lacking);

/* False, with a sentence that names them, where there are any. */
bool lacking_is_none(const Lacking *lacking, Error *error);

/* All three in one. Plain ASCII loads no library. */
bool typefaces_can_draw(Typefaces *typefaces, const char *words, const char *font, Error *error);

void typefaces_free(Typefaces *typefaces);
