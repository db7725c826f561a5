#include "transport/http_reader.h"

#include <http_parser.h>
#include <strings.h>

#include "transport/url.h"

/* The headers that matter. All others are skipped. */
static const char *const header_names[] = {
    "Accept",
    "Authorization",
    "Content-Length",
    "Expect",
    "Host",
    "Mcp-Method",
    "Mcp-Name",
    "MCP-Protocol-Version",
    "Mcp-Session-Id",
    "Origin",
    "Sec-WebSocket-Key",
    "Sec-WebSocket-Protocol",
    "Sec-WebSocket-Version",
    "Transfer-Encoding",
    "Upgrade",
};

struct HttpReader {
  http_parser parser;
  Buffer target, name, values[COUNT_OF(header_names)];
  Buffer *value; /* of the header being read, where that one matters */
  bool is_in_value;
  Arena arena;
  HttpHead head;
  RequestPart part;
};

static Buffer *value_of(HttpReader *reader, const char *name) {
  for (size_t i = 0; i < COUNT_OF(header_names); i++)
    if (strcasecmp(header_names[i], name) == 0) return &reader->values[i];
  return NULL;
}

static const char *header(HttpReader *reader, const char *name) {
  Buffer *value = value_of(reader, name);
  while (value->length && strchr(" \t", value->bytes[value->length - 1])) value->length--;
  return value->length ? buffer_string(value) : NULL;
}

static void read_target(HttpReader *reader) {
  static const char key[] = "token=";
  HttpHead *head = &reader->head;
  const char *target = buffer_string(&reader->target);
  struct http_parser_url url = {0};
  if (http_parser_parse_url(target, reader->target.length, false, &url) != 0) return;
  const char *path =
      url_decode(&reader->arena, target + url.field_data[UF_PATH].off, url.field_data[UF_PATH].len);
  if (path) head->path = *path ? path : "/";
  char *query = arena_copy(&reader->arena, target + url.field_data[UF_QUERY].off,
                           url.field_data[UF_QUERY].len);
  for (const char *pair; !head->query_token && (pair = strsep(&query, "&"));)
    if (strncmp(pair, key, strlen(key)) == 0)
      head->query_token =
          url_decode(&reader->arena, pair + strlen(key), strlen(pair) - strlen(key));
}

static void read_head(HttpReader *reader) {
  const http_parser *parser = &reader->parser;
  const char *upgrade = header(reader, "Upgrade"), *authorization = header(reader, "Authorization");
  HttpHead *head = &reader->head;
  *head = (HttpHead){.method = parser->method == HTTP_GET      ? METHOD_GET
                               : parser->method == HTTP_POST   ? METHOD_POST
                               : parser->method == HTTP_DELETE ? METHOD_DELETE
                                                               : METHOD_OTHER,
                     .path = "",
                     .host = header(reader, "Host"),
                     .origin = header(reader, "Origin"),
                     .accept = header(reader, "Accept"),
                     .content_length = header(reader, "Content-Length"),
                     .transfer_encoding = header(reader, "Transfer-Encoding"),
                     .expect = header(reader, "Expect"),
                     .session_id = header(reader, "Mcp-Session-Id"),
                     .mcp = {.version = header(reader, "MCP-Protocol-Version"),
                             .method = header(reader, "Mcp-Method"),
                             .name = header(reader, "Mcp-Name")},
                     .websocket = {.key = header(reader, "Sec-WebSocket-Key"),
                                   .version = header(reader, "Sec-WebSocket-Version"),
                                   .protocol = header(reader, "Sec-WebSocket-Protocol")},
                     .asks_for_websocket = parser->method == HTTP_GET && parser->upgrade &&
                                           upgrade && strcasestr(upgrade, "websocket"),
                     .keeps_alive = http_should_keep_alive(parser)};
  if (authorization && strncasecmp(authorization, "Bearer ", 7) == 0)
    head->bearer = authorization + 7 + strspn(authorization + 7, " ");
  read_target(reader);
}

/* The parser's callbacks. A target, a name or a value may come in several pieces. */

static int on_target(http_parser *parser, const char *bytes, size_t length) {
  buffer_add(&CONTAINER_OF(parser, HttpReader, parser)->target, bytes, length);
  return 0;
}

static int on_name(http_parser *parser, const char *bytes, size_t length) {
  HttpReader *reader = CONTAINER_OF(parser, HttpReader, parser);
  if (reader->is_in_value) reader->name.length = 0;
  reader->is_in_value = false;
  buffer_add(&reader->name, bytes, length);
  return 0;
}

static int on_value(http_parser *parser, const char *bytes, size_t length) {
  HttpReader *reader = CONTAINER_OF(parser, HttpReader, parser);
  if (reader->head.path) return 0; /* a trailer, which must not change the head */
  if (!reader->is_in_value) {
    reader->is_in_value = true;
    reader->value = value_of(reader, buffer_string(&reader->name));
    if (reader->value && reader->value->length) buffer_add_string(reader->value, ", ");
  }
  if (reader->value) buffer_add(reader->value, bytes, length);
  return 0;
}

static int stop_at(http_parser *parser, RequestPart part) {
  CONTAINER_OF(parser, HttpReader, parser)->part = part;
  http_parser_pause(parser, true);
  return 0;
}

static int on_head(http_parser *parser) {
  read_head(CONTAINER_OF(parser, HttpReader, parser));
  return stop_at(parser, (RequestPart){.kind = PART_HEAD});
}

static int on_body(http_parser *parser, const char *bytes, size_t length) {
  return stop_at(parser, (RequestPart){.kind = PART_BODY, .bytes = bytes, .length = length});
}

static int on_end(http_parser *parser) { return stop_at(parser, (RequestPart){.kind = PART_END}); }

static RequestPart describe_fault(HttpReader *reader, enum http_errno fault) {
  if (fault == HPE_HEADER_OVERFLOW)
    return (RequestPart){
        .kind = PART_ERROR, .status = 431, .bytes = "A request's headers may be at most 80 KiB."};
  return (RequestPart){.kind = PART_ERROR,
                       .status = 400,
                       .bytes = arena_format(&reader->arena, "The request is not HTTP/1.1: %s.",
                                             http_errno_description(fault))};
}

RequestPart http_reader_read(HttpReader *reader, const char *input, size_t length) {
  assert(length);
  static const http_parser_settings callbacks = {.on_url = on_target,
                                                 .on_header_field = on_name,
                                                 .on_header_value = on_value,
                                                 .on_headers_complete = on_head,
                                                 .on_body = on_body,
                                                 .on_message_complete = on_end};
  reader->part = (RequestPart){0};
  http_parser_pause(&reader->parser, false);
  size_t used = http_parser_execute(&reader->parser, &callbacks, input, length);
  enum http_errno fault = HTTP_PARSER_ERRNO(&reader->parser);
  RequestPart part =
      fault == HPE_OK || fault == HPE_PAUSED ? reader->part : describe_fault(reader, fault);
  part.used = used;
  return part;
}

const HttpHead *http_reader_head(const HttpReader *reader) { return &reader->head; }

HttpReader *http_reader_create(void) {
  HttpReader *reader = memory_zeroed(1, sizeof *reader);
  http_parser_init(&reader->parser, HTTP_REQUEST);
  return reader;
}

void http_reader_destroy(HttpReader *reader) {
  buffer_free(&reader->target);
  buffer_free(&reader->name);
  for (size_t i = 0; i < COUNT_OF(reader->values); i++) buffer_free(&reader->values[i]);
  arena_free(&reader->arena);
  free(reader);
}
