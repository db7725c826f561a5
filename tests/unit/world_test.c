/* A World against plain models of it, under seeded random edits. */
#include "tests/unit/unit.h"

#include "engine/game/component_api.h"

static const ComponentType *const types[] = {&unknown_type};
static const Registry registry = {.types = types, .type_count = COUNT_OF(types)};
static const char *const names[] = {"A", "B", "C", "A/B", "/A", "B/C/A", "#7", "Nobody"};

static int open_world(void **state) {
  *state = world_create(engine_create(&registry));
  return 0;
}

static int close_world(void **state) {
  World *world = *state;
  Engine *engine = (Engine *)world->engine;
  world_destroy(world);
  engine_destroy(engine);
  return 0;
}

static Entity any_entity(const World *world, Random *random) {
  uint32_t skipped = random_below(random, world->state.entities + 1);
  each_inside (entity, world, WORLD_ROOT)
    if (!skipped--) return entity;
  return WORLD_ROOT;
}

static void edit_at_random(World *world, Random *random) {
  Entity entity = any_entity(world, random), parent = any_entity(world, random);
  Entity before = entity_child_at(world, parent, random_below(random, 3));
  uint32_t choice = entity_is_root(entity) ? 0 : random_below(random, 12);
  if (choice < 7)
    entity = entity_create(world, parent, before, 0, NULL);
  else if (choice < 10)
    entity_reparent(world, entity, parent, before, NULL);
  else if (world->state.entities < 60)
    entity_copy(world, parent, before, world, entity, NULL);
  else
    entity_delete(world, entity);
  if (entity_exists(world, entity))
    entity_set(world, entity, ENTITY_NAME,
               value_text(text_of(world->texts, names[random_below(random, 3)])));
}

static void look_up_plainly(const World *world, Entity from, const char *name, Entities *found) {
  for (Entity scope = from; scope.slot && !found->count; scope = entity_parent(world, scope))
    each_inside (entity, world, scope)
      if (lookup_fits(world, entity, name)) array_push(found, entity);
}

static void a_name_finds_the_nearest_matches_in_tree_order(void **state) {
  World *world = *state;
  Random random = {1};
  size_t matches = 0;
  for (int i = 0; i < 3000; i++) {
    edit_at_random(world, &random);
    Entity from = any_entity(world, &random);
    const char *name = names[random_below(&random, COUNT_OF(names))];
    Entities expected = {0}, found = {0};
    look_up_plainly(world, from, name, &expected);
    lookup_all_nearest(world, from, text_of(world->texts, name), &found);
    assert_int_equal(found.count, expected.count);
    for (size_t at = 0; at < MIN(found.count, expected.count); at++)
      assert_int_equal(found.items[at].id, expected.items[at].id);
    assert_int_equal(lookup_nearest(world, from, text_of(world->texts, name)).id,
                     expected.count ? expected.items[0].id : 0);
    matches += found.count;
    array_free(&expected);
    array_free(&found);
  }
  assert_true(matches > 3000);
}

static void order_survives_many_insertions_at_one_place(void **state) {
  World *world = *state;
  Entity before = NO_ENTITY;
  for (int i = 0; i < 5000; i++) {
    Entity made = entity_create(world, WORLD_ROOT, before, 0, NULL);
    if (i % 3 != 1) before = made;
  }
  Entity previous = WORLD_ROOT;
  each_child (child, world, WORLD_ROOT) {
    assert_true(entity_compare_order(world, previous, child) < 0);
    previous = child;
  }
}

static void a_handle_to_a_deleted_entity_stays_dead(void **state) {
  World *world = *state;
  Entity first = entity_create(world, WORLD_ROOT, NO_ENTITY, 0, NULL);
  entity_delete(world, first);
  Entity second = entity_create(world, WORLD_ROOT, NO_ENTITY, 0, NULL);
  assert_int_equal(second.slot, first.slot);
  assert_false(entity_exists(world, first));
}

static void entities_nest_at_most_100_deep(void **state) {
  World *world = *state;
  Entity deepest = WORLD_ROOT;
  Error error;
  for (int depth = 0; depth < MAX_DEPTH; depth++)
    deepest = entity_create(world, deepest, NO_ENTITY, 0, NULL);
  assert_true(entity_exists(world, deepest));
  assert_false(entity_create(world, deepest, NO_ENTITY, 0, &error).slot);
  assert_int_equal(error.code, ERROR_LIMIT);
  Entity other = entity_create(world, WORLD_ROOT, NO_ENTITY, 0, NULL);
  assert_false(
      entity_reparent(world, entity_first_child(world, WORLD_ROOT), other, NO_ENTITY, NULL));
}

static void adding_components_never_moves_one(void **state) {
  World *world = *state;
  Entity entity = entity_create(world, WORLD_ROOT, NO_ENTITY, 0, NULL);
  Component *first = component_add(world, entity, &unknown_type, NULL);
  for (int i = 0; i < 1000; i++) component_add(world, entity, &unknown_type, NULL);
  assert_ptr_equal(component_find(world, entity, unknown_type.index), first);
}

static void lists_keep_their_items_as_others_grow_and_go(void **state) {
  Heap *heap = &((World *)*state)->heap;
  List lists[16] = {0};
  Random random = {3};
  for (int i = 0; i < 30000; i++) {
    uint32_t which = random_below(&random, COUNT_OF(lists)), count = lists[which].count;
    if (random_below(&random, 400))
      *list_push(heap, &lists[which], uint32_t) = which << 16 | count;
    else
      list_free(heap, &lists[which]);
  }
  for (uint32_t which = 0; which < COUNT_OF(lists); which++)
    for (uint32_t i = 0; i < lists[which].count; i++)
      assert_int_equal(list_items(heap, &lists[which], uint32_t)[i], which << 16 | i);
}

static void a_games_texts_ignore_what_the_project_interns_later(void **state) {
  Texts *shared = ((World *)*state)->texts;
  Text early = text_of(shared, "Ærø");
  Texts *own = texts_create(shared);
  Text made = text_of(own, "late");
  text_of(shared, "LATE");
  assert_int_equal(text_of(own, "Ærø"), early);
  assert_true(text_same(own, text_of(own, "æRØ"), early));
  assert_true(text_same(own, text_of(own, "LATE"), made));
  texts_destroy(own);
}

static void angles_agree_with_libm_and_are_exact_at_right_angles(void **state) {
  for (int degrees = -720; degrees <= 720; degrees += 7) {
    Vec2 expected = vec2(cos(degrees * M_PI / 180), sin(degrees * M_PI / 180));
    assert_true(vec2_distance(vec2_from_angle(degrees), expected) < 1e-14);
  }
  assert_true(vec2_equal(vec2_from_angle(-270), vec2(0, 1)));
}

#define WORLD_TEST(name) cmocka_unit_test_setup_teardown(name, open_world, close_world)

int main(void) {
  const struct CMUnitTest tests[] = {
      WORLD_TEST(a_name_finds_the_nearest_matches_in_tree_order),
      WORLD_TEST(order_survives_many_insertions_at_one_place),
      WORLD_TEST(a_handle_to_a_deleted_entity_stays_dead),
      WORLD_TEST(entities_nest_at_most_100_deep),
      WORLD_TEST(adding_components_never_moves_one),
      WORLD_TEST(lists_keep_their_items_as_others_grow_and_go),
      WORLD_TEST(a_games_texts_ignore_what_the_project_interns_later),
      cmocka_unit_test(angles_agree_with_libm_and_are_exact_at_right_angles),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
