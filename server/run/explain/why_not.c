#include "run/explain/why_not.h"

#include "base/spelling.h"
#include "engine/edit/reference.h"
#include "run/explain/script_misses.h"
#include "run/reply_format.h"

enum { MOST_SENDERS = 4, LONGEST_VALUE = 4000 };

/* Who would have sent it */

typedef struct {
  World *world;
  Text message;
  Reference senders[MOST_SENDERS];
  size_t count;
  Nearest declared;
  Array(Text) teams;
  Map has_team;
} SenderSearch;

static Text note_team(void *context, const Reference *reference) {
  SenderSearch *search = context;
  if (reference->kind == NAMES_TEAM && !map_get(&search->has_team, reference->name)) {
    map_set(&search->has_team, reference->name, 1);
    array_push(&search->teams, reference->name);
  }
  return reference->name;
}

static void consider(SenderSearch *search, const Reference *reference, Text message) {
  if (!text_same(search->world->texts, message, search->message)) {
    nearest_offer(&search->declared, world_chars(search->world, message));
    return;
  }
  for (size_t i = 0; i < search->count; i++)
    if (search->senders[i].component == reference->component &&
        search->senders[i].script == reference->script)
      return;
  if (search->count < MOST_SENDERS) search->senders[search->count++] = *reference;
}

static Text note_sender(void *context, const Reference *reference) {
  SenderSearch *search = context;
  if (reference->kind != NAMES_MESSAGE || !reference->declares) return reference->name;
  if (!strstr(world_chars(search->world, reference->name), TEAM_PLACEHOLDER))
    consider(search, reference, reference->name);
  else
    array_each (team, &search->teams)
      consider(search, reference, pattern_fill(search->world->texts, reference->name, *team));
  return reference->name;
}

static SenderSearch find_senders(World *world, Text message) {
  SenderSearch search = {world, message, .declared.wanted = world_chars(world, message)};
  note_team(&search, &(Reference){NAMES_TEAM, .name = TEXT_PLAYER});
  references_in_world(world, (Visitor){note_team, &search});
  references_in_world(world, (Visitor){note_sender, &search});
  for (Component *component = NULL; (component = references_next_component(world, component));)
    if (search.count < MOST_SENDERS && script_sends(world, component, message))
      search.senders[search.count++] = (Reference){
          .component = component, .field = component_type(world, component)->properties.items};
  array_free(&search.teams);
  map_free(&search.has_team);
  return search;
}

static void print_senders(Buffer *out, const SenderSearch *search) {
  const World *world = search->world;
  for (size_t i = 0; i < search->count; i++) {
    const Reference *sender = &search->senders[i];
    buffer_add_string(out, i ? ", or by " : " It would be sent by ");
    if (!sender->component) {
      buffer_format(out, "the script \"%.100s\"", world_chars(world, sender->script));
      continue;
    }
    Entity entity = sender->component->entity;
    print_subject(out, entity_name(world, entity), entity.id,
                  component_type(world, sender->component));
    buffer_format(out, " (its %s%s)", sender->field->key,
                  entity_is_active(world, entity) ? "" : "; it is inactive");
  }
  if (search->count) {
    buffer_add_char(out, '.');
    return;
  }
  buffer_add_string(out, " Nothing in the scene is set to send it");
  const char *typo = nearest_typo(&search->declared);
  if (typo) buffer_format(out, ", though something would send \"%.100s\"", typo);
  buffer_add_char(out, '.');
}

/* Sentences */

static void print_sending(Buffer *out, const World *world, const SentMessage *sending) {
  if (sending->sender) {
    buffer_add_string(out, "by ");
    print_subject(out, world_chars(world, sending->sender_name), sending->sender, NULL);
  } else {
    buffer_add_string(out, "from no entity");
  }
  buffer_format(out, " at frame %d", sending->frame);
}

static bool was_never_sent(const NearMiss *miss) {
  return miss->kind == MISS_NEVER_SENT || miss->kind == MISS_SIMILAR_NAME;
}

static void print_script(Buffer *out, const World *world, const NearMiss *miss) {
  if (miss->kind == MISS_STOPPED) {
    buffer_format(out, " had stopped, at frame %d.", miss->nearest.frame);
    return;
  }
  buffer_format(out, " has %.100s (%.200s:%d), which ", world_chars(world, miss->function),
                world_chars(world, miss->file), miss->line);
  if (miss->kind == MISS_RAN)
    buffer_format(out, "first ran at frame %d, but the value stayed the same.",
                  miss->nearest.frame);
  else
    buffer_add_string(out, miss->kind == MISS_HEARD ? "ran." : "never ran.");
}

