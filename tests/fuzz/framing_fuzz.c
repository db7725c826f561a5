/* Any bytes, as lines on a connection, as an HTTP request and as its chunked body. Whatever comes
 * back must be JSON-RPC, and every request must end. */
#include "cli/host.h"
#include "mcp/channel.h"
#include "tests/fuzz/fuzz.h"
#include "transport/http_reader.h"

static void ignore_wake(Channel *channel) {}

static void check_message(const json_t *message) {
  require(strcmp(argument_string(message, "jsonrpc"), "2.0") == 0);
  require(!!json_object_get(message, "result") + !!json_object_get(message, "error") +
              !!json_object_get(message, "method") ==
          1);
}

static void check_output(const Buffer *out) {
  for (size_t at = 0; at < out->length;) {
    const char *line = out->bytes + at, *end = memchr(line, '\n', out->length - at);
    require(end);
    json_t *json = json_loadb(line, (size_t)(end - line), JSON_ALLOW_NUL, NULL);
    require(json);
    if (!json_array_size(json)) check_message(json);
    for (size_t i = 0; i < json_array_size(json); i++) check_message(json_array_get(json, i));
    json_decref(json);
    at += (size_t)(end - line) + 1;
  }
}

static void converse(Workspace *workspace, const HttpHeaders *http, const char *bytes,
                     size_t size) {
  Channel channel;
  Session *session = session_create(workspace, &(Client){.name = "fuzzer", .read_only = true});
  channel_open(&channel, session, ignore_wake);
  session_release(session);
  channel.http = http;
  for (size_t at = 0; at < size; at++) {
    if (bytes[at] != '\n' || http) channel_add(&channel, bytes + at, 1);
    if (at + 1 == size || (bytes[at] == '\n' && !http)) channel_end_message(&channel);
    while (channel.parsing) workspace_run_briefly(workspace);
  }
  for (channel_drain(&channel); channel_is_busy(&channel); channel_drain(&channel))
    workspace_run_briefly(workspace);
  check_output(&channel.out);
  channel_close(&channel);
}

/* Reads `start` and then the input, in pieces of at most `step` bytes, and keeps the body. */
static void read_request(const char *start, const char *bytes, size_t size, size_t step,
                         Buffer *body) {
  Buffer input = {0};
  buffer_add_string(&input, start);
  buffer_add(&input, bytes, size);
  HttpReader *reader = http_reader_create();
  RequestPart part = {0};
  for (size_t at = 0; at < input.length && part.kind < PART_END; at += part.used) {
    part = http_reader_read(reader, input.bytes + at, MIN(step, input.length - at));
    require(part.used || part.kind);
    if (part.kind == PART_HEAD) require(http_reader_head(reader)->path);
    if (part.kind == PART_BODY) buffer_add(body, part.bytes, part.length);
  }
  http_reader_destroy(reader);
  buffer_free(&input);
}

/* Where the input is cut must make no difference. */
static void decode_chunks(const char *bytes, size_t size, Buffer *body) {
  static const char head[] = "POST /mcp HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n";
  Buffer again = {0};
  read_request(head, bytes, size, SIZE_MAX, body);
  read_request(head, bytes, size, 1, &again);
  require(buffer_equal(body, &again));
  buffer_free(&again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Host host;
  Error error;
  char *folder = scratch_create();
  require(host_open(&host, folder, &error));
  converse(host.workspace, NULL, (const char *)data, size);
  Buffer body = {0};
  read_request("", (const char *)data, size, SIZE_MAX, &body);
  body.length = 0;
  decode_chunks((const char *)data, size, &body);
  converse(host.workspace, &(HttpHeaders){"2026-07-28", "tools/call", "=?base64?aGVscA==?="},
           body.bytes, body.length);
  buffer_free(&body);
  host_close(&host);
  scratch_remove(folder);
  return 0;
}
