#include "tools/learn/resource_methods.h"

#include "tools/learn/selection.h"
#include "tools/view/view_resources.h"

static const ResourceFamily *const families[] = {
    &help_resources,  &component_resources, &scene_resources, &run_resources,   &view_resources,
    &media_resources, &settings_resources,  &app_resources,   &table_resources, &step_resources,
};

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
    Buffer *name = call_buffer(call);
    uri_unescape(name, uri + length);
    return families[i]->read(call, buffer_string(name));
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
  return strcmp(selection_method.name, method) == 0 ? &selection_method : NULL;
}
