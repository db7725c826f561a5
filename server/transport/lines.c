#include "transport/lines.h"

#include "host/line.h"
#include "mcp/peer.h"

enum {
  SLICE_NANOSECONDS = 4 * 1000 * 1000, /* then other clients have their turn */
  GRACE_MILLISECONDS = 1500,           /* for calls that are running when the input ends */
};

struct Lines {
  Channel channel;
  Stream *stream;
  uv_timer_t grace;
  void (*on_end)(Lines *lines, void *owner);
  void *owner;
  bool is_pumping, is_closed_to_input, is_draining, has_said_goodbye;
};

static void wake(Channel *channel) {
  Lines *lines = CONTAINER_OF(channel, Lines, channel);
  if (!lines->is_pumping) stream_wake(lines->stream);
}

static void feed(Lines *lines) {
  Stream *stream = lines->stream;
  uint64_t deadline = uv_hrtime() + SLICE_NANOSECONDS;
  while (stream->input_length && channel_is_ready(&lines->channel)) {
    size_t length;
    bool is_whole;
    const char *part = stream_take_line(stream, &length, &is_whole);
    channel_add(&lines->channel, part, length);
    if (is_whole) channel_end_message(&lines->channel);
    if (uv_hrtime() > deadline) break;
  }
}

/* A step that was to be over before the next request began is not cut short by that time. */
static void on_grace_over(uv_timer_t *grace) {
  Lines *lines = CONTAINER_OF(grace, Lines, grace);
  const Session *session = lines->channel.session;
  if (line_has_first_step_of(session->workspace, session->client.id))
    uv_timer_start(grace, on_grace_over, GRACE_MILLISECONDS, 0);
  else
    lines_drain(lines);
}

/* A script may pipe in its requests and then read the replies, so those are still owed. But the
 * client may as well be dead, and nothing should go on for long on its behalf. */
static void end_input(Lines *lines) {
  lines->is_closed_to_input = true;
  if (lines->channel.session->is_peer) {
    lines_drain(lines);
    return;
  }
  channel_end_message(&lines->channel);
  uv_timer_start(&lines->grace, on_grace_over, GRACE_MILLISECONDS, 0);
}

static void pump(void *owner) {
  Lines *lines = owner;
  Channel *channel = &lines->channel;
  Stream *stream = lines->stream;
  lines->is_pumping = true;
  if (!lines->is_closed_to_input) feed(lines);
  if (!lines->is_closed_to_input && stream->has_ended && !channel->parsing) end_input(lines);
  if (lines->is_draining) channel_drain(channel);
  bool is_done = lines->is_closed_to_input && !channel_is_busy(channel);
  if (is_done && !lines->has_said_goodbye) {
    lines->has_said_goodbye = true;
    channel_drain(channel);
    if (channel->session->is_peer) peer_send_goodbye(channel);
  }
  stream_write(stream, &channel->out);
  lines->is_pumping = false;
  channel_set_sending(channel, stream->unsent);

  if (stream->input_length && !lines->is_closed_to_input && channel_is_ready(channel))
    stream_wake(stream);
  if (lines->on_end && (stream->has_failed || (is_done && !stream->unsent))) {
    void (*on_end)(Lines *, void *) = lines->on_end;
    lines->on_end = NULL;
    on_end(lines, lines->owner);
  }
}

Lines *lines_create(Session *session, int in, int out, void (*on_end)(Lines *lines, void *owner),
                    void *owner) {
  Lines *lines = memory_zeroed(1, sizeof *lines);
  lines->on_end = on_end;
  lines->owner = owner;
  lines->stream = stream_create(session->workspace->loop, in, out, pump, lines);
  uv_timer_init(session->workspace->loop, &lines->grace);
  channel_open(&lines->channel, session, wake);
  channel_take_notifications(&lines->channel);
  return lines;
}

Channel *lines_channel(Lines *lines) { return &lines->channel; }

void lines_drain(Lines *lines) {
  lines->is_closed_to_input = lines->is_draining = true;
  stream_wake(lines->stream);
}

static void free_lines(uv_handle_t *grace) { free(CONTAINER_OF(grace, Lines, grace)); }

void lines_destroy(Lines *lines) {
  channel_close(&lines->channel);
  stream_destroy(lines->stream);
  uv_close((uv_handle_t *)&lines->grace, free_lines);
}
