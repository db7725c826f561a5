#include "mcp/subscription.h"

#include "mcp/peer.h"
#include "tools/resources.h"

enum { MAX_INTERESTS = 1024, MAX_URI = 2048, MAX_LISTENS = 256 };

typedef struct {
  char *topic;
  char *uri; /* as the client spelt it; NULL for a topic that is not a resource */
  bool is_due;
} Interest;

struct Subscription {
  Watcher watcher;
  Session *session;
  Channel *channel;
  const json_t *id;
  Array(Interest) interests;
  bool is_watching, wants_all, has_due;
};

static Interest *find_interest(Subscription *subscription, const char *topic) {
  array_each (interest, &subscription->interests)
    if (strcmp(interest->topic, topic) == 0) return interest;
  return NULL;
}

static void start_watching(Subscription *subscription) {
  if (!subscription->is_watching)
    workspace_watch(subscription->session->workspace, &subscription->watcher);
  subscription->is_watching = true;
}

static void add_interest(Subscription *subscription, const char *topic, const char *uri) {
  if (find_interest(subscription, topic)) return;
  array_push(&subscription->interests, (Interest){.topic = memory_copy_string(topic),
                                                  .uri = uri ? memory_copy_string(uri) : NULL});
  start_watching(subscription);
}

static void remove_interest(Subscription *subscription, Interest *interest) {
  free(interest->topic);
  free(interest->uri);
  *interest = array_pop(&subscription->interests);
}

static void clear_interests(Subscription *subscription) {
  while (subscription->interests.count)
    remove_interest(subscription, &array_last(&subscription->interests));
}

static JsonWriter begin_notification(const Subscription *subscription, const char *method) {
  JsonWriter writer = message_begin(&subscription->channel->out, method);
  if (!subscription->id) return writer;
  write_object(&writer, "_meta");
  write_json(&writer, META_KEY("subscriptionId"), subscription->id);
  write_object_end(&writer);
  return writer;
}

static void notify(const Subscription *subscription, const Interest *interest) {
  if (subscription->wants_all) {
    peer_send_change(subscription->channel, interest->topic);
    return;
  }
  JsonWriter writer =
      begin_notification(subscription, interest->uri ? "notifications/resources/updated"
                                                     : "notifications/resources/list_changed");
  if (interest->uri) write_string(&writer, "uri", interest->uri);
  notification_end(subscription->channel, &writer);
}

void subscription_flush(Subscription *subscription) {
  if (!subscription->has_due || !subscription->channel ||
      channel_is_congested(subscription->channel))
    return;
  subscription->has_due = false;
  array_each (interest, &subscription->interests) {
    if (interest->is_due) notify(subscription, interest);
    interest->is_due = false;
  }
  if (subscription->wants_all) clear_interests(subscription);
}

static void on_change(Watcher *watcher, const char *topic) {
  Subscription *subscription = CONTAINER_OF(watcher, Subscription, watcher);
  if (subscription->wants_all) add_interest(subscription, topic, NULL);
  Interest *interest = find_interest(subscription, topic);
  if (!interest) return;
  interest->is_due = subscription->has_due = true;
  subscription_flush(subscription);
}

Subscription *subscription_create(Session *session, const json_t *id) {
  Subscription *subscription = memory_zeroed(1, sizeof *subscription);
  *subscription = (Subscription){.watcher.changed = on_change, .session = session, .id = id};
  return subscription;
}

void subscription_destroy(Subscription *subscription) {
  if (subscription->is_watching)
    workspace_unwatch(subscription->session->workspace, &subscription->watcher);
  clear_interests(subscription);
  array_free(&subscription->interests);
  free(subscription);
}

void subscription_attach(Subscription *subscription, Channel *channel) {
  subscription->channel = channel;
  subscription_flush(subscription);
}

void subscription_detach(Subscription *subscription, const Channel *channel) {
  if (subscription->channel == channel) subscription->channel = NULL;
}

