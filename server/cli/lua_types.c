/* diorama lua-types: the Lua API, for editors. */
#include <stdio.h>
#include <stdlib.h>

#include "cli/cli.h"
#include "components/lua/definitions.h"
#include "components/registry.h"

int command_lua_types(char **words) {
  if (!cli_parse(words, (const Option[]){{0}})) return EXIT_USAGE;
  Buffer text = {0};
  definitions_write(&text, &component_registry);
  bool is_written = fputs(buffer_string(&text), stdout) >= 0 && fflush(stdout) == 0;
  buffer_free(&text);
  return is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}
