#include "mcp/channel.h"

#include "mcp/methods.h"
#include "mcp/subscription.h"
#include "os/memory_limit.h"

typedef struct Message {
  uv_work_t job;
  Channel *channel; /* NULL once that has closed */
  Buffer text;
  MessageScan scan;
  json_t *json;
  json_error_t error;
} Message;

void channel_open(Channel *channel, Session *session, void (*wake)(Channel *channel)) {
  *channel = (Channel){.session = session_retain(session), .wake = wake};
}

void channel_take_notifications(Channel *channel) {
  subscription_attach(channel->session->subscription, channel);
}

bool channel_is_ready(const Channel *channel) {
  return !channel->parsing && !channel_is_congested(channel) &&
         channel->request_count - channel->listen_count < CHANNEL_MAX_REQUESTS;
}

bool channel_is_busy(const Channel *channel) {
  return channel->parsing || channel->request_count > (channel->http ? 0 : channel->listen_count);
}

/* A peer writes each message anew, which may make it longer. */
static bool is_too_large(const Channel *channel) {
  return channel->scan.size > (size_t)CHANNEL_MAX_MESSAGE * (channel->session->is_peer ? 8 : 1);
}

void channel_add(Channel *channel, const char *bytes, size_t length) {
  message_scan_add(&channel->scan, bytes, length);
  if (is_too_large(channel))
    buffer_free(&channel->in);
  else
    buffer_add(&channel->in, bytes, length);
}

/* Answers a message that won't be parsed, in the form that its sender is waiting for. */
static void refuse_unread(Channel *channel, const MessageScan *scan, const Error *error) {
  json_t *id = scan->id.length < sizeof scan->id.text
                   ? json_loadb(scan->id.text, scan->id.length, JSON_DECODE_ANY, NULL)
                   : NULL;
  Request *request = request_create(channel, NULL, id);
  json_decref(id);
  if (request->id && excerpt_is(&scan->method, "\"tools/call\"")) {
    if (!request->version) request->version = VERSION_LATEST;
    methods_reply_tool_error(request, error);
  } else {
    request->http_status = 400;
    request_fail_with(request, RPC_INVALID_REQUEST, error);
  }
}

/* Some texts that jansson refuses are JSON all the same, and a client may well send them. */
static void refuse_unparsed(Channel *channel, const Message *message) {
  enum json_error_code code = json_error_code(&message->error);
  if (code == json_error_numeric_overflow || code == json_error_null_byte_in_key ||
      strstr(message->error.text, "invalid Unicode")) {
    Error error;
    error_fill(&error, ERROR_INVALID_ARGUMENT, "The request can't be read: %s.",
               message->error.text);
    refuse_unread(channel, &message->scan, &error);
    return;
  }
  request_reject(request_create(channel, NULL, NULL), RPC_PARSE_ERROR,
                 "The message is not JSON: %s, at byte %d.", message->error.text,
                 message->error.position);
}

static void receive_batch(Channel *channel, json_t *messages) {
  size_t count = json_array_size(messages);
  Request *refusal = request_create(channel, NULL, NULL);
  if (refusal->version > VERSION_2025_03_26) {
    request_reject(refusal, RPC_INVALID_REQUEST, "MCP %s has no batches. Send each message alone.",
                   version_name(refusal->version));
  } else if (!count || count > CHANNEL_MAX_REQUESTS) {
    request_reject(refusal, RPC_INVALID_REQUEST, "A batch holds from 1 to %d messages.",
                   CHANNEL_MAX_REQUESTS);
  } else {
    request_drop(refusal);
    Batch *batch = batch_create();
    for (size_t i = 0; i < count; i++) methods_receive(channel, batch, json_array_get(messages, i));
    batch_release(batch, channel);
  }
}

static void parse(Message *message) {
  const char *bytes = message->text.bytes;
  size_t skipped = message->text.length >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
  message->json = json_loadb(bytes + skipped, message->text.length - skipped,
                             JSON_DECODE_ANY | JSON_ALLOW_NUL, &message->error);
}

static void receive(Channel *channel, const Message *message) {
  if (!message->json)
    refuse_unparsed(channel, message);
  else if (json_is_array(message->json))
    receive_batch(channel, message->json);
  else
    methods_receive(channel, NULL, message->json);
}

static void parse_in_background(uv_work_t *job) {
  Message *message = CONTAINER_OF(job, Message, job);
  parse(message);
  buffer_free(&message->text);
}

