/* Shared libraries that are loaded at their first use, since linking them would slow the start of
 * every server. Their functions are called through a struct of pointers. */
#pragma once

#include "base/error.h"

/* The files of those libraries. Pango's depends on Cairo, Fontconfig, HarfBuzz and GObject, so
 * their functions are found through it too. */
#define LIBRARY_FREETYPE "libfreetype.so.6"
#define LIBRARY_PANGOCAIRO "libpangocairo-1.0.so.0"
#define LIBRARY_RSVG "librsvg-2.so.2"
#define LIBRARY_SNDFILE "libsndfile.so.1"

/* A member of that struct, named and typed like the function. */
#define LIBRARY_MEMBER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */

#define LIBRARY_NAME(name) #name,

/* Fills `table`, a struct of just FUNCTIONS(LIBRARY_MEMBER), on any thread. The library stays
 * loaded, so only the first call is slow. The error is the loader's own, for the caller to say what
 * needs the library. */
#define LIBRARY_LOAD(file, FUNCTIONS, table, error)                                                \
  library_load(file, (const char *const[]){FUNCTIONS(LIBRARY_NAME) NULL}, table, error)

bool library_load(const char *file, const char *const *names, void *table, Error *error);