static void print_waiting(Buffer *out, const World *world, const NearMiss *miss,
                          const SenderSearch *search) {
  if (miss->file) buffer_add_string(out, " It");
  buffer_format(out, " waits for \"%.100s\", which was ", world_chars(world, miss->message));
  buffer_add_string(out, was_never_sent(miss) ? "never sent" : "sent ");
  if (miss->kind == MISS_SIMILAR_NAME)
    buffer_format(out, "; the similar name \"%.100s\" was, ",
                  world_chars(world, miss->nearest.message));
  if (miss->kind != MISS_NEVER_SENT) print_sending(out, world, &miss->nearest);
  if (miss->kind == MISS_NOT_LISTENING)
    buffer_add_string(out, ", while it was inactive or not yet listening");
  else if (miss->kind == MISS_OUT_OF_SCOPE)
    buffer_add_string(out,
                      ", but out of scope: a MessageScope on or above the sender kept it away");
  else if (miss->kind == MISS_OTHER_SENDER && miss->from)
    buffer_format(out, ". That is another sender: it hears it only from \"%.100s\"",
                  world_chars(world, miss->from));
  else if (miss->kind == MISS_OTHER_SENDER)
    buffer_add_string(out, ", but it let that pass");
  else if (miss->kind == MISS_HEARD)
    buffer_add_string(out, ". It heard that, but the value stayed the same");
  buffer_add_char(out, '.');
  if (was_never_sent(miss)) print_senders(out, search);
}

static void print_miss(Buffer *out, const World *world, const NearMiss *miss,
                       const SenderSearch *search) {
  print_subject(out, world_chars(world, miss->name), miss->id, miss->type);
  if (miss->file) print_script(out, world, miss);
  if (miss->message) print_waiting(out, world, miss, search);
  if (miss->warning) buffer_format(out, " It warned: %.300s", world_chars(world, miss->warning));
}

static void write_miss(JsonWriter *writer, const World *world, const NearMiss *miss,
                       const SenderSearch *search) {
  static const char *const reasons[] = {
      [MISS_NEVER_SENT] = "never_sent",
      [MISS_SIMILAR_NAME] = "similar_name",
      [MISS_NOT_LISTENING] = "not_listening",
      [MISS_OUT_OF_SCOPE] = "out_of_scope",
      [MISS_OTHER_SENDER] = "other_sender",
      [MISS_HEARD] = "heard",
      [MISS_RAN] = "ran",
      [MISS_NEVER_CALLED] = "never_called",
      [MISS_STOPPED] = "stopped",
  };
  write_object(writer, NULL);
  write_string(writer, "reason",
               miss->kind == MISS_OTHER_SENDER && !miss->from ? "ignored" : reasons[miss->kind]);
  write_entity_named(writer, "entity", miss->id, world_chars(world, miss->name));
  write_string(writer, "component", miss->type->name);
  if (miss->file) write_string(writer, "file", world_chars(world, miss->file));
  if (miss->function) {
    write_number(writer, "line", miss->line);
    write_string(writer, "function", world_chars(world, miss->function));
  }
  if (miss->message) write_string(writer, "message", world_chars(world, miss->message));
  if (miss->kind != MISS_NEVER_SENT && miss->kind != MISS_NEVER_CALLED)
    write_number(writer, "frame", miss->nearest.frame);
  if (miss->kind == MISS_SIMILAR_NAME)
    write_string(writer, "sent", world_chars(world, miss->nearest.message));
  if (miss->nearest.sender)
    write_entity_named(writer, "sender", miss->nearest.sender,
                       world_chars(world, miss->nearest.sender_name));
  if (was_never_sent(miss)) {
    write_array(writer, "wouldBeSentBy");
    for (const Reference *sender = search->senders; sender < search->senders + search->count;
         sender++)
      if (sender->component)
        value_write(writer, NULL, world, value_entity(sender->component->entity));
    write_array_end(writer);
  }
  write_object_end(writer);
}

void why_not_write(JsonWriter *writer, Run *run, const Reading *reading, const char *verb,
                   Progress progress) {
  NearMisses misses = near_misses_find(run, reading, progress);
  World *world = run->head.game->world;
  Buffer text = {0};
  value_write(&(JsonWriter){.out = &text}, NULL, world, reading_get(world, reading));
  write_truncated(writer, "value", buffer_string(&text), LONGEST_VALUE);

  text.length = 0;
  buffer_format(&text, "It has not %s up to frame %d.", verb, run->frame);
  if (!misses.count) buffer_add_string(&text, " No component waits for a message to change it.");
  write_array(writer, "nearMisses");
  for (const NearMiss *miss = misses.items; miss < misses.items + misses.count; miss++) {
    SenderSearch search =
        was_never_sent(miss) ? find_senders(world, miss->message) : (SenderSearch){0};
    buffer_add_char(&text, ' ');
    print_miss(&text, world, miss, &search);
    write_miss(writer, world, miss, &search);
  }
  write_array_end(writer);
  write_string(writer, "whyNot", buffer_string(&text));
  buffer_free(&text);
}
