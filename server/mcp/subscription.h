/* Resource subscriptions: notifies a client that resources changed. Changes to one resource are
 * merged into one notification while the client is slow to read. */
#pragma once

#include "mcp/request.h"

/* `id` is that of its subscriptions/listen request, or NULL for a session's own. */
Subscription *subscription_create(Session *session, const json_t *id);
void subscription_destroy(Subscription *subscription);

void subscription_attach(Subscription *subscription, Channel *channel);
void subscription_detach(Subscription *subscription, const Channel *channel);

/* Sends what was held back, if the channel has room now. */
void subscription_flush(Subscription *subscription);

/* Also tells of resources that come and go. */
void subscription_watch_list(Subscription *subscription);

/* For a peer: tells of every topic by name. */
void subscription_watch_all(Subscription *subscription);

/* The methods resources/subscribe, resources/unsubscribe and subscriptions/listen. */
void subscription_subscribe(Request *request);
void subscription_unsubscribe(Request *request);
void subscription_listen(Request *request);
