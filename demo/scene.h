/* What the demo draws, in the current context. */
#pragma once

void scene_create(void);
void scene_draw(float seconds);
