/* embed NAME OUTPUT_DIRECTORY ROOT FILE...: writes embedded_NAME.c, which holds the files under
 * their paths below ROOT. */
#include <stdio.h>
#include <stdlib.h>

#include "schema/gen/emit.h"

static _Noreturn void fail(const char *path) {
  perror(path);
  exit(EXIT_FAILURE);
}

static const char *path_below(Arena *arena, const char *root, const char *path) {
  char *real_root = realpath(root, NULL), *real_path = realpath(path, NULL);
  if (!real_root || !real_path) fail(path);
  size_t length = strlen(real_root);
  /* A file that the build made lies elsewhere, and goes by its name alone. */
  bool is_below = strncmp(real_path, real_root, length) == 0 && real_path[length] == '/';
  const char *below =
      arena_string(arena, is_below ? real_path + length + 1 : strrchr(real_path, '/') + 1);
  free(real_root);
  free(real_path);
  return below;
}

/* A string literal compiles many times faster than a list of numbers. */
static size_t add_literal(Buffer *code, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) fail(path);
  size_t length = 0;
  buffer_add_char(code, '"');
  for (int c; (c = getc(file)) != EOF; length++) {
    if (c == '\n')
      buffer_add_string(code, "\\n\"\n\"");
    else if (c < ' ' || c > '~' || strchr("\"\\?", c))
      buffer_format(code, "\\%03o", c);
    else
      buffer_add_char(code, (char)c);
  }
  buffer_add_char(code, '"');
  if (ferror(file)) fail(path);
  fclose(file);
  return length;
}

int main(int count, char **words) {
  if (count < 5) {
    fputs("usage: embed NAME OUTPUT_DIRECTORY ROOT FILE...\n", stderr);
    return EXIT_FAILURE;
  }
  Arena arena = {0};
  Buffer code = {0};
  buffer_add_string(&code, "#include \"base/embedded.h\"\n\n");
  buffer_add_string(&code, "static const EmbeddedFile files[] = {\n");
  for (int i = 4; i < count; i++) {
    buffer_format(&code, "{%s,\n", c_string(&arena, path_below(&arena, words[3], words[i])));
    size_t length = add_literal(&code, words[i]);
    buffer_format(&code, ", %zu},\n", length);
  }
  buffer_format(&code, "};\n\nconst EmbeddedFiles embedded_%s = {files, COUNT_OF(files)};\n",
                words[1]);
  emit_file(words[2], arena_format(&arena, "embedded_%s.c", words[1]), &code);
  arena_free(&arena);
  return EXIT_SUCCESS;
}
