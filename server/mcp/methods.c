#include "mcp/methods.h"

#include "base/base64.h"
#include "mcp/peer.h"
#include "mcp/prompts.h"
#include "mcp/protocol.h"
#include "mcp/subscription.h"
#include "tools/catalog.h"
#include "tools/learn/resource_methods.h"
#include "tools/learn/selection.h"

enum { MAX_CLIENT_NAME = 100 };

static const char *name_in(const json_t *client_info, Arena *arena, const char *otherwise) {
  const char *name = argument_string(client_info, "name");
  if (!name || !*name) return otherwise;
  return arena_copy(arena, name, strnlen(name, MAX_CLIENT_NAME));
}

static void write_introduction(JsonWriter *writer) {
  static const char capabilities[] =
      "{\"tools\":{},\"prompts\":{},\"resources\":{\"subscribe\":true,\"listChanged\":true}}";
  write_raw(writer, "capabilities", capabilities, sizeof capabilities - 1);
  write_string(writer, "instructions", prompts_instructions);
}

static void initialize(Request *request) {
  Session *session = request->session;
  const char *wanted = argument_string(request->params, "protocolVersion");
  if (!wanted) {
    request_reject(request, RPC_INVALID_PARAMS, "initialize needs \"protocolVersion\".");
    return;
  }
  Version version = version_named(wanted);
  if (!version || version > VERSION_LAST_WITH_HANDSHAKE) version = VERSION_LAST_WITH_HANDSHAKE;
  if (!session->version)
    session->client.name = name_in(json_object_get(request->params, "clientInfo"), &session->arena,
                                   session->client.name);
  request->version = session->version = version;
  JsonWriter *writer = request_result(request);
  write_string(writer, "protocolVersion", version_name(version));
  write_server_info(writer, "serverInfo");
  write_introduction(writer);
  request_reply(request);
}

static void discover(Request *request) {
  JsonWriter *writer = request_result(request);
  protocol_write_versions(writer, "supportedVersions");
  write_introduction(writer);
  request_write_lifetime(request, true);
  request_reply(request);
}

static void list_tools(Request *request) {
  tools_write_list(request_result(request), "tools", request->session->client.unlisted);
  request_write_lifetime(request, true);
  request_reply(request);
}

static void write_text_content(JsonWriter *writer, const Buffer *text) {
  write_object(writer, NULL);
  write_string(writer, "type", "text");
  write_chars(writer, "text", text->bytes, text->length);
  write_object_end(writer);
}

void methods_reply_tool_error(Request *request, const Error *error) {
  Buffer text = {0};
  call_format_error(&text, error);
  JsonWriter *writer = request_result(request);
  write_array(writer, "content");
  write_text_content(writer, &text);
  write_array_end(writer);
  write_boolean(writer, "isError", true);
  buffer_free(&text);
  request_reply(request);
}

static void reply_with_tool_result(Call *call) {
  Request *request = call->caller;
  if (call->error.code) {
    methods_reply_tool_error(request, &call->error);
    return;
  }
  JsonWriter *writer = request_result(request);
  write_array(writer, "content");
  if (call->media_type) {
    write_object(writer, NULL);
    write_string(writer, "type", "image");
    write_string(writer, "mimeType", call->media_type);
    write_base64(writer, "data", call->media.bytes, call->media.length);
    write_object_end(writer);
  }
  write_text_content(writer, &call->text);
  write_array_end(writer);
  if (!call->media_type)
    write_raw(writer, "structuredContent", call->text.bytes, call->text.length);
  request_reply(request);
}

static void start_call(Request *request, const Tool *tool, json_t *arguments,
                       void (*on_done)(Call *call)) {
  Arena arena = {0};
  Client client = request->session->client;
  client.name = name_in(request_meta(request, META_KEY("clientInfo")), &arena, client.name);
  if (resources_find_method(tool->name)) client.is_brief = false; /* a resource is always whole */
  request_call(request, tool, &client, arguments, on_done);
  arena_free(&arena);
}

static void call_tool(Request *request) {
  Error error;
  const char *name = argument_string(request->params, "name");
  const Tool *tool = name ? tools_find(name, &error) : NULL;
  if (tool)
    start_call(request, tool, json_object_get(request->params, "arguments"),
               reply_with_tool_result);
  else if (name)
    request_fail_with(request, RPC_INVALID_PARAMS, &error);
  else
    request_fail(request, RPC_INVALID_PARAMS, "tools/call needs the \"name\" of a tool.");
}

static void write_contents(JsonWriter *writer, const Call *call) {
  write_array(writer, "contents");
  write_object(writer, NULL);
  write_string(writer, "uri", call_string(call, "uri"));
  write_string(writer, "mimeType", call->media_type ? call->media_type : "application/json");
  const Buffer *bytes = call->media_type ? &call->media : &call->text;
  if (!call->media_type || strncmp(call->media_type, "text/", 5) == 0 ||
      strcmp(call->media_type, "application/json") == 0)
    write_chars(writer, "text", bytes->bytes, bytes->length);
  else
    write_base64(writer, "blob", bytes->bytes, bytes->length);
  write_object_end(writer);
  write_array_end(writer);
}

