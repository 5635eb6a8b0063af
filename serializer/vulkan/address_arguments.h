/* Spells each device address in an argument or a structure as address_of() a buffer, by the layer's notes. A call with
 * one that points into no buffer is given a problem. */
#pragma once

#include "serializer/capture.h"

void address_arguments_name(Capture *capture);
