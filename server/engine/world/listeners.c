/* The index from a message to the started components that have a `hears` property naming it. */
#include "engine/world/internal.h"

List *listeners_of(const World *world, Text message) {
  uint32_t place = map_get(&world->listeners_by_message, text_folded(world->texts, message));
  return place ? &world->listeners.items[place - 1] : NULL;
}

static Text message_heard_by(const World *world, const Component *component,
                             const Field *property) {
  return property->hears ? component_get(world, component, property).text : 0;
}

void listener_add(World *world, const Component *component) {
  array_each (property, &component_type(world, component)->properties) {
    Text message = message_heard_by(world, component, property);
    if (!message) continue;
    List *list = listeners_of(world, message);
    if (!list) {
      array_push(&world->listeners, (List){0});
      map_set(&world->listeners_by_message, text_folded(world->texts, message),
              (uint32_t)world->listeners.count);
      list = &array_last(&world->listeners);
    }
    if (!list->count ||
        list_items(&world->heap, list, ComponentId)[list->count - 1] != component->id)
      *list_push(&world->heap, list, ComponentId) = component->id;
  }
}

void listener_remove(World *world, const Component *component) {
  array_each (property, &component_type(world, component)->properties) {
    Text message = message_heard_by(world, component, property);
    List *list = message ? listeners_of(world, message) : NULL;
    if (!list || !list->count) continue;
    const ComponentId *ids = list_items(&world->heap, list, ComponentId);
    /* From both ends, since the oldest and the newest are the likeliest to go. */
    for (size_t front = 0, back = list->count; front < back--; front++) {
      if (ids[front] != component->id && ids[back] != component->id) continue;
      list_remove(&world->heap, list, ids[back] == component->id ? back : front,
                  sizeof(ComponentId));
      break;
    }
  }
}
