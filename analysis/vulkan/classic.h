/* Rewrites the commands that take their arguments in a structure, such as vkCmdBindDescriptorSets2, as the classic
 * commands that mean the same, so that nothing after this needs to know both forms. */
#pragma once

#include "analysis/reader/source.h"

/* A call whose stages belong to several bind points becomes a statement for each. A call that the classic command
 * cannot express, such as one with a pNext chain, stays as it is, and the tracker assumes the worst of it. Pointers to
 * the source's statements do not survive this. */
void vulkan_classic_rewrite(Source *source);
