/* MCP as a transport sees it: messages go in a piece at a time, and lines of JSON come out. A
 * connection has one channel; on HTTP each request has one. */
#pragma once

#include "mcp/message_scan.h"
#include "mcp/session.h"

enum {
  CHANNEL_MAX_MESSAGE = 32 << 20,
  CHANNEL_LARGE_MESSAGE = 1 << 20, /* beyond this it is parsed off the loop */
  CHANNEL_MAX_UNREAD = 8 << 20,
  CHANNEL_MAX_REQUESTS = 1024, /* unanswered at once, and in one batch */
};

/* The headers that must agree with the body; NULL where absent. */
typedef struct {
  const char *version, *method, *name;
} HttpHeaders;

typedef struct Channel {
  Session *session;
  Buffer out;     /* messages to send, each with a newline after it. The transport empties it */
  size_t sending; /* what the transport took from `out`, and has not got rid of */

  /* There is something in `out`, or the channel may have become ready or idle. The transport must
   * not call into the channel from here. */
  void (*wake)(struct Channel *channel);

  const HttpHeaders *http; /* NULL on other transports */
  int http_status;         /* for the response, where it must not be 200 */

  /* Private. */
  Buffer in;
  MessageScan scan;
  struct Message *parsing;
  bool is_receiving_large; /* that message is being acted on */
  size_t request_count, listen_count;
} Channel;

void channel_open(Channel *channel, Session *session, void (*wake)(Channel *channel));

/* Makes this the channel for notifications that belong to no request. */
void channel_take_notifications(Channel *channel);

/* Whether it takes more input now: not while it parses, nor while the client lags in reading. */
bool channel_is_ready(const Channel *channel);

void channel_add(Channel *channel, const char *bytes, size_t length);
void channel_end_message(Channel *channel);

/* Whether a reply is still to come. Those to subscriptions/listen count only on HTTP. */
bool channel_is_busy(const Channel *channel);

/* Says how much is still on its way, so that notifications that were held back can follow. */
void channel_set_sending(Channel *channel, size_t sending);

/* Ends subscriptions, and asks calls to stop and reply with what they have. */
void channel_drain(Channel *channel);

/* Cancels what is still running. `wake` is not called again. */
void channel_close(Channel *channel);

static inline bool channel_is_congested(const Channel *channel) {
  return channel->out.length + channel->sending >= CHANNEL_MAX_UNREAD;
}
