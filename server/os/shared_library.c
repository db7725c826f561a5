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
