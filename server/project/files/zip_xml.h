/* Reads the XML files inside a zip archive that is in memory, as office documents are made. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

enum { ZIP_MOST_EXPANDED = 64 << 20 }; /* bytes, of all the files that are read from one archive */

typedef struct {
  void *archive;
  size_t expanded;
} ZipXml;

/* Names of elements and attributes come without their prefix. `text` is all that stood directly
 * before the closing tag. A visitor that fails fills the error, and that ends the reading. */
typedef struct {
  void *context;
  void (*open)(void *context, const char *name, const char **attributes);
  bool (*close)(void *context, const char *name, const char *text, Error *error); /* may be NULL */
} XmlVisitor;

bool zip_xml_open(ZipXml *zip, const Buffer *bytes); /* borrows them */
void zip_xml_close(ZipXml *zip);

bool zip_xml_has(ZipXml *zip, const char *path);
bool zip_xml_read(ZipXml *zip, const char *path, XmlVisitor visitor, Error *error);

/* "" where it is absent. */
const char *xml_attribute(const char **attributes, const char *name);
