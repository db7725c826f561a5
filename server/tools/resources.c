#include "tools/resources.h"

#include <ctype.h>

#include "tools/view/view_resources.h"

static const ResourceFamily *const families[] = {
    &help_resources, &component_resources, &scene_resources,    &run_resources,
    &view_resources, &media_resources,     &settings_resources,
};

struct ResourceList {
  Page page;
  const ResourceFamily *family;
};

static void add_escaped(Buffer *out, const char *name) {
  for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
    if (isalnum(*at) || strchr("-._~/:", *at))
      buffer_add_char(out, (char)*at);
    else
      buffer_format(out, "%%%02X", *at);
  }
}

static void add_unescaped(Buffer *out, const char *at) {
  while (*at) {
    long byte = 0;
    if (*at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]))
      byte = strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
    buffer_add_char(out, (char)(byte ? byte : *at));
    at += byte ? 3 : 1;
  }
}

void resources_normalize(Buffer *out, const char *uri) {
  Buffer plain = {0};
  add_unescaped(&plain, uri);
  add_escaped(out, buffer_string(&plain));
  buffer_free(&plain);
}

static Buffer uri_of(const ResourceFamily *family, const char *name) {
  Buffer uri = {0};
  buffer_add_string(&uri, family->prefix);
  add_escaped(&uri, name);
  return uri;
}

void resources_publish(Workspace *workspace, const ResourceFamily *family, const char *name) {
  if (!workspace->watchers.count) return;
  Buffer uri = uri_of(family, name);
  workspace_publish(workspace, buffer_string(&uri));
  buffer_free(&uri);
}

void resources_add(ResourceList *list, const char *name, const char *description) {
  if (!page_next(&list->page)) return;
  JsonWriter *reply = &list->page.call->reply;
  Buffer uri = uri_of(list->family, name);
  write_object(reply, NULL);
  write_chars(reply, "uri", uri.bytes, uri.length);
  write_string(reply, "name", name);
  if (description) write_string(reply, "description", description);
  if (list->family->media_type) write_string(reply, "mimeType", list->family->media_type);
  write_object_end(reply);
  buffer_free(&uri);
}

static bool is_open_to(const ResourceFamily *family, const Call *call) {
  return family->seat || !call->client.seat;
}

static bool list_resources(Call *call) {
  ResourceList list;
  if (!page_begin(&list.page, call, "resources")) return false;
  for (size_t i = 0; i < COUNT_OF(families); i++) {
    list.family = families[i];
    if (list.family->list && is_open_to(list.family, call)) list.family->list(call, &list);
  }
  if (list.page.first > list.page.total)
    return error_set(&call->error, ERROR_INVALID_ARGUMENT,
                     "That cursor is past the end of the list. Leave it out to start again.");
  return page_end(&list.page);
}

static bool list_templates(Call *call) {
  write_array(&call->reply, "resourceTemplates");
  for (size_t i = 0; i < COUNT_OF(families); i++) {
    const ResourceFamily *family = families[i];
    if (!is_open_to(family, call)) continue;
    write_object(&call->reply, NULL);
    write_string(&call->reply, "uriTemplate",
                 arena_format(&call->arena, "%s{+name}", family->prefix));
    write_string(&call->reply, "name", family->prefix);
    write_string(&call->reply, "description", family->description);
    if (family->media_type) write_string(&call->reply, "mimeType", family->media_type);
    write_object_end(&call->reply);
  }
  write_array_end(&call->reply);
  return true;
}

static bool read_resource(Call *call) {
  const char *uri = call_string(call, "uri");
  for (size_t i = 0; i < COUNT_OF(families); i++) {
    size_t length = strlen(families[i]->prefix);
    if (strncmp(uri, families[i]->prefix, length) != 0 || !is_open_to(families[i], call)) continue;
    Buffer name = {0};
    add_unescaped(&name, uri + length);
    const char *kept = arena_copy(&call->arena, name.bytes, name.length);
    buffer_free(&name);
    return families[i]->read(call, kept);
  }
  return call_fail(call, ERROR_NOT_FOUND,
                   "There is no resource \"%.200s\". resources/list has those that exist.", uri);
}

static const Parameter cursor_parameter = {.name = "cursor", .type = PARAMETER_STRING};
static const Parameter uri_parameter = {.name = "uri", .type = PARAMETER_STRING, .required = true};

static const Tool methods[] = {
    {"resources/list", list_resources, .seat = true, .parameters = {&cursor_parameter, 1}},
    {"resources/templates/list", list_templates, .seat = true,
     .parameters = {&cursor_parameter, 1}},
    {"resources/read", read_resource, .seat = true, .parameters = {&uri_parameter, 1}},
};

const Tool *resources_find_method(const char *method) {
  for (size_t i = 0; i < COUNT_OF(methods); i++)
    if (strcmp(methods[i].name, method) == 0) return &methods[i];
  return NULL;
}
