#include "transport/site.h"

#include <strings.h>

static char *trim(char *text) {
  size_t length = strlen(text);
  while (length && (text[length - 1] == ' ' || text[length - 1] == '\t')) text[--length] = '\0';
  return text + strspn(text, " \t");
}

/* Each is copied at its full length: cut short, a foreign Origin could pass for none. */
static const char *header(struct lws *wsi, Arena *arena, enum lws_token_indexes name) {
  int size = lws_hdr_total_length(wsi, name) + 2;
  if (size == 2) return NULL;
  char *text = arena_alloc(arena, (size_t)size);
  return lws_hdr_copy(wsi, text, size, name) < 0 ? "?" : trim(text);
}

/* libwebsockets knows these by their name in lower case, with its colon. */
static const char *custom_header(struct lws *wsi, Arena *arena, const char *name) {
  int size = lws_hdr_custom_length(wsi, name, (int)strlen(name)) + 1;
  if (size <= 0) return NULL;
  char *text = arena_alloc(arena, (size_t)size);
  return lws_hdr_custom_copy(wsi, text, size, name, (int)strlen(name)) < 0 ? "?" : trim(text);
}

static const char *query_token(struct lws *wsi, Arena *arena) {
  int size = lws_hdr_total_length(wsi, WSI_TOKEN_HTTP_URI_ARGS) + 2;
  return lws_get_urlarg_by_name(wsi, "token=", arena_alloc(arena, (size_t)size), size);
}

void site_read_head(struct lws *wsi, Arena *arena, Head *head) {
  static const enum lws_token_indexes paths[] = {[METHOD_GET] = WSI_TOKEN_GET_URI,
                                                 [METHOD_POST] = WSI_TOKEN_POST_URI,
                                                 [METHOD_DELETE] = WSI_TOKEN_DELETE_URI};
  *head = (Head){.path = "",
                 .host = header(wsi, arena, WSI_TOKEN_HOST),
                 .origin = header(wsi, arena, WSI_TOKEN_ORIGIN),
                 .query_token = query_token(wsi, arena),
                 .accept = header(wsi, arena, WSI_TOKEN_HTTP_ACCEPT),
                 .content_length = header(wsi, arena, WSI_TOKEN_HTTP_CONTENT_LENGTH),
                 .transfer_encoding = header(wsi, arena, WSI_TOKEN_HTTP_TRANSFER_ENCODING),
                 .expect = header(wsi, arena, WSI_TOKEN_HTTP_EXPECT),
                 .session_id = custom_header(wsi, arena, "mcp-session-id:"),
                 .mcp = {.version = custom_header(wsi, arena, "mcp-protocol-version:"),
                         .method = custom_header(wsi, arena, "mcp-method:"),
                         .name = custom_header(wsi, arena, "mcp-name:")}};
  for (int method = METHOD_GET; method <= METHOD_DELETE; method++) {
    const char *path = header(wsi, arena, paths[method]);
    if (!path) continue;
    head->method = method;
    head->path = path;
  }
  const char *authorization = header(wsi, arena, WSI_TOKEN_HTTP_AUTHORIZATION);
  if (authorization && strncasecmp(authorization, "Bearer ", 7) == 0)
    head->bearer = authorization + 7 + strspn(authorization + 7, " ");
}

Refusal site_check_origin(const Site *site, const Head *head) {
  if (guard_knows_site(&site->guard, head->host, head->origin)) return (Refusal){0};
  return (Refusal){403, "The request's Host or Origin is not this server's."};
}

Refusal site_admit(const Site *site, const Head *head, bool may_use_url, Client *client) {
  Refusal refusal = site_check_origin(site, head);
  if (refusal.status) return refusal;
  *client = site->client;
  const char *token = head->bearer || !may_use_url ? head->bearer : head->query_token;
  if (!guard_admits(&site->guard, token, &client->seat))
    return (Refusal){401, "Show the token from DIORAMA_TOKEN or .diorama/token as the header "
                          "'Authorization: Bearer T' or, for a WebSocket or the inspector, as "
                          "?token=T."};
  if (client->seat) client->inspector = site->url;
  return (Refusal){0};
}

static const char *reason_for(int status) {
  switch (status) {
  case 200: return "OK";
  case 202: return "Accepted";
  case 401: return "Unauthorized";
  case 403: return "Forbidden";
  case 404: return "Not Found";
  case 405: return "Method Not Allowed";
  case 411: return "Length Required";
  case 413: return "Content Too Large";
  case 503: return "Service Unavailable";
  default: return "Bad Request";
  }
}

void site_begin_response(Buffer *out, int status) {
  buffer_format(out,
                "HTTP/1.1 %d %s\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n",
                status, reason_for(status));
  if (status == 401) buffer_add_string(out, "WWW-Authenticate: Bearer\r\n");
  if (status == 405) buffer_add_string(out, "Allow: POST\r\n");
}

void site_end_response(Buffer *out, const char *media_type, const char *body, size_t length) {
  if (length) buffer_format(out, "Content-Type: %s\r\n", media_type);
  buffer_format(out, "Content-Length: %zu\r\n\r\n", length);
  buffer_add(out, body, length);
}

void site_write_refusal(Buffer *out, Refusal refusal) {
  Buffer body = {0};
  JsonWriter writer = {.out = &body};
  write_object(&writer, NULL);
  write_string(&writer, "jsonrpc", "2.0");
  write_object(&writer, "error");
  write_number(&writer, "code", -32600);
  write_string(&writer, "message", refusal.message);
  write_object(&writer, "data");
  write_string(&writer, "code",
               error_code_name(refusal.status == 413 ? ERROR_LIMIT : ERROR_REFUSED));
  while (writer.depth) write_object_end(&writer);
  site_begin_response(out, refusal.status);
  buffer_add_string(out, "Connection: close\r\n");
  site_end_response(out, "application/json", body.bytes, body.length);
  buffer_free(&body);
}

bool site_send(struct lws *wsi, Buffer *bytes) {
  /* Only HTTP/2 and WebSocket need room before the bytes. */
  bool is_sent = lws_write(wsi, (unsigned char *)bytes->bytes, bytes->length, LWS_WRITE_HTTP) >= 0;
  buffer_free(bytes);
  return is_sent;
}
