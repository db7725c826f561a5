#include "tools/game/event_digest.h"

#include "base/spelling.h"
#include "host/brief.h"
#include "host/run_host.h"

enum {
  EVENTS_SHOWN = 100,
  EARLIER_WARNINGS_SHOWN = 5,
  FAULTS_KEPT = 1000,
  ROWS_BEFORE_TRIMMING = 4096,
  NAMES_COUNTED = 200,
  COUNTS_SIZE = 4000,
  ROOM_FOR_THE_END = 300,
};

static void free_digest(Call *call, void *state) {
  EventDigest *digest = state;
  array_free(&digest->rows);
  array_free(&digest->counts);
  map_free(&digest->warning_rows);
  map_free(&digest->count_rows);
}

static const char *wanted_word(const EventDigest *digest, size_t index) {
  return json_string_value(json_array_get(digest->names, index));
}

EventDigest *digest_create(Call *call, const Run *run) {
  EventDigest *digest = arena_new(&call->arena, EventDigest, 1);
  const json_t *wanted = call_json(call, "events");
  *digest = (EventDigest){call, .lists_all = !wanted && !call->is_brief, .names = wanted};
  if (call->is_brief) digest->types = 1U << EVENT_WARNING | 1U << EVENT_REFUSED;
  if (call->is_brief && !wanted) digest->types |= 1U << EVENT_PRINT;
  for (size_t i = 0; i < json_array_size(wanted); i++)
    for (EventType type = 0; type < EVENT_HEARD; type++)
      if (spelling_same(wanted_word(digest, i), event_type_name(type))) digest->types |= 1U << type;
  call_at_end(call, free_digest, digest);
  call_hold_texts(call, (TextHolder){run, .events = &digest->rows});
  if (!digest->lists_all) call_hold_texts(call, (TextHolder){run, .events = &digest->counts});
  return digest;
}

static bool is_wanted(const EventDigest *digest, Texts *texts, const RecordedEvent *event) {
  if (digest->lists_all || digest->types >> event->type & 1) return true;
  for (size_t i = 0; i < json_array_size(digest->names); i++)
    if (text_same(texts, text_of(texts, wanted_word(digest, i)), event->name)) return true;
  return false;
}

/* A flood of other events must not hide these. */
static bool is_fault(const EventDigest *digest, const RecordedEvent *event) {
  return event->type == EVENT_WARNING || (event->type == EVENT_REFUSED && digest->call->is_brief);
}

/* The index of the first of the last `count` events. */
static size_t find_latest(const Events *events, size_t count) {
  size_t first = events->count;
  while (first && count) count -= events->items[--first].type != EVENT_HEARD;
  return first;
}

/* Keeps the latest rows, and the first faults, whose repeats are still to be counted. */
static void trim(EventDigest *digest) {
  Events all = digest->rows, *kept = &digest->rows;
  size_t first = find_latest(&all, EVENTS_SHOWN);
  *kept = (Events){0};
  map_free(&digest->warning_rows);
  for (size_t i = 0; i < all.count; i++) {
    const RecordedEvent *event = &all.items[i];
    if (i >= first || (is_fault(digest, event) && kept->count < FAULTS_KEPT))
      events_add(kept, &digest->warning_rows, event);
    else
      digest->dropped += event->type != EVENT_HEARD;
  }
  digest->trimmed_to = kept->count;
  array_free(&all);
}

static void count_by_name(EventDigest *digest, const RecordedEvent *event) {
  uint32_t key = event->name + 1, place = map_get(&digest->count_rows, key);
  digest->unlisted++;
  if (place) {
    digest->counts.items[place - 1].repeats++;
  } else if (digest->counts.count < NAMES_COUNTED) {
    array_push(&digest->counts, (RecordedEvent){.name = event->name});
    map_set(&digest->count_rows, key, (uint32_t)digest->counts.count);
  }
}

void digest_add(EventDigest *digest, Texts *texts, const Events *events) {
  array_each (event, events) {
    bool is_kept = event->type == EVENT_HEARD
                       ? digest->lists_hearers
                       : is_fault(digest, event) || is_wanted(digest, texts, event);
    if (event->type == EVENT_MESSAGE) digest->lists_hearers = is_kept;
    if (event->type == EVENT_WARNING) digest->warnings += 1 + event->repeats;
    if (is_kept)
      events_add(&digest->rows, &digest->warning_rows, event);
    else if (event->type != EVENT_HEARD)
      count_by_name(digest, event);
  }
  if (digest->rows.count >= 2 * digest->trimmed_to + ROWS_BEFORE_TRIMMING) trim(digest);
}

