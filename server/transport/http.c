#include "transport/http.h"

#include <fcntl.h>
#include <strings.h>
#include <unistd.h>

#include "transport/chunks.h"
#include "transport/pages.h"

enum { MAX_SESSIONS = 1024, LINGER_SECONDS = 5 };

static const Refusal too_large = {413, "A request may be at most 32 MiB. Split it."};

struct Exchange {
  Site *site;
  struct lws *wsi;
  Arena arena;
  Head head;
  Channel channel; /* open only for a message or a stream of notifications */
  Chunks chunks;
  size_t received;
  Buffer response; /* to send next */
  uv_poll_t *hang_up;
  enum { AWAITING_BODY, AWAITING_REPLY, STREAMING, ANSWERED } state;
  bool is_body_due;    /* the client has more of it to send */
  bool has_body_ended; /* as libwebsockets sees it */
  bool must_close, is_beat_due;
};

/* Sessions */

static HttpSession *find_session(Site *site, const char *id, const Client *client) {
  for (size_t i = site->sessions.count; i--;) {
    HttpSession found = site->sessions.items[i];
    const char *seat = found.session->client.seat;
    if (strcmp(found.id, id) != 0 ||
        strcmp(seat ? seat : "", client->seat ? client->seat : "") != 0)
      continue;
    array_remove(&site->sessions, i);
    array_push(&site->sessions, found);
    return &array_last(&site->sessions);
  }
  return NULL;
}

static void end_streams(Site *site, const Session *session, const Exchange *except) {
  array_each (entry, &site->exchanges) {
    Exchange *exchange = *entry;
    if (exchange == except || exchange->channel.session != session ||
        exchange->head.method != METHOD_GET)
      continue;
    exchange->state = ANSWERED;
    lws_callback_on_writable(exchange->wsi);
  }
}

static void end_session(Site *site, HttpSession *entry) {
  end_streams(site, entry->session, NULL);
  session_release(entry->session);
  array_remove(&site->sessions, (size_t)(entry - site->sessions.items));
}

static const char *keep_session(Site *site, Session *session) {
  if (site->sessions.count == MAX_SESSIONS) end_session(site, site->sessions.items);
  array_push(&site->sessions, (HttpSession){.session = session_retain(session)});
  secret_make(array_last(&site->sessions).id);
  return array_last(&site->sessions).id;
}

/* The request */

static void refuse(Exchange *exchange, Refusal refusal) {
  if (exchange->channel.session) channel_close(&exchange->channel);
  site_write_refusal(&exchange->response, refusal);
  exchange->state = ANSWERED;
  exchange->must_close = true;
  lws_callback_on_writable(exchange->wsi);
}

static void wake(Channel *channel) {
  lws_callback_on_writable(CONTAINER_OF(channel, Exchange, channel)->wsi);
}

static void open_channel(Exchange *exchange, Session *session) {
  channel_open(&exchange->channel, session, wake);
  exchange->channel.http = &exchange->head.mcp;
}

/* Its end is the end of the connection. */
static void begin_stream(Exchange *exchange) {
  site_begin_response(&exchange->response, 200);
  buffer_add_string(&exchange->response,
                    "Content-Type: text/event-stream\r\nX-Accel-Buffering: no\r\n"
                    "Connection: close\r\n\r\n");
  exchange->state = STREAMING;
  exchange->must_close = true;
}

