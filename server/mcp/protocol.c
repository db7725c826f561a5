#include "mcp/protocol.h"

#include "base/base64.h"

void protocol_write_versions(JsonWriter *writer, const char *key) {
  write_array(writer, key);
  for (Version version = VERSION_LATEST; version; version--)
    write_string(writer, NULL, version_name(version));
  write_array_end(writer);
}

static bool refuse_version(Request *request, const char *requested) {
  JsonWriter *writer = request_error(request_malformed(request), RPC_UNSUPPORTED_VERSION,
                                     "Unsupported protocol version");
  write_object(writer, "data");
  protocol_write_versions(writer, "supported");
  write_chars(writer, "requested", requested, strnlen(requested, 100));
  write_object_end(writer);
  request_reply(request);
  return false;
}

/* A header's value may be wrapped as =?base64?…?=. */
static bool header_says(const char *header, const char *value) {
  static const char start[] = "=?base64?", end[] = "?=";
  size_t length = strlen(header), wrapping = strlen(start) + strlen(end);
  if (length < wrapping || strncmp(header, start, strlen(start)) != 0 ||
      strcmp(header + length - strlen(end), end) != 0)
    return strcmp(header, value) == 0;
  Buffer plain = {0};
  bool agrees = (length - wrapping) % 4 == 0 &&
                base64_decode(&plain, header + strlen(start), length - wrapping) &&
                plain.length == strlen(value) && strcmp(buffer_string(&plain), value) == 0;
  buffer_free(&plain);
  return agrees;
}

static bool check_header(Request *request, const char *name, const char *header,
                         const char *value) {
  if (!value || (header && header_says(header, value))) return true;
  request_reject(request, RPC_HEADER_MISMATCH,
                 "The header %s must agree with the body, which has \"%.200s\".", name, value);
  return false;
}

static bool refuse_missing_meta(Request *request, const char *key) {
  request_reject(request, RPC_INVALID_PARAMS,
                 "The request's _meta lacks \"%s\". Give it, or begin with initialize.", key);
  return false;
}

static bool admit_stateless(Request *request, const char *name, const Method *method) {
  const HttpHeaders *http = request->channel->http;
  const char *version = json_string_value(request_meta(request, META_KEY("protocolVersion")));
  request->version = VERSION_LATEST;
  if (!version) return refuse_missing_meta(request, META_KEY("protocolVersion"));
  if (http && !check_header(request, "MCP-Protocol-Version", http->version, version)) return false;
  if (version_named(version) != VERSION_LATEST) return refuse_version(request, version);
  if (!json_is_object(request_meta(request, META_KEY("clientCapabilities"))))
    return refuse_missing_meta(request, META_KEY("clientCapabilities"));
  const char *subject =
      method && method->named_by ? argument_string(request->params, method->named_by) : NULL;
  return !http || (check_header(request, "Mcp-Method", http->method, name) &&
                   check_header(request, "Mcp-Name", http->name, subject));
}

/* Every version that server/discover lists may be named in a request, and that request then keeps
 * the rules of its version. */
static bool admit_older(Request *request, const Method *method, Version version) {
  const HttpHeaders *http = request->channel->http;
  if (http && http->version &&
      !check_header(request, "MCP-Protocol-Version", http->version, version_name(version)))
    return false;
  /* Discovery comes before the choice of a version, and its result has only one form. */
  request->version =
      method && method->spoken_in == IN_STATELESS_VERSIONS && method->before_handshake
          ? VERSION_LATEST
          : version;
  return true;
}

static bool speaks_stateless(const Request *request, const Method *method) {
  if (request_is_stateless(request) || (method && method->spoken_in == IN_STATELESS_VERSIONS) ||
      request_meta(request, META_KEY("protocolVersion")))
    return true;
  /* On HTTP, each request stands alone, and old clients say nothing of their version. */
  return !request->version && !request->channel->http && method && !method->before_handshake;
}

static bool is_offered(const Request *request, const Method *method) {
  if (method->spoken_in == IN_PEER_PROTOCOL) return request->session->is_peer;
  return method->spoken_in !=
         (request_is_stateless(request) ? IN_HANDSHAKE_VERSIONS : IN_STATELESS_VERSIONS);
}

bool protocol_admit(Request *request, const char *name, const Method *method) {
  const HttpHeaders *http = request->channel->http;
  Version declared =
      version_named(json_string_value(request_meta(request, META_KEY("protocolVersion"))));
  if (declared && declared <= VERSION_LAST_WITH_HANDSHAKE) {
    if (!admit_older(request, method, declared)) return false;
  } else if (speaks_stateless(request, method)) {
    if (!admit_stateless(request, name, method)) return false;
  } else if (http && http->version && !version_named(http->version)) {
    return refuse_version(request, http->version);
  }
  if (method && is_offered(request, method)) return true;
  if (request_is_stateless(request)) request->http_status = 404;
  request_fail(request, RPC_METHOD_NOT_FOUND, "There is no method \"%.100s\"%s.", name,
               method ? " in this version of the protocol" : "");
  return false;
}
