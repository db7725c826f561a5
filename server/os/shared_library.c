#include "os/shared_library.h"

#include <dlfcn.h>
#include <string.h>

bool library_load(const char *file, const char *const *names, void *table, Error *error) {
  void *library = dlopen(file, RTLD_LAZY | RTLD_NODELETE);
  size_t found = 0;
  for (void *address; library && names[found] && (address = dlsym(library, names[found])); found++)
    memcpy((char *)table + found * sizeof address, &address, sizeof address);
  if (names[found]) error_fill(error, ERROR_IO, "%s", dlerror());
  if (library) dlclose(library);
  return !names[found];
}

/* Fontconfig keeps its configuration for good, and links its parts by offsets and not pointers, so
 * LeakSanitizer takes them for lost. It asks this function, by its name, what to overlook. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) { return "leak:libfontconfig.so"; }
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
