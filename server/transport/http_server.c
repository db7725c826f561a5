#include "transport/http_server.h"

Refusal http_server_check_origin(const HttpServer *server, const HttpHead *head) {
  if (guard_allows_origin(&server->guard, head->host, head->origin)) return (Refusal){0};
  return (Refusal){403, "The request's Host or Origin is not this server's."};
}

Refusal http_server_admit(const HttpServer *server, const HttpHead *head, bool may_use_url,
                          Client *client) {
  Refusal refusal = http_server_check_origin(server, head);
  if (refusal.status) return refusal;
  *client = server->client;
  const char *token = head->bearer || !may_use_url ? head->bearer : head->query_token;
  if (!guard_admits(&server->guard, token, &client->seat))
    return (Refusal){401, "Show the token from DIORAMA_TOKEN or .diorama/token as the header "
                          "'Authorization: Bearer T' or, for a WebSocket or the inspector, as "
                          "?token=T."};
  if (client->seat) client->inspector = server->url;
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
  case 431: return "Request Header Fields Too Large";
  default: return "Bad Request";
  }
}

void http_server_begin_response(Buffer *out, int status) {
  buffer_format(out,
                "HTTP/1.1 %d %s\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n",
                status, reason_for(status));
  if (status == 401) buffer_add_string(out, "WWW-Authenticate: Bearer\r\n");
  if (status == 405) buffer_add_string(out, "Allow: POST\r\n");
}

void http_server_end_response(Buffer *out, const char *media_type, const char *body,
                              size_t length) {
  if (length) buffer_format(out, "Content-Type: %s\r\n", media_type);
  buffer_format(out, "Content-Length: %zu\r\n\r\n", length);
  buffer_add(out, body, length);
}

void http_server_write_refusal(Buffer *out, Refusal refusal) {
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
  http_server_begin_response(out, refusal.status);
  buffer_add_string(out, "Connection: close\r\n");
  http_server_end_response(out, "application/json", body.bytes, body.length);
  buffer_free(&body);
}
