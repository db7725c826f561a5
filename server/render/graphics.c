#include "render/graphics.h"

#include <dlfcn.h>

/* It depends on Cairo, Pango and GObject, so its handle finds their functions too. */
#define LIBRARY "libpangocairo-1.0.so.0"

bool graphics_load(Graphics *graphics, Error *error) {
#define ENTRY(name) {#name, offsetof(Graphics, name)},
  static const struct {
    const char *name;
    size_t offset;
  } functions[] = {GRAPHICS_FUNCTIONS(ENTRY)};
#undef ENTRY

  void *library = dlopen(LIBRARY, RTLD_LAZY | RTLD_NODELETE);
  size_t found = 0;
  for (void *address; library && found < COUNT_OF(functions); found++) {
    if (!(address = dlsym(library, functions[found].name))) break;
    memcpy((char *)graphics + functions[found].offset, &address, sizeof address);
  }
  if (found < COUNT_OF(functions)) {
    error_fill(error, ERROR_IO,
               "Painting needs Pango 1.44 or later (Debian's libpangocairo-1.0-0): %s", dlerror());
  }
  if (library) dlclose(library);
  return found == COUNT_OF(functions);
}

/* Fontconfig keeps its configuration for good, and links its parts by offsets and not pointers, so
 * LeakSanitizer takes them for lost. It asks this function, by its name, what to overlook. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) { return "leak:libfontconfig.so"; }
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
