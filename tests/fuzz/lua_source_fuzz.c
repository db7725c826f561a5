/* Any bytes, as a Lua script that is scanned for names. Its tokens lie within it, in order. */
#include "engine/format/lua_source.h"
#include "tests/fuzz/fuzz.h"

typedef struct {
  const char *at, *end;
} Unread;

static void check_token(void *context, const LuaToken *token) {
  Unread *unread = context;
  require(token->chars >= unread->at && token->length <= (size_t)(unread->end - token->chars));
  unread->at = token->chars + token->length;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Buffer source = {.bytes = (char *)data, .length = size};
  lua_source_scan(&source, check_token, &(Unread){source.bytes, source.bytes + size});
  return 0;
}
