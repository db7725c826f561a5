#include "os/shared_library.h"

#include <dlfcn.h>
#include <string.h>

bool library_load(const char *file, const LibraryFunction *functions, size_t count, void *table,
                  Error *error) {
  void *library = dlopen(file, RTLD_LAZY | RTLD_NODELETE);
  size_t found = 0;
  for (void *address; library && found < count; found++) {
    if (!(address = dlsym(library, functions[found].name))) break;
    memcpy((char *)table + functions[found].offset, &address, sizeof address);
  }
  if (found < count) error_fill(error, ERROR_IO, "%s", dlerror());
  if (library) dlclose(library);
  return found == count;
}

/* Fontconfig keeps its configuration for good, and links its parts by offsets and not pointers, so
 * LeakSanitizer takes them for lost. It asks this function, by its name, what to overlook. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) { return "leak:libfontconfig.so"; }
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
