/* What the parts of a rename across a project share. */
#pragma once

#include "project/rename/rename.h"

typedef struct {
  Draft *draft;
  World *scratch; /* an empty one, for its texts and engine */
  RenameReport report;
  Error *error;
  const DraftFile *file; /* the one being rewritten */

  NameKind kind; /* NAMES_IMAGE stands for any picture, sound or font */
  Text from, to;
  bool is_namesake; /* an entity and a team both have the old name */
  Map messages;     /* from the folded messages made of a team's old name to those of its new */
  Content *names;   /* for a file: an Asset with only a name for each that there is */
  const Asset *old; /* and among them the one that is renamed */
} Renamer;

/* The name that should stand in the place of one of that kind. In a list it may be two. */
Text renamer_map(const Renamer *renamer, NameKind kind, Text name, bool is_in_list);

/* Visitors. The second also reports each change. */
Text renamer_visit(void *renamer, const Reference *reference);
Text renamer_visit_and_note(void *renamer, const Reference *reference);

/* The same for the text of a property or cell, which may be a list. NULL where it stays. */
const char *renamer_map_chars(Renamer *renamer, NameKind kind, const char *chars, bool is_list,
                              const char *place);

void renamer_note(Renamer *renamer, const char *place, const char *from, const char *to);
void renamer_mention(Renamer *renamer, size_t line, const char *text, size_t length);

/* Whether the name stands in the text as a word of its own, in any letter case. */
bool renamer_has_word(const Renamer *renamer, const char *text, Text name);

/* For a file that does not parse, with `error` filled: false if it may hold the name. */
bool renamer_may_skip(Renamer *renamer, const DraftFile *file);

/* A copy of a file that decodes, for patching: as it is where it is UTF-8, and else converted. */
Buffer text_to_patch(const Buffer *bytes);

/* Each rewrites the Renamer's `file`, which is loaded. */
bool rename_in_json(Renamer *renamer, DraftFile *file);
bool rename_in_table(Renamer *renamer, DraftFile *file);

/* In steps, rewrites each `value` that is for a `field` which holds such a name. */
void rename_in_step_values(Renamer *renamer, json_t *steps);

/* A JSON file's text with the strings of `changed` in the place of those of `parsed`, which is what
 * the text holds, and all else as it was written. */
Buffer json_text_patch(const Buffer *text, json_t *parsed, json_t *changed);

/* With `is_json`, only the lines that are for Lua: a condition, or a Script's values. */
void rename_mention_lines(Renamer *renamer, const DraftFile *file, bool is_json);