void digest_check_names(const EventDigest *digest, const Texts *texts, NameWarnings *warnings) {
  for (size_t i = 0; i < json_array_size(digest->names); i++) {
    Nearest nearest = {.wanted = wanted_word(digest, i)};
    for (EventType type = 0; type < EVENT_HEARD; type++)
      nearest_offer(&nearest, event_type_name(type));
    array_each (count, &digest->counts) nearest_offer(&nearest, text_chars(texts, count->name));
    const char *meant = nearest_typo(&nearest);
    bool fits = !meant || spelling_same(meant, nearest.wanted);
    array_each (row, &digest->rows)
      fits = fits || spelling_same(text_chars(texts, row->name), nearest.wanted);
    if (!fits)
      name_warnings_add(warnings, call_item_name(digest->call, "events", i),
                        arena_format(&digest->call->arena,
                                     "No event has the type or name \"%.100s\". Did you mean "
                                     "\"%.100s\"?",
                                     nearest.wanted, meant));
  }
}

/* Writing */

static void write_counts(const EventDigest *digest, const World *world) {
  JsonWriter *reply = &digest->call->reply;
  size_t end = MIN(reply->out->length + COUNTS_SIZE, REPLY_LIMIT - 2 * ROOM_FOR_THE_END);
  size_t left = digest->unlisted;
  write_object(reply, "eventCounts");
  array_each (count, &digest->counts) {
    if (reply->out->length + text_length(world->texts, count->name) > end) continue;
    write_number(reply, world_chars(world, count->name), (double)count->repeats + 1);
    left -= count->repeats + 1;
  }
  write_object_end(reply);
  if (left) write_number(reply, "otherEvents", (double)left);
}

/* Up to `most` of the rows, in their order, and returns how many. A brief reply has the first
 * faults among them, and a full one has its first warnings apart. */
static size_t write_rows(const EventDigest *digest, const World *world, size_t most) {
  JsonWriter *reply = &digest->call->reply;
  const Events *rows = &digest->rows;
  size_t first = find_latest(rows, most), early = 0, written = 0;
  bool is_brief = digest->call->is_brief;
  for (size_t i = 0; !is_brief && i < rows->count && early < MIN(most, EARLIER_WARNINGS_SHOWN);
       i++) {
    const RecordedEvent *row = &rows->items[i];
    if (!is_fault(digest, row) || (i >= first && is_wanted(digest, world->texts, row))) continue;
    if (!early++) write_array(reply, "earlierWarnings");
    events_write(reply, world, rows, i);
  }
  if (early) write_array_end(reply);
  write_array(reply, "events");
  for (size_t i = is_brief ? 0 : first; i < rows->count; i++) {
    const RecordedEvent *row = &rows->items[i];
    if (row->type == EVENT_HEARD || !is_wanted(digest, world->texts, row)) continue;
    if (i < first && (!is_fault(digest, row) || written == most)) continue;
    events_write(reply, world, rows, i);
    written++;
  }
  write_array_end(reply);
  return written;
}

void digest_write(const EventDigest *digest, const World *world) {
  Call *call = digest->call;
  JsonWriter *reply = &call->reply;
  if (digest->warnings) write_number(reply, "warningCount", (double)digest->warnings);
  if (!digest->lists_all) write_counts(digest, world);
  size_t rows = digest->dropped, shown;
  array_each (row, &digest->rows) rows += row->type != EVENT_HEARD;
  JsonMark mark = write_mark(reply);
  for (size_t most = MIN(rows, EVENTS_SHOWN);; most /= 2) {
    shown = write_rows(digest, world, most);
    if (call->text.length <= REPLY_LIMIT - ROOM_FOR_THE_END || !most) break;
    write_undo(reply, mark);
  }
  if (!call->is_brief) write_number(reply, "eventCount", (double)(rows + digest->unlisted));
  if (shown < rows) write_number(reply, "eventsLeftOut", (double)(rows - shown));
  if (call->is_brief && (shown < rows || digest->unlisted))
    brief_write_more(call, "game_events lists them");
  else if (shown < rows)
    write_string(reply, "note", "These are the latest events; game_events has them all.");
}
