/* The inspector's files, as they are embedded from server/web. */
#pragma once

#include "transport/http_server.h"

/* Appends the response to a GET, or says why there is none. */
Refusal pages_serve(const HttpServer *server, const HttpHead *head, Buffer *out);
