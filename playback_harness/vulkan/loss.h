/* Ends a replay whose device is lost, and names the submissions of src/ that had not been seen to finish. */
#pragma once

/* Call before commands_load(), and before any other module intercepts a command. */
void loss_track(void);
