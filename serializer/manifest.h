/* A project's manifest.json. */
#pragma once

#include "serializer/assets.h"

/* Writes manifest.json, as docs/format.md describes it. */
bool manifest_write(const Capture *capture, AssetTotals assets, const char *folder, GError **error);