static void on_hang_up(uv_poll_t *poll, int status, int events) {
  Exchange *exchange = poll->data;
  uv_poll_stop(poll);
  exchange->state = ANSWERED;
  lws_set_timeout(exchange->wsi, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
}

/* While it answers a GET, libwebsockets waits for input and never reads it, so a client that hangs
 * up would make it spin. We watch a copy of the socket, and close the connection then. */
static bool watch_for_hang_up(Exchange *exchange) {
  int fd = fcntl(lws_get_socket_fd(exchange->wsi), F_DUPFD_CLOEXEC, 0);
  if (fd < 0) return false;
  exchange->hang_up = memory_zeroed(1, sizeof(uv_poll_t));
  uv_poll_init(exchange->site->workspace->loop, exchange->hang_up, fd);
  exchange->hang_up->data = exchange;
  return uv_poll_start(exchange->hang_up, UV_READABLE, on_hang_up) == 0;
}

static void free_handle(uv_handle_t *handle) { free(handle); }

static void stop_watching(uv_poll_t *poll) {
  int fd;
  uv_fileno((uv_handle_t *)poll, &fd);
  uv_close((uv_handle_t *)poll, free_handle);
  close(fd);
}

static Refusal begin_post(Exchange *exchange, const HttpSession *known, const Client *client) {
  const Head *head = &exchange->head;
  if (head->transfer_encoding &&
      (head->content_length || strcasecmp(head->transfer_encoding, "chunked") != 0))
    return (Refusal){400, "Send a body with a Content-Length or in chunks, and in no other way."};
  if (!head->transfer_encoding && !head->content_length)
    return (Refusal){411, "A POST needs a Content-Length."};
  if (head->content_length && head->content_length[strspn(head->content_length, "0123456789")])
    return (Refusal){400, "The Content-Length is not a number."};
  if (head->content_length && strtoull(head->content_length, NULL, 10) > CHANNEL_MAX_MESSAGE)
    return too_large;
  if (head->expect) buffer_add_string(&exchange->response, "HTTP/1.1 100 Continue\r\n\r\n");
  Session *session =
      known ? session_retain(known->session) : session_create(exchange->site->workspace, client);
  open_channel(exchange, session);
  session_release(session);
  exchange->state = AWAITING_BODY;
  return (Refusal){0};
}

static Refusal begin_mcp(Exchange *exchange) {
  const Head *head = &exchange->head;
  Client client;
  Refusal refusal = site_admit(exchange->site, head, false, &client);
  if (refusal.status) return refusal;
  if (strcmp(head->path, "/mcp") != 0 && head->method != METHOD_OTHER)
    return (Refusal){404, "There is nothing here. MCP is at /mcp."};
  bool has_session = head->session_id && version_named(head->mcp.version) != VERSION_LATEST;
  HttpSession *known = has_session ? find_session(exchange->site, head->session_id, &client) : NULL;
  if (has_session && !known) return (Refusal){404, "That session has ended. Initialize a new one."};
  if (head->method == METHOD_POST) return begin_post(exchange, known, &client);
  if (!known || head->method == METHOD_OTHER)
    return (Refusal){405, "POST a message here. GET and DELETE need an Mcp-Session-Id."};

  if (head->method == METHOD_DELETE) {
    end_session(exchange->site, known);
    site_begin_response(&exchange->response, 200);
    site_end_response(&exchange->response, NULL, NULL, 0);
    return refusal;
  }
  if (!watch_for_hang_up(exchange)) return (Refusal){503, "Too many connections are open."};
  open_channel(exchange, known->session);
  end_streams(exchange->site, known->session, exchange);
  begin_stream(exchange);
  channel_take_notifications(&exchange->channel);
  return refusal;
}

Exchange *exchange_create(Site *site, struct lws *wsi) {
  Exchange *exchange = memory_zeroed(1, sizeof *exchange);
  *exchange = (Exchange){.site = site, .wsi = wsi, .state = ANSWERED};
  array_push(&site->exchanges, exchange);
  const Head *head = &exchange->head;
  site_read_head(wsi, &exchange->arena, &exchange->head);
  exchange->is_body_due = head->content_length
                              ? strtoll(head->content_length, NULL, 10) > 0
                              : head->transfer_encoding && head->method == METHOD_POST;
  /* libwebsockets can't tell where a chunked body ends, so nothing can follow one. */
  exchange->must_close = head->transfer_encoding != NULL;
  Refusal refusal = head->method == METHOD_GET && strcmp(head->path, "/mcp") != 0
                        ? pages_serve(site, head, &exchange->response)
                        : begin_mcp(exchange);
  if (refusal.status) refuse(exchange, refusal);
  lws_callback_on_writable(wsi);
  return exchange;
}

static void end_message(Exchange *exchange) {
  exchange->is_body_due = false;
  lws_set_timeout(exchange->wsi, NO_PENDING_TIMEOUT, 0);
  lws_callback_on_writable(exchange->wsi);
  if (exchange->state != AWAITING_BODY) return;
  exchange->state = AWAITING_REPLY;
  channel_end_message(&exchange->channel);
}

void exchange_receive(Exchange *exchange, const char *bytes, size_t length) {
  if (!exchange->head.transfer_encoding) {
    if (exchange->state == AWAITING_BODY) channel_add(&exchange->channel, bytes, length);
    return;
  }
  Buffer data = {0};
  chunks_decode(&exchange->chunks, bytes, length, &data);
  exchange->received += data.length;
  if (exchange->state == AWAITING_BODY) {
    if (exchange->chunks.state == CHUNKS_BROKEN)
      refuse(exchange, (Refusal){400, "The body's chunks are malformed."});
    else if (exchange->received > CHANNEL_MAX_MESSAGE)
      refuse(exchange, too_large);
    else
      channel_add(&exchange->channel, data.bytes, data.length);
  }
  buffer_free(&data);
  if (exchange->chunks.state >= CHUNKS_DONE && exchange->is_body_due) end_message(exchange);
}

/* The response */

static bool takes_events(const Exchange *exchange) {
  const char *accept = exchange->head.accept;
  return !accept || strstr(accept, "text/event-stream") || strstr(accept, "*/*") ||
         exchange->channel.listen_count;
}

static const char *last_line(const Buffer *lines) {
  const char *end = lines->length ? memrchr(lines->bytes, '\n', lines->length - 1) : NULL;
  return end ? end + 1 : lines->bytes;
}

static void answer_whole(Exchange *exchange) {
  Channel *channel = &exchange->channel;
  Buffer *response = &exchange->response;
  const char *reply = last_line(&channel->out);
  size_t length =
      channel->out.length ? channel->out.length - 1 - (size_t)(reply - channel->out.bytes) : 0;
  site_begin_response(response, channel->http_status ? channel->http_status : length ? 200 : 202);
  if (channel->session->version && !exchange->head.session_id)
    buffer_format(response, "Mcp-Session-Id: %s\r\n",
                  keep_session(exchange->site, channel->session));
  if (exchange->must_close) buffer_add_string(response, "Connection: close\r\n");
  site_end_response(response, "application/json", reply, length);
  exchange->state = ANSWERED;
}

static void add_events(Exchange *exchange) {
  Buffer *lines = &exchange->channel.out, *response = &exchange->response;
  for (size_t at = 0; at < lines->length;) {
    const char *line = lines->bytes + at;
    size_t length = (size_t)((char *)memchr(line, '\n', lines->length - at) - line) + 1;
    buffer_add_string(response, "event: message\ndata: ");
    buffer_add(response, line, length);
    buffer_add_char(response, '\n');
    at += length;
  }
  buffer_free(lines);
  if (exchange->is_beat_due) buffer_add_string(response, ":\n\n");
  if (exchange->head.method == METHOD_POST && !channel_is_busy(&exchange->channel))
    exchange->state = ANSWERED;
}

/* A lone reply goes as plain JSON. It takes a stream of events to send anything before it. */
static void compose(Exchange *exchange) {
  Channel *channel = &exchange->channel;
  if (exchange->state == AWAITING_REPLY) {
    bool is_busy = channel_is_busy(channel);
    bool has_news = is_busy ? channel->out.length || exchange->is_beat_due
                            : last_line(&channel->out) != channel->out.bytes;
    if (has_news && takes_events(exchange))
      begin_stream(exchange);
    else if (!is_busy)
      answer_whole(exchange);
  }
  if (exchange->state == STREAMING) {
    add_events(exchange);
    channel_set_sending(channel, exchange->response.length);
  }
  exchange->is_beat_due = false;
}

bool exchange_end_body(Exchange *exchange) {
  if (!exchange->has_body_ended) {
    exchange->has_body_ended = true;
    end_message(exchange);
    return true;
  }
  /* The client sent another request without waiting, and libwebsockets would report this body's end
   * for ever. Closing tells the client to send that request again. */
  exchange->must_close = true;
  compose(exchange);
  if (exchange->response.length) site_send(exchange->wsi, &exchange->response);
  return false;
}

bool exchange_write(Exchange *exchange) {
  struct lws *wsi = exchange->wsi;
  /* A reply may take any time, but libwebsockets keeps setting its limit on the wait for a body. */
  if (!exchange->is_body_due && exchange->channel.session)
    lws_set_timeout(wsi, NO_PENDING_TIMEOUT, 0);
  compose(exchange);
  if (exchange->response.length) {
    if (!site_send(wsi, &exchange->response)) return false;
    if (lws_partial_buffered(wsi) || exchange->state == STREAMING) {
      lws_callback_on_writable(wsi);
      return true;
    }
  }
  if (exchange->state != ANSWERED) return true;
  if (exchange->is_body_due) {
    /* Closing on unread input would reset the connection, and the client might miss the refusal. */
    lws_set_timeout(wsi, PENDING_TIMEOUT_HTTP_CONTENT, LINGER_SECONDS);
    return true;
  }
  if (exchange->must_close) return false;
  return lws_http_transaction_completed(wsi) == 0;
}

void exchange_beat(Exchange *exchange) {
  if (exchange->state != AWAITING_REPLY && exchange->state != STREAMING) return;
  exchange->is_beat_due = true;
  lws_callback_on_writable(exchange->wsi);
}

void exchange_destroy(Exchange *exchange) {
  Site *site = exchange->site;
  for (size_t i = site->exchanges.count; i--;)
    if (site->exchanges.items[i] == exchange)
      site->exchanges.items[i] = array_pop(&site->exchanges);
  if (exchange->channel.session) channel_close(&exchange->channel);
  if (exchange->hang_up) stop_watching(exchange->hang_up);
  buffer_free(&exchange->response);
  arena_free(&exchange->arena);
  free(exchange);
}
