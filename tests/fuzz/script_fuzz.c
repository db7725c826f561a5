/* A script's JSON. It is compiled, renamed, reviewed, and run for a few frames, after which a
 * rewind must come to the same hash. */
#include "components/registry.h"
#include "engine/check/checker.h"
#include "engine/format/reader.h"
#include "engine/steps/script.h"
#include "tests/fuzz/fuzz.h"

enum { FRAMES = 4 };

static const char scene[] =
    "{\"onTick\": \"main\", \"entities\": ["
    "{\"name\": \"Hero\", \"components\": [{\"type\": \"Player\"}, {\"type\": \"Health\"}]},"
    "{\"name\": \"Mat\", \"position\": [0, 1], \"components\": [{\"type\": \"Geometry\"},"
    " {\"type\": \"ScriptSlots\", \"onLoad\": \"main\", \"onInteract\": \"main\"}]}]}";

static bool lists_all(ProblemSink *sink) { return true; }

static void require_sentence(ProblemSink *sink, const Problem *problem, const char *sentence) {
  require(*sentence);
}

static Text rename_to_mat(void *world, const Reference *reference) {
  return text_of(((World *)world)->texts, "Mat");
}

static World *make_scene(const Engine *engine, const char *steps) {
  World *world = world_create(engine);
  json_t *json = json_loads(scene, 0, NULL);
  Reader reader = {.world = world};
  require(reader_scene(&reader, json, NULL));
  reader_finish(&reader, WORLD_ROOT);
  json_decref(json);
  world->scene.name = text_of(world->texts, "A");
  array_push(&world->scripts,
             (SceneScript){text_of(world->texts, "main"), text_of(world->texts, steps)});
  return world;
}

static uint64_t play_on(Game *game) {
  for (int frame = 0; frame < FRAMES; frame++) {
    game_step(game, &(Act){.type = ACT_PRESS, .name = TEXT_INTERACT}, frame % 2, NULL);
    game_is_idle(game);
  }
  return game_hash(game);
}

static void play(const Engine *engine, Content *content) {
  Game *game = game_create(engine, content);
  require(game_begin(game, &(GameOptions){.scene = "A", .fps = 5}, NULL));
  play_on(game);
  Buffer snapshot = {0};
  game_save(game, &snapshot);
  uint64_t hash = play_on(game);
  game_restore(game, snapshot.bytes);
  require(play_on(game) == hash);
  buffer_free(&snapshot);
  game_destroy(game);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Buffer steps = {0};
  buffer_add(&steps, data, size);
  static Engine *engine; /* made once, since it costs more than most inputs */
  if (!engine) engine = engine_create(&component_registry);
  Error error;
  if (script_check(engine, "main", buffer_string(&steps), &error)) {
    World *world = make_scene(engine, steps.bytes);
    Text renamed =
        references_in_script(world, world->scripts.items[0], (Visitor){rename_to_mat, world});
    require(script_check(engine, "main", world_chars(world, renamed), NULL));

    Content *content = content_create();
    Asset *asset = asset_create(ASSET_SCENE, "A");
    world_bake(world, &asset->bytes);
    content_add(content, asset);
    Checker *project = checker_project_create(engine, content);
    checker_scene(project, asset, &(ProblemSink){lists_all, require_sentence});
    checker_project_destroy(project);
    asset_release(asset);
    play(engine, content);
    content_release(content);
    world_destroy(world);
  } else {
    require(strstr(error.message, "\"main\""));
  }
  buffer_free(&steps);
  return 0;
}
