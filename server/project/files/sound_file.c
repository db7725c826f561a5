#include "project/files/sound_file.h"

#include <sndfile.h>

#include "engine/format/path.h"
#include "os/shared_library.h"
#include "project/files/sound_text.h"

/* A small file can hold hours of silence, so decoding stops after this many samples. */
enum { MOST_CHECKED_SAMPLES = 1 << 25, BLOCK_SAMPLES = 4096 };

#define SNDFILE_FUNCTIONS(X) X(sf_close) X(sf_error) X(sf_open_virtual) X(sf_read_short)

typedef struct {
  SNDFILE_FUNCTIONS(LIBRARY_MEMBER)
} Sndfile;

static bool sndfile_load(Sndfile *sndfile, Error *error) {
  return LIBRARY_LOAD(LIBRARY_SNDFILE, SNDFILE_FUNCTIONS, sndfile, error) ||
         error_within(error, "Checking a sound needs libsndfile (Debian's libsndfile1): ");
}

const char *sound_file_type(const char *name) {
  static const char *const types[][2] = {{".wav", "audio/wav"},
                                         {SOUND_TEXT_ENDING, "audio/wav"},
                                         {".ogg", "audio/ogg"},
                                         {".mp3", "audio/mpeg"},
                                         {".flac", "audio/flac"}};
  for (size_t i = 0; i < COUNT_OF(types); i++)
    if (path_ends_with(name, types[i][0])) return types[i][1];
  return NULL;
}

/* The bytes as a file, for libsndfile. */
typedef struct {
  const Buffer *bytes;
  sf_count_t at;
} Stream;

static sf_count_t stream_length(void *stream) {
  return (sf_count_t)((Stream *)stream)->bytes->length;
}

static sf_count_t stream_tell(void *stream) { return ((Stream *)stream)->at; }

static sf_count_t stream_seek(sf_count_t offset, int whence, void *stream) {
  sf_count_t from = whence == SF_SEEK_END   ? stream_length(stream)
                    : whence == SF_SEEK_CUR ? stream_tell(stream)
                                            : 0;
  if (offset < -from || offset > SF_COUNT_MAX - from) return -1;
  return ((Stream *)stream)->at = from + offset;
}

static sf_count_t stream_read(void *out, sf_count_t count, void *context) {
  Stream *stream = context;
  count = MIN(count, stream_length(stream) - stream->at);
  if (count <= 0) return 0;
  memcpy(out, stream->bytes->bytes + stream->at, (size_t)count);
  stream->at += count;
  return count;
}

/* libsndfile also reads AIFF, ADPCM and more, which browsers do not. */
static bool plays_in_browsers(int format) {
  switch (format & SF_FORMAT_TYPEMASK) {
  case SF_FORMAT_OGG:
  case SF_FORMAT_MPEG:
  case SF_FORMAT_FLAC: return true;
  case SF_FORMAT_RF64:
  case SF_FORMAT_WAV:
  case SF_FORMAT_WAVEX: break;
  default: return false;
  }
  static const int encodings[] = {SF_FORMAT_PCM_U8, SF_FORMAT_PCM_16,        SF_FORMAT_PCM_24,
                                  SF_FORMAT_PCM_32, SF_FORMAT_FLOAT,         SF_FORMAT_ULAW,
                                  SF_FORMAT_ALAW,   SF_FORMAT_MPEG_LAYER_III};
  for (size_t i = 0; i < COUNT_OF(encodings); i++)
    if ((format & SF_FORMAT_SUBMASK) == encodings[i]) return true;
  return false;
}

/* libsndfile takes a WAV for as long as it is, whatever its header says. Some writers count the
 * header's own 8 bytes, and one that wrote to a pipe leaves a length of 2 GB or more. */
static bool is_short_wav(const Buffer *bytes) {
  const uint8_t *at = (const uint8_t *)bytes->bytes;
  if (bytes->length < 8 || memcmp(at, "RIFF", 4) != 0 || at[7] >= 0x7F) return false;
  return (size_t)(at[4] | at[5] << 8 | at[6] << 16 | at[7] << 24) > bytes->length;
}

static bool decodes_to_its_end(const Sndfile *sndfile, SNDFILE *file, const SF_INFO *info) {
  short block[BLOCK_SAMPLES];
  sf_count_t samples = 0, wanted = BLOCK_SAMPLES - BLOCK_SAMPLES % info->channels;
  for (sf_count_t got = wanted; got > 0; samples += got) {
    if (samples >= MOST_CHECKED_SAMPLES) return true;
    got = sndfile->sf_read_short(file, block, wanted);
    if (sndfile->sf_error(file)) return false;
  }
  /* An MP3 need not state its length, nor need a FLAC. An Ogg's is on its last page. */
  int type = info->format & SF_FORMAT_TYPEMASK;
  bool is_length_known =
      type != SF_FORMAT_MPEG && (type != SF_FORMAT_FLAC || info->frames != SF_COUNT_MAX);
  return samples && (!is_length_known || samples / info->channels >= info->frames);
}

/* With no `wav` it only checks. */
static bool make_from_text(const char *name, const Buffer *bytes, Buffer *wav, Error *error) {
  Score score;
  bool ok = sound_text_parse(name, bytes, &score, error);
  if (ok && wav) synth_write_wav(wav, &score);
  array_free(&score.tones);
  return ok;
}

bool sound_file_playable(const char *name, const Buffer *bytes, Buffer *out, Error *error) {
  if (path_ends_with(name, SOUND_TEXT_ENDING)) return make_from_text(name, bytes, out, error);
  buffer_add(out, bytes->bytes, bytes->length);
  return true;
}

bool sound_file_check(const char *name, const Buffer *bytes, Error *error) {
  if (path_ends_with(name, SOUND_TEXT_ENDING)) return make_from_text(name, bytes, NULL, error);
  Sndfile sndfile;
  if (!sndfile_load(&sndfile, error)) return false;
  SF_VIRTUAL_IO io = {stream_length, stream_seek, stream_read, NULL, stream_tell};
  Stream stream = {bytes};
  SF_INFO info = {0};
  SNDFILE *file = sndfile.sf_open_virtual(&io, SFM_READ, &info, &stream);
  bool is_playable = file && plays_in_browsers(info.format);
  bool is_whole = is_playable && !is_short_wav(bytes) && decodes_to_its_end(&sndfile, file, &info);
  if (file) sndfile.sf_close(file);
  if (!is_playable)
    return error_set(error, ERROR_INVALID_ARGUMENT,
                     "%.300s is damaged, or is not a sound in WAV (PCM), Ogg, MP3 or FLAC, and "
                     "will not play.",
                     name);
  return is_whole || error_set(error, ERROR_INVALID_ARGUMENT,
                               "The sound %.300s is empty, damaged or cut short.", name);
}
