/* Reads one HTTP/1.1 request from bytes that may be cut anywhere: its head, then its body without
 * the framing of chunks. */
#pragma once

#include "mcp/channel.h"

/* The head of a request. What is absent or empty is NULL, and the values of a header that is
 * repeated are joined with commas. */
typedef struct {
  enum { METHOD_OTHER, METHOD_GET, METHOD_POST, METHOD_DELETE } method;
  const char *path; /* never NULL */
  const char *host, *origin, *bearer, *query_token;
  const char *accept, *content_length, *transfer_encoding, *expect;
  const char *session_id;
  HttpHeaders mcp;
  struct {
    const char *key, *version, *protocol;
  } websocket;
  bool asks_for_websocket; /* an offer of any other upgrade is ignored */
  bool keeps_alive;
} HttpHead;

typedef struct {
  enum { PART_NONE, PART_HEAD, PART_BODY, PART_END, PART_ERROR } kind;
  size_t used;       /* of the input */
  const char *bytes; /* a piece of the body, within the input; or a sentence on the failure */
  size_t length;     /* of that piece */
  int status;        /* for the response to a failure */
} RequestPart;

typedef struct HttpReader HttpReader;

HttpReader *http_reader_create(void);
void http_reader_destroy(HttpReader *reader);

/* Reads up to the next part of the request, or else all of the input, which must not be empty.
 * Nothing may be read after PART_END or PART_ERROR. */
RequestPart http_reader_read(HttpReader *reader, const char *input, size_t length);

/* Valid from PART_HEAD until the reader is destroyed. */
const HttpHead *http_reader_head(const HttpReader *reader);
