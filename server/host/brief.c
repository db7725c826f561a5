#include "host/brief.h"

bool brief_take_argument(Call *call) {
  static const Parameter brief = {"brief", PARAMETER_BOOLEAN};
  json_t *given = json_object_get(call->arguments, "brief");
  call->is_brief = call->client.is_brief;
  if (!given) return true;
  json_t *own = call_keep(call, json_pack("{sO}", "brief", given));
  json_object_del(call->arguments, "brief");
  if (!arguments_check(own, (Parameters){&brief, 1}, call->tool->name, &call->error)) return false;
  if (argument_json(own, "brief")) call->is_brief = argument_flag(own, "brief");
  return true;
}

/* `path` is keys with dots between them, and goes through every item of a list on its way. Returns
 * whether anything was there. */
static bool omit(json_t *json, const char *path) {
  bool found = false;
  for (size_t i = 0; i < json_array_size(json); i++) found |= omit(json_array_get(json, i), path);
  if (!json_is_object(json)) return found;
  size_t length = strcspn(path, ".");
  return path[length] ? omit(json_object_getn(json, path, length), path + length + 1)
                      : json_object_del(json, path) == 0;
}

void brief_shorten(Call *call) {
  const char *const *paths = call->tool->brief_omits;
  if (!paths) return;
  json_t *reply = json_loadb(call->text.bytes, call->text.length,
                             JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
  bool is_shorter = false;
  for (; *paths; paths++) is_shorter |= omit(reply, *paths);
  if (is_shorter) {
    json_object_set_new(reply, "more", json_string(call->tool->brief_more));
    call->text.length = 0;
    write_json(&(JsonWriter){.out = &call->text}, NULL, reply);
  }
  json_decref(reply);
}
