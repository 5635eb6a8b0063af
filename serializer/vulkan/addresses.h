/* Buffer device addresses in the program's data, which differ in a replay. */
#pragma once

#include "serializer/capture.h"

/* Passes each piece of data that holds an address through relocated(), and keeps every buffer that has one. */
void addresses_relocate(Capture *capture);
