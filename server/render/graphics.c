#include "render/graphics.h"

bool graphics_load(Graphics *graphics, Error *error) {
  return LIBRARY_LOAD(LIBRARY_PANGOCAIRO, GRAPHICS_FUNCTIONS, graphics, error) ||
         error_within(error, "Painting needs Pango 1.44 or later (Debian's libpangocairo-1.0-0): ");
}
