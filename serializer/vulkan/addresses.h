/* Buffer device addresses in the program's data, which differ in a replay.
 *
 * The layer's notes say which words a shader can follow. Each is replaced with a stand-in address, chosen so that no
 * other word of the same data could be taken for one. So relocated() moves just those, though it goes by their values;
 * and they are the same from one run of the program to the next. */
#pragma once

#include "serializer/capture.h"

/* Passes each piece of data that holds an address through relocated(), and keeps the buffers that they point into.
 * Takes out the notes, and map_address() for every other buffer. */
void addresses_relocate(Capture *capture);