static void reply_with_resources(Call *call) {
  Request *request = call->caller;
  ErrorCode code = call->error.code;
  if (code) {
    RpcError missing = request_is_stateless(request) ? RPC_INVALID_PARAMS : RPC_RESOURCE_NOT_FOUND;
    RpcError other = code == ERROR_IO ? RPC_INTERNAL_ERROR : RPC_INVALID_PARAMS;
    request_fail_with(request, code == ERROR_NOT_FOUND ? missing : other, &call->error);
    return;
  }
  JsonWriter *writer = request_result(request);
  if (call_json(call, "uri")) {
    write_contents(writer, call);
  } else { /* a list, whose members are the result's */
    write_raw(writer, NULL, call->text.bytes + 1, call->text.length - 2);
  }
  request_write_lifetime(request, false);
  request_reply(request);
}

static void call_resources(Request *request, const char *method, const char *parameter) {
  json_t *arguments = json_object();
  json_t *value = json_object_get(request->params, parameter);
  if (value) json_object_set(arguments, parameter, value);
  start_call(request, resources_find_method(method), arguments, reply_with_resources);
  json_decref(arguments);
}

static void list_resources(Request *request) {
  /* Only a client that has the list cares when it changes. */
  if (!request_is_stateless(request)) subscription_watch_list(request->session->subscription);
  call_resources(request, "resources/list", "cursor");
}

static void list_templates(Request *request) {
  call_resources(request, "resources/templates/list", "cursor");
}

static void read_resource(Request *request) { call_resources(request, "resources/read", "uri"); }

static void select_entities(Request *request) {
  start_call(request, &selection_method, request->params, reply_with_tool_result);
}

static const Method methods[] = {
    {"tools/call", call_tool, .named_by = "name"},
    {"tools/list", list_tools, .list = LIST_WHOLE},
    {"initialize", initialize, .spoken_in = IN_HANDSHAKE_VERSIONS, .before_handshake = true},
    {"ping", request_reply_empty, .spoken_in = IN_HANDSHAKE_VERSIONS, .before_handshake = true},
    {"server/discover", discover, .spoken_in = IN_STATELESS_VERSIONS, .before_handshake = true},
    {"resources/list", list_resources, .list = LIST_PAGED},
    {"resources/templates/list", list_templates, .list = LIST_WHOLE},
    {"resources/read", read_resource, .named_by = "uri"},
    {"resources/subscribe", subscription_subscribe, .spoken_in = IN_HANDSHAKE_VERSIONS},
    {"resources/unsubscribe", subscription_unsubscribe, .spoken_in = IN_HANDSHAKE_VERSIONS},
    {"subscriptions/listen", subscription_listen, .spoken_in = IN_STATELESS_VERSIONS},
    {"prompts/list", prompts_list, .list = LIST_WHOLE},
    {"prompts/get", prompts_get, .named_by = "name"},
    {"diorama/select", select_entities, .spoken_in = IN_HANDSHAKE_VERSIONS},
    {"peer/call", peer_serve_call, .spoken_in = IN_PEER_PROTOCOL},
};

static const Method *find_method(const char *name) {
  for (size_t i = 0; i < COUNT_OF(methods); i++)
    if (strcmp(methods[i].name, name) == 0) return &methods[i];
  return NULL;
}

static void cancel(Session *session, const json_t *id) {
  array_each (request, &session->requests) {
    if (!json_equal((*request)->id, id)) continue;
    request_cancel(*request);
    return;
  }
}

static const char *find_malformation(const json_t *message, const Request *request) {
  const char *version = argument_string(message, "jsonrpc");
  const json_t *params = argument_json(message, "params");
  if (!json_is_object(message)) return "A message must be a JSON object.";
  if (!version || strcmp(version, "2.0") != 0) return "A message needs \"jsonrpc\": \"2.0\".";
  if (!argument_string(message, "method")) return "A message needs a \"method\".";
  if (!request->id) return "A request's \"id\" must be a string or a number.";
  if (params && !json_is_object(params)) return "A request's \"params\" must be an object.";
  return NULL;
}

/* Where this returns false, the request has been answered. Some clients ask for a first page with
 * an empty cursor. */
static bool check_cursor(Request *request, const Method *method) {
  const json_t *cursor = argument_json(request->params, "cursor");
  if (!method->list || !cursor ||
      (json_is_string(cursor) && (method->list == LIST_PAGED || !json_string_length(cursor))))
    return true;
  request_fail(request, RPC_INVALID_PARAMS,
               "%s gave out no such cursor. Leave it out to get the list from its start.",
               method->name);
  return false;
}

void methods_receive(Channel *channel, Batch *batch, json_t *message) {
  const char *name = argument_string(message, "method");
  json_t *id = json_object_get(message, "id"), *params = json_object_get(message, "params");
  if (name && !id) {
    if (strcmp(name, "notifications/cancelled") == 0)
      cancel(channel->session, json_object_get(params, "requestId"));
    return;
  }
  /* We ask the client nothing, so a response answers nothing. */
  if (!name && (json_object_get(message, "result") || json_object_get(message, "error"))) return;

  Request *request = request_create(channel, batch, id);
  const char *malformation = find_malformation(message, request);
  if (malformation) {
    request_reject(request, RPC_INVALID_REQUEST, "%s", malformation);
    return;
  }
  request->params = json_incref(params);
  const Method *method = find_method(name);
  if (protocol_admit(request, name, method) && check_cursor(request, method))
    method->serve(request);
}
