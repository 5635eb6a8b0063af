/* What ends a frame (--frame-end). frame2c chooses it, and the hook's backends ask for it. */
#pragma once

typedef enum Boundary { BOUNDARY_PRESENT, BOUNDARY_FLUSH, BOUNDARY_SUBMIT, BOUNDARY_EXIT, BOUNDARY_MARKER } Boundary;
