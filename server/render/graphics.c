#include "render/graphics.h"

/* It depends on Cairo, Pango and GObject, so its handle finds their functions too. */
#define LIBRARY "libpangocairo-1.0.so.0"

bool graphics_load(Graphics *graphics, Error *error) {
#define ENTRY(name) {#name, offsetof(Graphics, name)},
  static const LibraryFunction functions[] = {GRAPHICS_FUNCTIONS(ENTRY)};
#undef ENTRY
  return library_load(LIBRARY, functions, COUNT_OF(functions), graphics, error) ||
         error_within(error, "Painting needs Pango 1.44 or later (Debian's libpangocairo-1.0-0): ");
}

/* Fontconfig keeps its configuration for good, and links its parts by offsets and not pointers, so
 * LeakSanitizer takes them for lost. It asks this function, by its name, what to overlook. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) { return "leak:libfontconfig.so"; }
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
