/* Sounds that are written as JSON: an effect from a preset, or a tune from notes. docs/sound.md has
 * the format. */
#pragma once

#include "base/error.h"
#include "project/files/synth.h"

#define SOUND_TEXT_ENDING ".sound.json"

/* `name` is for errors, which also give the voice and the note. Free the tones either way. */
bool sound_text_parse(const char *name, const Buffer *bytes, Score *score, Error *error);
