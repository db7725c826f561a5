/* asset_read with `preview`. */
#include "project/files/picture_asset.h"
#include "project/project.h"
#include "render/picture_preview.h"
#include "tools/asset/asset_tools.h"

typedef struct {
  Content *content; /* the picture, and any that its frames are cut from */
  const Asset *asset;
} Preview;

static void write_clips(Call *call, const SpriteSheet *sheet) {
  enum { MOST_STEPS_SHOWN = 64, ROOM_FOR_A_CLIP = 2000 };
  JsonWriter *reply = &call->reply;
  size_t shown = 0;
  write_array(reply, "clips");
  for (; shown < sheet->clips.count && call->text.length < REPLY_LIMIT - ROOM_FOR_A_CLIP; shown++) {
    const Clip *clip = &sheet->clips.items[shown];
    write_object(reply, NULL);
    write_string(reply, "name", arena_format(&call->arena, "%.100s", clip->name));
    write_array(reply, "frames");
    for (size_t i = 0; i < MIN(clip->steps.count, MOST_STEPS_SHOWN); i++)
      write_number(reply, NULL, clip->steps.items[i].frame);
    write_array_end(reply);
    if (clip->steps.count > MOST_STEPS_SHOWN)
      write_number(reply, "frameCount", (double)clip->steps.count);
    write_number(reply, "seconds", round(array_last(&clip->steps).ends_at * 1000) / 1000);
    write_boolean(reply, "loop", !clip->passes);
    write_object_end(reply);
  }
  write_array_end(reply);
  if (shown < sheet->clips.count) write_number(reply, "clipCount", (double)sheet->clips.count);
}

static bool paint(Call *call, void *state) {
  const Preview *preview = state;
  const SpriteSheet *sheet = preview->asset->sprite_sheet;
  Buffer *png = call_buffer(call);
  Error problem = {0};
  if (!picture_preview(preview->content, preview->asset->name, png, &problem, &call->error))
    return false;
  call_attach(call, "image/png", png->bytes, png->length);
  if (problem.code != ERROR_NONE) write_string(&call->reply, "problem", problem.message);
  Vec2 size = sheet ? vec2(sheet->frame_width, sheet->frame_height)
                    : asset_media_info(preview->asset)->size;
  write_number(&call->reply, "width", size.x);
  write_number(&call->reply, "height", size.y);
  write_number(&call->reply, "frames", sheet ? sheet->frame_count : 1);
  if (sheet) write_clips(call, sheet);
  return true;
}

static void release(Call *call, void *content) { content_release(content); }

/* As an asset, though it may lie outside Assets/, as the picture of a map does. */
static const Asset *add_file(Call *call, Content *content, const char *path, Buffer *bytes) {
  Asset *asset = asset_parse(call->workspace->project->engine,
                             arena_format(&call->arena, "Assets/%s", path), bytes);
  content_add(content, asset);
  asset_release(asset);
  return asset;
}

bool call_preview_picture(Call *call, const char *path, Buffer *bytes) {
  if (!picture_format_of(path, bytes))
    return call_fail(call, ERROR_INVALID_ARGUMENT,
                     "%.300s has no preview: it is no picture in PNG, GIF, JPEG, BMP, SVG, "
                     ".sprite.json or an Aseprite sheet's JSON. Leave out \"preview\".",
                     path);
  Preview *preview = arena_new(&call->arena, Preview, 1);
  preview->content = content_create();
  call_at_end(call, release, preview->content);
  preview->asset = add_file(call, preview->content, path, bytes);
  const char *source = preview->asset->sprite_sheet ? preview->asset->sprite_sheet->source : NULL;
  if (source && !call_read_file(call, source, bytes))
    return error_within(&call->error, "%.300s: ", path);
  if (source) add_file(call, preview->content, source, bytes);
  return call_finish_in_background(call, paint, preview);
}