static void release_in_background(uv_work_t *job) {
  json_decref(CONTAINER_OF(job, Message, job)->json);
}
static void after_release(uv_work_t *job, int status) { free(CONTAINER_OF(job, Message, job)); }

static void after_parsing(uv_work_t *job, int status) {
  Message *message = CONTAINER_OF(job, Message, job);
  Channel *channel = message->channel;
  if (channel) {
    channel->parsing = NULL;
    channel->is_receiving_large = true;
    receive(channel, message);
    channel->is_receiving_large = false;
    channel->wake(channel);
  }
  /* Freeing millions of values takes a good part of the time that making them did. */
  uv_queue_work(job->loop, job, release_in_background, after_release);
}

/* An estimate of what Jansson allocates for the message, which aborts if it runs out. Its lexer's
 * buffer doubles as it grows, and each string is then copied out of that. */
static size_t bytes_to_parse(const MessageScan *scan) {
  enum { PER_BYTE = 3, PER_CONTAINER = 224, PER_SEPARATOR = 96 };
  return scan->size * PER_BYTE + scan->containers * PER_CONTAINER +
         scan->separators * PER_SEPARATOR;
}

static bool check_limits(const Channel *channel, Error *error) {
  if (is_too_large(channel))
    return error_set(error, ERROR_LIMIT,
                     "A request may be at most %d MiB, and this one is %zu bytes. Split it.",
                     CHANNEL_MAX_MESSAGE >> 20, channel->scan.size);
  if (channel->scan.deepest > ARGUMENTS_MAX_DEPTH)
    return error_set(error, ERROR_LIMIT,
                     "A request may be nested at most %d deep, and this one is nested %zu deep.",
                     ARGUMENTS_MAX_DEPTH, channel->scan.deepest);
  size_t needed = bytes_to_parse(&channel->scan);
  return needed <= CHANNEL_LARGE_MESSAGE || memory_has_room(needed) ||
         error_set(error, ERROR_LIMIT,
                   "The server may use %zu MB of memory, and has too little left to read this "
                   "request. Split it, end runs with game_stop, or raise the limit (ulimit -v).",
                   memory_limit() >> 20);
}

static bool is_blank(Buffer *text) {
  return strspn(buffer_string(text), " \t\r\n") == text->length;
}

void channel_end_message(Channel *channel) {
  assert(!channel->parsing);
  Error error;
  Message message = {.channel = channel, .scan = channel->scan};
  if (!check_limits(channel, &error)) {
    refuse_unread(channel, &channel->scan, &error);
    if (is_too_large(channel)) channel->http_status = 413;
    buffer_free(&channel->in);
  } else if (channel->in.length > CHANNEL_LARGE_MESSAGE) {
    message.text = channel->in;
    channel->in = (Buffer){0};
    channel->parsing = memory_zeroed(1, sizeof message);
    *channel->parsing = message;
    uv_queue_work(channel->session->workspace->loop, &channel->parsing->job, parse_in_background,
                  after_parsing);
  } else if (!is_blank(&channel->in) || channel->http) {
    message.text = channel->in;
    parse(&message);
    receive(channel, &message);
    json_decref(message.json);
  }
  channel->in.length = 0;
  channel->scan = (MessageScan){0};
}

void channel_set_sending(Channel *channel, size_t sending) {
  channel->sending = sending;
  Session *session = channel->session;
  subscription_flush(session->subscription);
  if (!channel->listen_count) return;
  array_each (request, &session->requests)
    if ((*request)->subscription) subscription_flush((*request)->subscription);
}

void channel_drain(Channel *channel) {
  Session *session = channel->session;
  for (size_t i = session->requests.count; i--;) {
    Request *request = session->requests.items[i];
    if (request->channel != channel) continue;
    if (request->call)
      call_cancel(request->call);
    else
      request_reply_empty(request);
  }
}

void channel_close(Channel *channel) {
  Session *session = channel->session;
  for (size_t i = session->requests.count; i--;) {
    Request *request = session->requests.items[i];
    if (request->channel != channel) continue;
    request->channel = NULL;
    /* Before 2026, a lost HTTP connection did not mean that the client had lost interest. */
    if (!channel->http || request->version > VERSION_LAST_WITH_HANDSHAKE) request_cancel(request);
  }
  subscription_detach(session->subscription, channel);
  if (channel->parsing) channel->parsing->channel = NULL;
  buffer_free(&channel->in);
  buffer_free(&channel->out);
  session_release(session);
  *channel = (Channel){0};
}
