/* What the HTTP and WebSocket halves of the network share. */
#pragma once

#include "transport/guard.h"
#include "transport/reader.h"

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
} Site;

/* Why a request is turned away. A status of 0 means that it is not. */
typedef struct {
  int status;
  const char *message;
} Refusal;

Refusal site_check_origin(const Site *site, const Head *head);

/* Fills `client` for one who is let in. Only what a browser can't add a header to may show the
 * token in its URL. */
Refusal site_admit(const Site *site, const Head *head, bool may_use_url, Client *client);

/* Appends a status line and the headers that every response has. */
void site_begin_response(Buffer *out, int status);
void site_end_response(Buffer *out, const char *media_type, const char *body, size_t length);

/* Appends a whole response, after which the connection must be closed. */
void site_write_refusal(Buffer *out, Refusal refusal);
