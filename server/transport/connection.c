#include "transport/connection.h"

#include "transport/http.h"
#include "transport/websocket.h"

enum { MAX_CONNECTIONS = 1024 };

typedef enum { IDLE, READING_HEAD, READING_BODY, ANSWERING, FLUSHING, LINGERING } Stage;

/* How long a stage may last. While answering, it is the time between signs of life. */
static const uint64_t stage_seconds[] = {
    [IDLE] = 300,     [READING_HEAD] = 30, [READING_BODY] = 30,
    [ANSWERING] = 15, [FLUSHING] = 300,    [LINGERING] = 5,
};

struct Connection {
  HttpServer *server;
  Stream *stream;
  uv_timer_t timer;
  Stage stage;
  HttpReader *reader; /* from a request's first byte to the end of its response */
  Exchange *exchange; /* from the end of its head */
  Buffer out;
};

static void on_timer(uv_timer_t *timer) {
  Connection *connection = CONTAINER_OF(timer, Connection, timer);
  if (connection->stage == ANSWERING)
    exchange_keep_alive(connection->exchange);
  else
    connection_destroy(connection);
}

static void enter(Connection *connection, Stage stage) {
  uint64_t milliseconds = stage_seconds[stage] * 1000;
  connection->stage = stage;
  uv_timer_start(&connection->timer, on_timer, milliseconds, milliseconds);
}

static void end_request(Connection *connection, Stage next) {
  if (connection->exchange) exchange_destroy(connection->exchange);
  if (connection->reader) http_reader_destroy(connection->reader);
  connection->exchange = NULL;
  connection->reader = NULL;
  enter(connection, next);
}

static void refuse(Connection *connection, Refusal refusal) {
  /* A request gets one response, and this one's may have begun. */
  if (!connection->exchange || exchange_state(connection->exchange) == EXCHANGE_AWAITING_BODY)
    http_server_write_refusal(&connection->out, refusal);
  end_request(connection, FLUSHING);
}

/* Returns false where the connection is gone. */
static bool upgrade(Connection *connection) {
  const HttpHead *head = http_reader_head(connection->reader);
  Client client;
  Refusal refusal = websocket_admit(connection->server, head, &client);
  if (refusal.status) {
    refuse(connection, refusal);
    return true;
  }
  websocket_adopt(connection->server->websockets, connection->stream, head, &client);
  connection_destroy(connection);
  return false;
}

/* Returns false where the connection is gone. */
static bool read_part(Connection *connection) {
  Stream *stream = connection->stream;
  if (!connection->reader) {
    connection->reader = http_reader_create();
    enter(connection, READING_HEAD);
  }
  RequestPart part = http_reader_read(connection->reader, stream->input, stream->input_length);
  stream_skip(stream, part.used);
  const HttpHead *head = http_reader_head(connection->reader);
  switch (part.kind) {
  case PART_NONE: break;
  case PART_HEAD:
    if (!head->asks_for_websocket)
      connection->exchange = exchange_create(connection->server, head, stream, &connection->out);
    enter(connection, READING_BODY);
    break;
  case PART_BODY:
    if (connection->exchange) exchange_receive(connection->exchange, part.bytes, part.length);
    enter(connection, READING_BODY);
    break;
  case PART_END:
    if (!connection->exchange) return upgrade(connection);
    exchange_end_body(connection->exchange);
    enter(connection, ANSWERING);
    break;
  case PART_ERROR: refuse(connection, (Refusal){part.status, part.bytes}); break;
  }
  return true;
}

static bool is_sending(const Connection *connection) {
  return connection->out.length || connection->stream->unsent;
}

/* A client that does not read its responses gets no more of them. */
static bool is_reading(const Connection *connection) {
  return connection->stream->input_length &&
         (connection->stage == IDLE ? !is_sending(connection) : connection->stage < ANSWERING);
}

/* Some clients put a line break after a body, and that begins no request. */
static void skip_line_breaks(Stream *stream) {
  while (stream->input_length && (*stream->input == '\r' || *stream->input == '\n'))
    stream_skip(stream, 1);
}

static void answer(Connection *connection) {
  Exchange *exchange = connection->exchange;
  Stream *stream = connection->stream;
  bool is_read = connection->stage == ANSWERING;
  if (is_read) skip_line_breaks(stream);
  /* A reply may take any time, and only by reading on do we see the client hang up. So a request
   * that is sent meanwhile is dropped, and closing tells the client to send it again. */
  if (is_read && stream->input_length && exchange_state(exchange) != EXCHANGE_ANSWERED) {
    stream_skip(stream, stream->input_length);
    exchange_close_after(exchange);
  }
  exchange_write(exchange);
  if (exchange_state(exchange) != EXCHANGE_ANSWERED) return;
  if (exchange_must_close(exchange))
    end_request(connection, FLUSHING);
  else if (is_read)
    end_request(connection, IDLE);
}

/* Closing on unread input would reset the connection, and the client might miss its response. So we
 * end our side, and read until the client ends its own or falls silent. */
static void close_gracefully(Connection *connection) {
  Stream *stream = connection->stream;
  if (connection->stage == FLUSHING && !is_sending(connection)) {
    stream_end_output(stream);
    enter(connection, LINGERING);
  }
  if (connection->stage == LINGERING && stream->input_length) enter(connection, LINGERING);
  stream_skip(stream, stream->input_length);
}

static void pump(void *owner) {
  Connection *connection = owner;
  Stream *stream = connection->stream;
  if (connection->stage == IDLE) skip_line_breaks(stream);
  while (is_reading(connection))
    if (!read_part(connection)) return;
  if (connection->exchange) answer(connection);
  if (stream->has_ended && connection->stage < FLUSHING) end_request(connection, FLUSHING);
  stream_write(stream, &connection->out);
  if (connection->stage >= FLUSHING) close_gracefully(connection);
  if (stream->has_failed || (stream->has_ended && !is_sending(connection)))
    connection_destroy(connection);
  else if (is_reading(connection))
    stream_wake(stream);
}

void connection_accept(HttpServer *server, uv_stream_t *listener) {
  Connection *connection = memory_zeroed(1, sizeof *connection);
  connection->server = server;
  connection->stream = stream_accept(listener, pump, connection);
  uv_timer_init(listener->loop, &connection->timer);
  enter(connection, READING_HEAD);
  array_push(&server->connections, connection);
  if (server->connections.count > MAX_CONNECTIONS) connection_destroy(connection);
}

static void free_connection(uv_handle_t *timer) { free(CONTAINER_OF(timer, Connection, timer)); }

void connection_destroy(Connection *connection) {
  array_remove_item(&connection->server->connections, connection);
  end_request(connection, LINGERING);
  stream_destroy(connection->stream);
  buffer_free(&connection->out);
  uv_close((uv_handle_t *)&connection->timer, free_connection);
}
