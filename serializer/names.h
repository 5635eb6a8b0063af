/* Identifiers and file names that are readable, distinct, and safe whatever the labels hold. */
#pragma once

#include "serializer/capture.h"

/* One name space. The names live in the capture's arena. */
typedef struct NameSpace {
    Arena *arena;
    GHashTable *taken; /* each name, and how many times it was asked for */
} NameSpace;

void names_init(NameSpace *names, Arena *arena);
void names_finish(NameSpace *names);
/* Claims `stem` + `ending`, or else puts `separator` and the first free number from 2 between them. */
const char *names_claim(NameSpace *names, const char *stem, const char *separator, const char *ending);
/* Claims an identifier made of the prefix and as much of the text as can stand in one. */
const char *names_claim_identifier(NameSpace *names, const char *prefix, const char *text);

/* Reserves what the harness uses, and gives each object that was reached its c_name. */
void names_assign(NameSpace *names, Capture *capture);
