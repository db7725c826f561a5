/* The HTTP server's state, and the admission checks and responses that HTTP and WebSocket share. */
#pragma once

#include "transport/guard.h"
#include "transport/http_reader.h"

/* A client of Streamable HTTP that began with `initialize`. */
typedef struct {
  char id[SECRET_SIZE];
  Session *session;
} HttpSession;

typedef struct Connection Connection;
typedef struct Exchange Exchange;
typedef struct WebSockets WebSockets;

typedef struct {
  Workspace *workspace;
  Guard guard;
  Client client;               /* what every client starts as */
  const char *url;             /* without the token */
  Array(HttpSession) sessions; /* the least recently used first */
  Array(Connection *) connections;
  Array(Exchange *) exchanges;
  WebSockets *websockets;
} HttpServer;

/* Why a request is turned away. A status of 0 means that it is not. */
typedef struct {
  int status;
  const char *message;
} Refusal;

Refusal http_server_check_origin(const HttpServer *server, const HttpHead *head);

/* Fills `client` for one who is let in. Only what a browser can't add a header to may show the
 * token in its URL. */
Refusal http_server_admit(const HttpServer *server, const HttpHead *head, bool may_use_url,
                          Client *client);

/* Appends a status line and the headers that every response has. */
void http_server_begin_response(Buffer *out, int status);
void http_server_end_response(Buffer *out, const char *media_type, const char *body, size_t length);

/* Appends a whole response, after which the connection must be closed. */
void http_server_write_refusal(Buffer *out, Refusal refusal);
