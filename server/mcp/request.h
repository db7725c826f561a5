/* One JSON-RPC request, from its arrival to its one reply. Replying, failing and dropping each
 * destroy it. */
#pragma once

#include "mcp/channel.h"

#define META_KEY(name) "io.modelcontextprotocol/" name

typedef enum {
  RPC_PARSE_ERROR = -32700,
  RPC_INVALID_REQUEST = -32600,
  RPC_METHOD_NOT_FOUND = -32601,
  RPC_INVALID_PARAMS = -32602,
  RPC_INTERNAL_ERROR = -32603,
  RPC_UNSUPPORTED_VERSION = -32022,
  RPC_HEADER_MISMATCH = -32020,
  RPC_RESOURCE_NOT_FOUND = -32002, /* before 2026 */
} RpcError;

/* Replies that go out together, when the last of them is in. */
typedef struct Batch Batch;

Batch *batch_create(void);
void batch_release(Batch *batch, Channel *channel);

struct Request {
  Session *session;
  Channel *channel; /* NULL once that has closed */
  Batch *batch;
  json_t *id; /* NULL where it could not be read */
  json_t *params;
  Version version;
  int http_status; /* 0 for the usual */
  bool is_cancelled;

  /* What keeps it open: one or neither. */
  Call *call;
  Subscription *subscription;

  /* Private. */
  JsonWriter writer;
  Buffer discarded_reply;
};

Request *request_create(Channel *channel, Batch *batch, json_t *id);

static inline bool request_is_stateless(const Request *request) {
  return request->version > VERSION_LAST_WITH_HANDSHAKE;
}

json_t *request_meta(const Request *request, const char *key);

/* Begins a reply. Write the members of the result or of the error, then `request_reply`. */
JsonWriter *request_result(Request *request);
JsonWriter *request_error(Request *request, RpcError code, const char *message);
void request_reply(Request *request);
void request_reply_empty(Request *request); /* a whole reply, whose result has no members */

/* Adds how long a result may be cached, where the protocol has that. */
void request_write_lifetime(Request *request, bool is_constant);

void request_fail(Request *request, RpcError code, const char *format, ...) PRINTF_LIKE(3);
void request_fail_with(Request *request, RpcError code, const Error *error);

/* Fails one that is malformed, which on HTTP is a 400. */
#define request_reject(request, ...) request_fail(request_malformed(request), __VA_ARGS__)
Request *request_malformed(Request *request);

void request_drop(Request *request); /* with no reply */

/* Starts a call for it, whose `on_done` must reply. */
void request_call(Request *request, const Tool *tool, const Client *client, json_t *arguments,
                  void (*on_done)(Call *call));

/* No reply will be sent. The request may be gone when this returns. */
void request_cancel(Request *request);

/* Opens a message up to the members of its params. `notification_end` closes and sends one that was
 * begun in the channel's `out`. */
JsonWriter message_begin(Buffer *out, const char *method);
void notification_end(Channel *channel, JsonWriter *writer);

void write_server_info(JsonWriter *writer, const char *key);
