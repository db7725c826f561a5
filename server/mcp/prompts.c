#include "mcp/prompts.h"

#include "base/spelling.h"

const char prompts_instructions[] =
    "Diorama is a 2D game engine that you drive with tools. A scene is a tree of entities with "
    "components, and art, sound and scripts are text that you write. New here? The help topic "
    "\"quickstart\" makes a whole game, and help's `query` searches the manual.\n"
    "1. Look: project_info, scene_tree, entity_get. component_list and component_describe give "
    "every property and action.\n"
    "2. Make: scene_create (a template is a working game to change), then scene_edit: many "
    "changes, all or nothing. asset_write takes several `files`: Assets/x.sprite.json, "
    "Assets/x.sound.json, prefabs, tables, Lua. A Lua script can list a board game's moves (help "
    "\"board-games\"). Edits survive a crash, but only scene_save writes the file. scene_check "
    "finds mistakes.\n"
    "3. Play: game_start makes a paused run of the scene as edited. Time passes only in game_step: "
    "give it `acts` to do, `until` to stop at and `watch` to read, in one call. game_moves lists "
    "what can be done. The same seed and acts give the same game.\n"
    "4. Inspect: screenshot, game_read, game_events. game_explain says why a value changed, or did "
    "not. game_rewind goes to any frame.\n"
    "5. Finish (help \"finishing\"): game_solve proves that it can be won, or finds dead ends. "
    "playtest has bots play it. test_save keeps a run as a test. project_export writes the game as "
    "one web page.\n"
    "Give `scene` to work on a scene and `run` on a running game; neither's edits reach the other. "
    "An entity is a name, a path (/Table/Deck) or an id (#17). A reading is {\"entity\": "
    "\"Turns\", \"field\": \"TurnOrder.round\"}; a condition adds `op` and `value`, or is "
    "{\"message\": \"Victory\"}. x grows to the right and y down, in tiles. A failed call changes "
    "nothing, and says what would work. Every tool takes `brief`: true for a short reply, false "
    "for all of it. A `requestKey` makes a retry safe.";

typedef struct {
  const char *name, *description;
  const char *argument, *argument_description;
  const char *before, *after; /* the message is these, around the argument */
} Prompt;

static const Prompt prompts[] = {
    {"make_game", "Build a small game, and prove that it can be won.", "idea",
     "The game, in a sentence or two", "Build this game in Diorama: ",
     "Start from the nearest template in project_info, and read component_describe before you use "
     "a component. After each group of edits run scene_check and look at a screenshot. Play it to "
     "its end with game_step, keep that run with test_save, and save the scene."},
    {"find_bug", "Reproduce a fault in a game, find its cause and mend it.", "problem",
     "The scene, what happens and what should", "Something is wrong in this Diorama project: ",
     "Run scene_check first. Reproduce the fault with game_start and game_step, and ask "
     "game_explain about the value that is wrong. Mend the scene, play the same acts again with "
     "game_start's `replay`, and keep the result with test_save."},
    {"balance_game", "Measure a game over many plays, and tune it.", "goal",
     "The scene, and the outcome to aim for", "Balance this Diorama game: ",
     "Measure it with playtest over a few hundred games. Change one thing at a time and measure "
     "again with the same seed. Replay a surprising game from its seed before you draw a "
     "conclusion. Report the figures before and after."},
};

void prompts_list(Request *request) {
  JsonWriter *writer = request_result(request);
  write_array(writer, "prompts");
  for (const Prompt *prompt = prompts; prompt < prompts + COUNT_OF(prompts); prompt++) {
    write_object(writer, NULL);
    write_string(writer, "name", prompt->name);
    write_string(writer, "description", prompt->description);
    write_array(writer, "arguments");
    write_object(writer, NULL);
    write_string(writer, "name", prompt->argument);
    write_string(writer, "description", prompt->argument_description);
    write_boolean(writer, "required", false);
    write_object_end(writer);
    write_array_end(writer);
    write_object_end(writer);
  }
  write_array_end(writer);
  request_write_lifetime(request, true);
  request_reply(request);
}

static const Prompt *find_prompt(const char *name, Error *error) {
  Nearest nearest = {.wanted = name ? name : ""};
  for (const Prompt *prompt = prompts; prompt < prompts + COUNT_OF(prompts); prompt++) {
    if (strcmp(prompt->name, nearest.wanted) == 0) return prompt;
    nearest_offer(&nearest, prompt->name);
  }
  error_fill(error, ERROR_NOT_FOUND, "There is no prompt \"%.100s\".", nearest.wanted);
  nearest_explain(&nearest, error);
  return NULL;
}

/* The argument may be left out, but not misspelt or of another type. */
static bool read_argument(const Prompt *prompt, const json_t *arguments, const char **value) {
  *value = argument_string(arguments, prompt->argument);
  if (*value) return true;
  *value = "";
  size_t nulls = json_is_null(json_object_get(arguments, prompt->argument));
  return !arguments || (json_is_object(arguments) && json_object_size(arguments) == nulls);
}

/* Claude Code splits what follows a prompt's command at spaces, quoted or not, and hands each
 * argument one word. So a lone word must not pass for all that the person asked. */
static void compose(Buffer *text, const Prompt *prompt, const char *value) {
  static const char spaces[] = " \t\r\n";
  const char *first = value + strspn(value, spaces), *rest = first + strcspn(first, spaces);
  buffer_format(text, "%s%s\n\n", prompt->before, *first ? value : "(not given)");
  if (!rest[strspn(rest, spaces)])
    buffer_format(text,
                  "%sGo by all that I typed after the command, or said earlier in this "
                  "conversation. If that is not enough, ask me for this before you begin: %s.\n\n",
                  *first ? "That may be only the first word of my request, since some clients "
                           "drop the rest. "
                         : "",
                  prompt->argument_description);
  buffer_add_string(text, prompt->after);
}

void prompts_get(Request *request) {
  Error error;
  const Prompt *prompt = find_prompt(argument_string(request->params, "name"), &error);
  if (!prompt) {
    request_fail_with(request, RPC_INVALID_PARAMS, &error);
    return;
  }
  const char *value;
  if (!read_argument(prompt, argument_json(request->params, "arguments"), &value)) {
    request_fail(request, RPC_INVALID_PARAMS, "%s takes one argument, the text \"%s\".",
                 prompt->name, prompt->argument);
    return;
  }
  Buffer text = {0};
  compose(&text, prompt, value);
  JsonWriter *writer = request_result(request);
  write_string(writer, "description", prompt->description);
  write_array(writer, "messages");
  write_object(writer, NULL);
  write_string(writer, "role", "user");
  write_object(writer, "content");
  write_string(writer, "type", "text");
  write_chars(writer, "text", text.bytes, text.length);
  write_object_end(writer);
  write_object_end(writer);
  write_array_end(writer);
  buffer_free(&text);
  request_reply(request);
}
