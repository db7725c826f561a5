#include "mcp/request.h"

#include "mcp/subscription.h"

enum { CONSTANT_LIFETIME = 60 * 60 * 1000 };

struct Batch {
  Buffer replies;
  size_t references;
};

Batch *batch_create(void) {
  Batch *batch = memory_zeroed(1, sizeof *batch);
  batch->references = 1;
  return batch;
}

void batch_release(Batch *batch, Channel *channel) {
  assert(batch->references);
  if (--batch->references) return;
  if (channel && batch->replies.length) {
    buffer_add(&channel->out, batch->replies.bytes, batch->replies.length);
    buffer_add_string(&channel->out, "]\n");
  }
  buffer_free(&batch->replies);
  free(batch);
}

Request *request_create(Channel *channel, Batch *batch, json_t *id) {
  Request *request = memory_resize(NULL, 1, sizeof *request);
  Version in_header = version_named(channel->http ? channel->http->version : NULL);
  *request = (Request){.session = session_retain(channel->session),
                       .channel = channel,
                       .batch = batch,
                       .id = json_is_string(id) || json_is_number(id) ? json_incref(id) : NULL,
                       .version = in_header ? in_header : channel->session->version};
  if (batch) batch->references++;
  channel->request_count++;
  array_push(&request->session->requests, request);
  return request;
}

void request_drop(Request *request) {
  Session *session = request->session;
  Channel *channel = request->channel;
  array_remove_item(&session->requests, request);
  if (request->batch) batch_release(request->batch, channel);
  if (channel) {
    channel->request_count--;
    channel->listen_count -= request->subscription != NULL;
    channel->wake(channel);
  }
  if (request->subscription) subscription_destroy(request->subscription);
  json_decref(request->id);
  json_decref(request->params);
  buffer_free(&request->discarded_reply);
  free(request);
  session_release(session);
}

json_t *request_meta(const Request *request, const char *key) {
  return json_object_get(json_object_get(request->params, "_meta"), key);
}

static JsonWriter *begin_reply(Request *request, const char *key) {
  assert(!request->writer.depth);
  JsonWriter *writer = &request->writer;
  if (!request->channel || request->is_cancelled) {
    writer->out = &request->discarded_reply;
  } else if (request->batch) {
    writer->out = &request->batch->replies;
    buffer_add_char(writer->out, writer->out->length ? ',' : '[');
  } else {
    writer->out = &request->channel->out;
    request->channel->http_status = request->http_status;
  }
  write_object(writer, NULL);
  write_string(writer, "jsonrpc", "2.0");
  /* An id that could not be read is null in JSON-RPC, but MCP has since chosen to leave it out. */
  if (request->id || request->version < VERSION_2025_11_25) write_json(writer, "id", request->id);
  write_object(writer, key);
  return writer;
}

void write_server_info(JsonWriter *writer, const char *key) {
  write_object(writer, key);
  write_string(writer, "name", "diorama");
  write_string(writer, "version", DIORAMA_VERSION);
  write_object_end(writer);
}

JsonWriter *request_result(Request *request) {
  JsonWriter *writer = begin_reply(request, "result");
  if (!request_is_stateless(request)) return writer;
  write_string(writer, "resultType", "complete");
  write_object(writer, "_meta");
  write_server_info(writer, META_KEY("serverInfo"));
  if (request->subscription) write_json(writer, META_KEY("subscriptionId"), request->id);
  write_object_end(writer);
  return writer;
}

JsonWriter *request_error(Request *request, RpcError code, const char *message) {
  JsonWriter *writer = begin_reply(request, "error");
  write_number(writer, "code", code);
  write_string(writer, "message", message);
  return writer;
}

void request_reply(Request *request) {
  assert(request->writer.depth == 2);
  write_object_end(&request->writer);
  write_object_end(&request->writer);
  if (!request->batch) buffer_add_char(request->writer.out, '\n');
  request_drop(request);
}

void request_reply_empty(Request *request) {
  request_result(request);
  request_reply(request);
}

void request_write_lifetime(Request *request, bool is_constant) {
  if (!request_is_stateless(request)) return;
  write_number(&request->writer, "ttlMs", is_constant ? CONSTANT_LIFETIME : 0);
  write_string(&request->writer, "cacheScope", is_constant ? "public" : "private");
}

void request_fail(Request *request, RpcError code, const char *format, ...) {
  char message[ERROR_MESSAGE_SIZE];
  FORMAT_ARGUMENTS(message, format);
  request_error(request, code, message);
  request_reply(request);
}

void request_fail_with(Request *request, RpcError code, const Error *error) {
  JsonWriter *writer = request_error(request, code, error->message);
  write_object(writer, "data");
  call_write_error(writer, error);
  const json_t *uri = json_object_get(request->params, "uri");
  if (json_is_string(uri)) write_json(writer, "uri", uri);
  write_object_end(writer);
  request_reply(request);
}

Request *request_malformed(Request *request) {
  request->http_status = 400;
  return request;
}

JsonWriter message_begin(Buffer *out, const char *method) {
  JsonWriter writer = {.out = out};
  write_object(&writer, NULL);
  write_string(&writer, "jsonrpc", "2.0");
  write_string(&writer, "method", method);
  write_object(&writer, "params");
  return writer;
}

void notification_end(Channel *channel, JsonWriter *writer) {
  assert(writer->out == &channel->out && writer->depth == 2);
  write_object_end(writer);
  write_object_end(writer);
  buffer_add_char(&channel->out, '\n');
  channel->wake(channel);
}

static void send_progress(Call *call, double done, double total) {
  const Request *request = call->caller;
  Channel *channel = request->channel;
  if (!channel || request->is_cancelled || channel_is_congested(channel)) return;
  JsonWriter writer = message_begin(&channel->out, "notifications/progress");
  write_json(&writer, "progressToken", request_meta(request, "progressToken"));
  write_number(&writer, "progress", done);
  if (total > 0) write_number(&writer, "total", total);
  notification_end(channel, &writer);
}

void request_call(Request *request, const Tool *tool, const Client *client, json_t *arguments,
                  void (*on_done)(Call *call)) {
  assert(!request->call && !request->subscription);
  Call *call = request->call = call_create(request->session->workspace, tool, client, arguments);
  const json_t *token = request_meta(request, "progressToken");
  if (json_is_string(token) || json_is_number(token)) call->on_progress = send_progress;
  call->is_large = request->channel && request->channel->is_receiving_large;
  call->on_done = on_done;
  call->caller = request;
  call_start(call);
}

void request_cancel(Request *request) {
  request->is_cancelled = true;
  if (request->call)
    call_cancel(request->call);
  else
    request_drop(request);
}
