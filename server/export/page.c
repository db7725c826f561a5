#include "export/page.h"

#include <assert.h>
#include <stdio.h>

#include "base/array.h"
#include "base/base64.h"
#include "base/embedded.h"
#include "base/libc.h"

extern const EmbeddedFiles embedded_web;

#define PAGE_START                                                                                 \
  "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"                                \
  "<meta name=\"generator\" content=\"Diorama\">\n"

/* A page from file://, or inside a chat, may not load modules, so each becomes a function in one
 * script. That is enough for ours, whose imports and exports are all of these two forms:
 *
 *   import {a, b} from './c.js';
 *   export function d(...       or: export async function, export class, export const */
typedef struct {
  Buffer *script;
  Array(const EmbeddedFile *) added; /* the variable of each is "module" and its index */
} Linker;

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

/* `specifier` is "./name.js'" or "../folder/name.js'", and every module is one folder deep. */
static const EmbeddedFile *resolve(const EmbeddedFile *from, const char *specifier) {
  bool is_beside = starts_with(specifier, "./");
  const char *rest = strchr(specifier, '/') + 1;
  char path[128];
  snprintf(path, sizeof path, "%.*s%.*s", is_beside ? (int)strcspn(from->path, "/") + 1 : 0,
           from->path, (int)strcspn(rest, "'"), rest);
  return embedded_find(&embedded_web, path);
}

static size_t link_module(Linker *linker, const EmbeddedFile *file);

/* Each of these takes a statement or a line, and returns what follows it. */

static const char *link_import(Linker *linker, const EmbeddedFile *file, const char *line,
                               Buffer *body) {
  const char *names = strchr(line, '{'), *from = strstr(line, " from '");
  size_t index = link_module(linker, resolve(file, from + strlen(" from '")));
  buffer_format(body, "const %.*s = module%zu;", (int)(from - names), names, index);
  return strchr(from, '\n');
}

static const char *link_export(const char *line, Buffer *exports) {
  const char *declaration = line + strlen("export ");
  const char *keyword = declaration + (starts_with(declaration, "async ") ? strlen("async ") : 0);
  const char *name = strchr(keyword, ' ') + 1;
  buffer_format(exports, "%.*s, ", (int)strcspn(name, " ("), name);
  return declaration;
}

static const char *copy_line(const char *line, Buffer *body) {
  const char *code = line + strspn(line, " "), *end = string_find_or_end(code, '\n');
  if (starts_with(code, "/**")) return strstr(code, "*/") + strlen("*/");
  if (code < end && !starts_with(code, "//"))
    buffer_format(body, "%.*s\n", (int)(end - code), code);
  return *end ? end + 1 : end;
}

static size_t link_module(Linker *linker, const EmbeddedFile *file) {
  assert(file);
  for (size_t i = 0; i < linker->added.count; i++)
    if (linker->added.items[i] == file) return i;
  Buffer body = {0}, exports = {0};
  for (const char *line = file->bytes; *line;)
    line = starts_with(line, "import ")   ? link_import(linker, file, line, &body)
           : starts_with(line, "export ") ? link_export(line, &exports)
                                          : copy_line(line, &body);
  buffer_format(linker->script, "const module%zu = (() => {\n%sreturn {%s};\n})();\n",
                linker->added.count, buffer_string(&body), buffer_string(&exports));
  array_push(&linker->added, file);
  buffer_free(&body);
  buffer_free(&exports);
  return linker->added.count - 1;
}

void page_build(Buffer *html, const char *title, const char *entry, const PageData *data,
                size_t data_count) {
  buffer_add_string(html, PAGE_START "<meta name=\"viewport\" content=\"width=device-width, "
                                     "initial-scale=1, viewport-fit=cover\">\n"
                                     "<link rel=\"icon\" href=\"data:,\">\n<title>");
  buffer_add_escaped(html, title, strlen(title));
  buffer_format(html,
                "</title>\n<style>\n%s</style>\n<body>\n<noscript>This game needs JavaScript."
                "</noscript>\n",
                embedded_find(&embedded_web, "player/page.css")->bytes);
  for (size_t i = 0; i < data_count; i++) {
    buffer_format(html, "<script type=\"application/octet-stream\" id=\"%s\">", data[i].id);
    base64_encode(html, data[i].bytes->bytes, data[i].bytes->length);
    buffer_add_string(html, "</script>\n");
  }
  buffer_add_string(html, "<script>\n'use strict';\n{\n");
  Linker linker = {html};
  link_module(&linker, embedded_find(&embedded_web, entry));
  array_free(&linker.added);
  buffer_add_string(html, "}\n</script>\n</html>\n");
}

bool page_is_ours(const Buffer *html) {
  size_t length = strlen(PAGE_START);
  return html->length >= length && memcmp(html->bytes, PAGE_START, length) == 0;
}
