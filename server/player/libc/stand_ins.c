/* What the player needs of a system and has no system for. */
#include <errno.h>
#include <iconv.h>
#include <jansson.h>
#include <time.h>

#include "os/clock.h"
#include "os/memory_limit.h"

/* A page can't know how much memory it may have. The player bounds its own history. */
size_t memory_limit(void) { return SIZE_MAX; }
bool memory_has_room(size_t bytes) { return true; }

/* A page has no step back, and so no use for keyframes by the clock. */
double clock_seconds(void) { return 0; }

/* An export's texts are UTF-8 already, so the C library's tables of encodings stay out. */
iconv_t iconv_open(const char *to, const char *from) {
  errno = EINVAL;
  return (iconv_t)-1;
}

size_t iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left) {
  errno = EBADF;
  return (size_t)-1;
}

int iconv_close(iconv_t converter) { return 0; }

/* Lua seeds a generator from it, which the engine replaces with the game's. */
time_t time(time_t *now) { return 0; }

/* Jansson's guard against hostile keys, of which a page that reads only itself has no need. */
volatile uint32_t hashtable_seed = 1;
void json_object_seed(size_t seed) {}
