#include "render/graphics.h"

bool graphics_load(Graphics *graphics, Error *error) {
#define ENTRY(name) {#name, offsetof(Graphics, name)},
  static const LibraryFunction functions[] = {GRAPHICS_FUNCTIONS(ENTRY)};
#undef ENTRY
  return library_load(LIBRARY_PANGOCAIRO, functions, COUNT_OF(functions), graphics, error) ||
         error_within(error, "Painting needs Pango 1.44 or later (Debian's libpangocairo-1.0-0): ");
}
