#include "mcp/peer.h"

#include "base/base64.h"
#include "mcp/subscription.h"
#include "tools/catalog.h"
#include "tools/learn/resource_methods.h"

static void send_seats(Channel *channel, const char *method) {
  JsonWriter writer = message_begin(&channel->out, method);
  write_array(&writer, "seats");
  array_each (handle, &channel->session->workspace->seats) write_string(&writer, NULL, *handle);
  write_array_end(&writer);
  notification_end(channel, &writer);
}

void peer_welcome(Channel *channel) {
  channel->session->is_peer = true;
  channel->session->version = VERSION_LAST_WITH_HANDSHAKE;
  subscription_watch_all(channel->session->subscription);
  send_seats(channel, "peer/welcome");
}

void peer_send_change(Channel *channel, const char *topic) {
  if (strcmp(topic, TOPIC_SEATS) == 0) {
    send_seats(channel, "peer/seats");
    return;
  }
  JsonWriter writer = message_begin(&channel->out, "peer/changed");
  write_string(&writer, "topic", topic);
  notification_end(channel, &writer);
}

void peer_send_goodbye(Channel *channel) {
  JsonWriter writer = message_begin(&channel->out, "peer/goodbye");
  notification_end(channel, &writer);
}

static void send_reply(Call *call) {
  /* Cut short because this server is leaving, it changed nothing, and the next owner repeats it. */
  if (call->error.code && call_is_cancelled(call)) {
    request_drop(call->caller);
    return;
  }
  JsonWriter *writer = request_result(call->caller);
  if (call->error.code) {
    write_number(writer, "failure", call->error.code);
    call_write_error(writer, &call->error);
  } else {
    write_chars(writer, "text", call->text.bytes, call->text.length);
    if (call->media_type) {
      write_string(writer, "mediaType", call->media_type);
      write_base64(writer, "media", call->media.bytes, call->media.length);
    }
  }
  request_reply(call->caller);
}

void peer_serve_call(Request *request) {
  const json_t *params = request->params;
  const char *name = argument_string(params, "name");
  Client client = {.name = argument_string(params, "client"),
                   .seat = argument_string(params, "seat"),
                   .inspector = argument_string(params, "inspector"),
                   .read_only = argument_flag(params, "readOnly"),
                   .is_brief = argument_flag(params, "brief"),
                   .id = request->session->client.id |
                         (uint32_t)argument_integer(params, "connection", 0)};
  const Tool *tool = name ? resources_find_method(name) : NULL;
  if (name && !tool) tool = tools_find(name, NULL);
  if (tool && client.name)
    request_call(request, tool, &client, argument_json(params, "arguments"), send_reply);
  else
    request_fail(request, RPC_INVALID_PARAMS,
                 "The server that owns this project is another version of Diorama, which lacks "
                 "this tool. Restart it.");
}

void peer_write_call(Buffer *out, uint32_t id, const Call *call) {
  JsonWriter writer = message_begin(out, "peer/call");
  write_string(&writer, "name", call->tool->name);
  write_json(&writer, "arguments", call->arguments);
  write_string(&writer, "client", call->client.name);
  write_number(&writer, "connection", (double)(call->client.id >> 32));
  if (call->client.seat) write_string(&writer, "seat", call->client.seat);
  if (call->client.inspector) write_string(&writer, "inspector", call->client.inspector);
  if (call->client.read_only) write_boolean(&writer, "readOnly", true);
  if (call->client.is_brief) write_boolean(&writer, "brief", true);
  if (call->on_progress) buffer_format(out, ",\"_meta\":{\"progressToken\":%u}", id);
  buffer_format(out, "},\"id\":%u}\n", id);
}

void peer_write_cancel(Buffer *out, uint32_t id) {
  message_begin(out, "notifications/cancelled");
  buffer_format(out, "\"requestId\":%u}}\n", id);
}

static void read_seats(Workspace *workspace, const json_t *handles) {
  workspace_revoke_seats(workspace);
  for (size_t i = 0; i < json_array_size(handles); i++) {
    const char *handle = json_string_value(json_array_get(handles, i));
    if (handle) workspace_admit_seat(workspace, handle);
  }
}

PeerMessage peer_read(Workspace *workspace, const json_t *message) {
  const char *method = argument_string(message, "method");
  const json_t *params = json_object_get(message, "params");
  if (!method)
    return (PeerMessage){PEER_REPLY, (uint32_t)argument_integer(message, "id", 0), message};
  if (strcmp(method, "notifications/progress") == 0)
    return (PeerMessage){PEER_PROGRESS, (uint32_t)argument_integer(params, "progressToken", 0),
                         params};
  const char *topic = argument_string(params, "topic");
  if (topic) workspace_publish(workspace, topic);
  if (argument_json(params, "seats")) read_seats(workspace, argument_json(params, "seats"));
  return (PeerMessage){.kind = strcmp(method, "peer/welcome") == 0   ? PEER_WELCOME
                               : strcmp(method, "peer/goodbye") == 0 ? PEER_GOODBYE
                                                                     : PEER_OTHER};
}

void peer_read_progress(Call *call, const json_t *body) {
  call_progress(call, argument_number(body, "progress", 0), argument_number(body, "total", 0));
}

static bool read_failure(Call *call, const json_t *failure) {
  int64_t code = argument_integer(failure, "failure", ERROR_IO);
  const char *message = argument_string(failure, "message");
  error_fill(&call->error, code > ERROR_NONE && code < ERROR_IO ? (ErrorCode)code : ERROR_IO, "%s",
             message ? message : "The server that owns this project sent no reply.");
  call->error.op = (int)argument_integer(failure, "op", -1);
  const json_t *choices = json_object_get(failure, "choices");
  for (size_t i = 0; i < json_array_size(choices); i++) {
    const char *choice = json_string_value(json_array_get(choices, i));
    if (choice) error_add_choice(&call->error, choice);
  }
  return false;
}

bool peer_read_reply(Call *call, const json_t *body) {
  const json_t *result = json_object_get(body, "result");
  const json_t *text = json_object_get(result, "text"), *media = json_object_get(result, "media");
  if (json_string_length(text) < 2)
    return read_failure(call, result ? result : json_object_get(body, "error"));
  /* The call's own object is open already, and will be closed. */
  buffer_add(&call->text, json_string_value(text) + 1, json_string_length(text) - 2);
  const char *media_type = argument_string(result, "mediaType");
  if (!media_type) return true;
  call_attach(call, media_type, NULL, 0);
  return base64_decode(&call->media, json_string_value(media), json_string_length(media)) ||
         read_failure(call, NULL);
}
