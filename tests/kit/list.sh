#!/bin/sh
# list.sh FOLDER SUFFIX: the names of the folder's files that end so, less the suffix. Meson has no wildcards.
find "$1" -maxdepth 1 -type f -name "*$2" -exec basename -a -s "$2" {} + | LC_ALL=C sort