void subscription_watch_list(Subscription *subscription) {
  if (!subscription->session->client.seat) add_interest(subscription, TOPIC_RESOURCE_LIST, NULL);
}

void subscription_watch_all(Subscription *subscription) {
  subscription->wants_all = true;
  start_watching(subscription);
}

static bool add_resource(Subscription *subscription, const char *uri, Error *error) {
  const char *seat = subscription->session->client.seat;
  if (!uri || !strchr(uri, ':') || strlen(uri) > MAX_URI)
    return error_set(error, ERROR_INVALID_ARGUMENT, "A subscription needs a resource's URI.");
  if (seat && !strstr(uri, seat))
    return error_set(error, ERROR_REFUSED, "A seat can subscribe only to its own game.");
  if (subscription->interests.count == MAX_INTERESTS)
    return error_set(error, ERROR_LIMIT, "A client can subscribe to at most %d resources.",
                     MAX_INTERESTS);
  Buffer topic = {0};
  resources_normalize(&topic, uri);
  add_interest(subscription, buffer_string(&topic), uri);
  buffer_free(&topic);
  return true;
}

void subscription_subscribe(Request *request) {
  Error error;
  if (!add_resource(request->session->subscription, argument_string(request->params, "uri"),
                    &error))
    request_fail_with(request, RPC_INVALID_PARAMS, &error);
  else
    request_reply_empty(request);
}

void subscription_unsubscribe(Request *request) {
  const char *uri = argument_string(request->params, "uri");
  if (!uri) {
    request_fail(request, RPC_INVALID_PARAMS, "resources/unsubscribe needs a resource's URI.");
    return;
  }
  Buffer topic = {0};
  resources_normalize(&topic, uri);
  Subscription *subscription = request->session->subscription;
  Interest *interest = find_interest(subscription, buffer_string(&topic));
  if (interest && interest->uri) remove_interest(subscription, interest);
  buffer_free(&topic);
  request_reply_empty(request);
}

/* Names what will be sent. Tools and prompts never change, so they are left out. */
static void acknowledge(Subscription *subscription, bool names_resources) {
  JsonWriter writer = begin_notification(subscription, "notifications/subscriptions/acknowledged");
  write_object(&writer, "notifications");
  if (find_interest(subscription, TOPIC_RESOURCE_LIST))
    write_boolean(&writer, "resourcesListChanged", true);
  if (names_resources) {
    write_array(&writer, "resourceSubscriptions");
    array_each (interest, &subscription->interests)
      if (interest->uri) write_string(&writer, NULL, interest->uri);
    write_array_end(&writer);
  }
  write_object_end(&writer);
  notification_end(subscription->channel, &writer);
}

static bool read_filter(Subscription *subscription, const json_t *filter, Error *error) {
  const json_t *uris = argument_json(filter, "resourceSubscriptions");
  if (!json_is_object(filter) || (uris && !json_is_array(uris)))
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "subscriptions/listen needs \"notifications\", such as "
                     "{\"resourceSubscriptions\": [URI]}.");
  if (argument_flag(filter, "resourcesListChanged")) subscription_watch_list(subscription);
  for (size_t i = 0; i < json_array_size(uris); i++)
    if (!add_resource(subscription, json_string_value(json_array_get(uris, i)), error))
      return false;
  return true;
}

void subscription_listen(Request *request) {
  Error error;
  if (request->batch || request->channel->listen_count == MAX_LISTENS) {
    request_fail(request, RPC_INVALID_REQUEST,
                 "A client may have at most %d subscriptions open, and none in a batch.",
                 MAX_LISTENS);
    return;
  }
  const json_t *filter = json_object_get(request->params, "notifications");
  request->subscription = subscription_create(request->session, request->id);
  request->channel->listen_count++;
  subscription_attach(request->subscription, request->channel);
  if (read_filter(request->subscription, filter, &error))
    acknowledge(request->subscription, argument_json(filter, "resourceSubscriptions"));
  else
    request_fail_with(request, RPC_INVALID_PARAMS, &error);
}
