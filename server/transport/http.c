#include "transport/http.h"

#include <strings.h>

#include "transport/pages.h"

enum { MAX_SESSIONS = 1024 };

static const Refusal too_large = {413, "A request may be at most 32 MiB. Split it."};

struct Exchange {
  HttpServer *server;
  const HttpHead *head;
  Stream *stream;
  Buffer *response;
  Channel channel; /* open only for a message or a stream of notifications */
  size_t received;
  ExchangeState state;
  bool must_close, is_keep_alive_due;
};

/* Sessions */

static HttpSession *find_session(HttpServer *server, const char *id, const Client *client) {
  for (size_t i = server->sessions.count; i--;) {
    HttpSession found = server->sessions.items[i];
    const char *seat = found.session->client.seat;
    if (strcmp(found.id, id) != 0 ||
        strcmp(seat ? seat : "", client->seat ? client->seat : "") != 0)
      continue;
    array_remove(&server->sessions, i);
    array_push(&server->sessions, found);
    return &array_last(&server->sessions);
  }
  return NULL;
}

static void end_streams(HttpServer *server, const Session *session, const Exchange *except) {
  array_each (entry, &server->exchanges) {
    Exchange *exchange = *entry;
    if (exchange == except || exchange->channel.session != session ||
        exchange->head->method != METHOD_GET)
      continue;
    exchange->state = EXCHANGE_ANSWERED;
    stream_wake(exchange->stream);
  }
}

static void end_session(HttpServer *server, HttpSession *entry) {
  end_streams(server, entry->session, NULL);
  session_release(entry->session);
  array_remove(&server->sessions, (size_t)(entry - server->sessions.items));
}

static const char *keep_session(HttpServer *server, Session *session) {
  if (server->sessions.count == MAX_SESSIONS) end_session(server, server->sessions.items);
  array_push(&server->sessions, (HttpSession){.session = session_retain(session)});
  secret_make(array_last(&server->sessions).id);
  return array_last(&server->sessions).id;
}

/* The request */

static void refuse(Exchange *exchange, Refusal refusal) {
  if (exchange->channel.session) channel_close(&exchange->channel);
  http_server_write_refusal(exchange->response, refusal);
  exchange->state = EXCHANGE_ANSWERED;
  exchange->must_close = true;
}

static void wake(Channel *channel) {
  stream_wake(CONTAINER_OF(channel, Exchange, channel)->stream);
}

static void open_channel(Exchange *exchange, Session *session) {
  channel_open(&exchange->channel, session, wake);
  exchange->channel.http = &exchange->head->mcp;
}

/* Its end is the end of the connection. */
static void begin_stream(Exchange *exchange) {
  http_server_begin_response(exchange->response, 200);
  buffer_add_string(exchange->response,
                    "Content-Type: text/event-stream\r\nX-Accel-Buffering: no\r\n"
                    "Connection: close\r\n\r\n");
  exchange->state = EXCHANGE_STREAMING;
  exchange->must_close = true;
}

static Refusal begin_post(Exchange *exchange, const HttpSession *known, const Client *client) {
  const HttpHead *head = exchange->head;
  if (head->transfer_encoding && strcasecmp(head->transfer_encoding, "chunked") != 0)
    return (Refusal){400, "Send a body with a Content-Length or in chunks, and in no other way."};
  if (!head->transfer_encoding && !head->content_length)
    return (Refusal){411, "A POST needs a Content-Length."};
  if (head->content_length && strtoull(head->content_length, NULL, 10) > CHANNEL_MAX_MESSAGE)
    return too_large;
  if (head->expect) buffer_add_string(exchange->response, "HTTP/1.1 100 Continue\r\n\r\n");
  Session *session =
      known ? session_retain(known->session) : session_create(exchange->server->workspace, client);
  open_channel(exchange, session);
  session_release(session);
  exchange->state = EXCHANGE_AWAITING_BODY;
  return (Refusal){0};
}

static Refusal begin_mcp(Exchange *exchange) {
  const HttpHead *head = exchange->head;
  Client client;
  Refusal refusal = http_server_admit(exchange->server, head, false, &client);
  if (refusal.status) return refusal;
  if (strcmp(head->path, "/mcp") != 0 && head->method != METHOD_OTHER)
    return (Refusal){404, "There is nothing here. MCP is at /mcp."};
  bool has_session = head->session_id && version_named(head->mcp.version) != VERSION_LATEST;
  HttpSession *known =
      has_session ? find_session(exchange->server, head->session_id, &client) : NULL;
  if (has_session && !known) return (Refusal){404, "That session has ended. Initialize a new one."};
  if (head->method == METHOD_POST) return begin_post(exchange, known, &client);
  if (!known || head->method == METHOD_OTHER)
    return (Refusal){405, "POST a message here. GET and DELETE need an Mcp-Session-Id."};

  if (head->method == METHOD_DELETE) {
    end_session(exchange->server, known);
    http_server_begin_response(exchange->response, 200);
    http_server_end_response(exchange->response, NULL, NULL, 0);
    return refusal;
  }
  open_channel(exchange, known->session);
  end_streams(exchange->server, known->session, exchange);
  begin_stream(exchange);
  channel_take_notifications(&exchange->channel);
  return refusal;
}

Exchange *exchange_create(HttpServer *server, const HttpHead *head, Stream *stream, Buffer *out) {
  Exchange *exchange = memory_zeroed(1, sizeof *exchange);
  *exchange = (Exchange){.server = server,
                         .head = head,
                         .stream = stream,
                         .response = out,
                         .state = EXCHANGE_ANSWERED,
                         .must_close = !head->keeps_alive};
  array_push(&server->exchanges, exchange);
  /* Only a POST has a use for a body. Chunks on another request leave its end in doubt. */
  if (head->method != METHOD_POST && head->transfer_encoding) exchange->must_close = true;
  Refusal refusal = head->method == METHOD_GET && strcmp(head->path, "/mcp") != 0
                        ? pages_serve(server, head, out)
                        : begin_mcp(exchange);
  if (refusal.status) refuse(exchange, refusal);
  return exchange;
}

void exchange_receive(Exchange *exchange, const char *bytes, size_t length) {
  if (exchange->state != EXCHANGE_AWAITING_BODY) return;
  exchange->received += length;
  if (exchange->received > CHANNEL_MAX_MESSAGE)
    refuse(exchange, too_large);
  else
    channel_add(&exchange->channel, bytes, length);
}

void exchange_end_body(Exchange *exchange) {
  if (exchange->state != EXCHANGE_AWAITING_BODY) return;
  exchange->state = EXCHANGE_AWAITING_REPLY;
  channel_end_message(&exchange->channel);
}

/* The response */

static bool takes_events(const Exchange *exchange) {
  const char *accept = exchange->head->accept;
  return !accept || strstr(accept, "text/event-stream") || strstr(accept, "*/*") ||
         exchange->channel.listen_count;
}

static const char *last_line(const Buffer *lines) {
  const char *end = lines->length ? bytes_find_last(lines->bytes, '\n', lines->length - 1) : NULL;
  return end ? end + 1 : lines->bytes;
}

static void answer_whole(Exchange *exchange) {
  Channel *channel = &exchange->channel;
  Buffer *response = exchange->response;
  const char *reply = last_line(&channel->out);
  size_t length =
      channel->out.length ? channel->out.length - 1 - (size_t)(reply - channel->out.bytes) : 0;
  http_server_begin_response(response, channel->http_status ? channel->http_status
                                       : length             ? 200
                                                            : 202);
  if (channel->session->version && !exchange->head->session_id)
    buffer_format(response, "Mcp-Session-Id: %s\r\n",
                  keep_session(exchange->server, channel->session));
  if (exchange->must_close) buffer_add_string(response, "Connection: close\r\n");
  http_server_end_response(response, "application/json", reply, length);
  exchange->state = EXCHANGE_ANSWERED;
}

static void add_events(Exchange *exchange) {
  Buffer *lines = &exchange->channel.out, *response = exchange->response;
  for (size_t at = 0; at < lines->length;) {
    const char *line = lines->bytes + at;
    size_t length = (size_t)((char *)memchr(line, '\n', lines->length - at) - line) + 1;
    buffer_add_string(response, "event: message\ndata: ");
    buffer_add(response, line, length);
    buffer_add_char(response, '\n');
    at += length;
  }
  buffer_free(lines);
  if (exchange->is_keep_alive_due) buffer_add_string(response, ":\n\n");
  if (exchange->head->method == METHOD_POST && !channel_is_busy(&exchange->channel))
    exchange->state = EXCHANGE_ANSWERED;
}

/* A lone reply goes as plain JSON. It takes a stream of events to send anything before it. */
void exchange_write(Exchange *exchange) {
  Channel *channel = &exchange->channel;
  if (exchange->stream->unsent) return;
  if (exchange->state == EXCHANGE_AWAITING_REPLY) {
    bool is_busy = channel_is_busy(channel);
    bool has_news = is_busy ? channel->out.length || exchange->is_keep_alive_due
                            : last_line(&channel->out) != channel->out.bytes;
    if (has_news && takes_events(exchange))
      begin_stream(exchange);
    else if (!is_busy)
      answer_whole(exchange);
  }
  if (exchange->state == EXCHANGE_STREAMING) {
    add_events(exchange);
    stream_write(exchange->stream, exchange->response);
    channel_set_sending(channel, exchange->stream->unsent);
  }
  exchange->is_keep_alive_due = false;
}

void exchange_keep_alive(Exchange *exchange) {
  if (exchange->state != EXCHANGE_AWAITING_REPLY && exchange->state != EXCHANGE_STREAMING) return;
  exchange->is_keep_alive_due = true;
  stream_wake(exchange->stream);
}

ExchangeState exchange_state(const Exchange *exchange) { return exchange->state; }
bool exchange_must_close(const Exchange *exchange) { return exchange->must_close; }
void exchange_close_after(Exchange *exchange) { exchange->must_close = true; }

void exchange_destroy(Exchange *exchange) {
  array_remove_item(&exchange->server->exchanges, exchange);
  if (exchange->channel.session) channel_close(&exchange->channel);
  free(exchange);
}
