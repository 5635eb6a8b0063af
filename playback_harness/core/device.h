/* The GPU that the frame was captured on, as manifest.json names it. A replay takes that one if it is there. */
#pragma once

#include <stdint.h>

/* The ids are those of PCI or Khronos; 0 where the API gives none. */
typedef struct {
    const char *name;
    uint32_t vendor_id, device_id;
} HarnessDeviceName;

typedef enum {
    HARNESS_OTHER_DEVICE,
    HARNESS_SAME_DEVICE, /* with another version of its driver */
    HARNESS_SAME_DRIVER, /* also any device, if the manifest is missing or names none */
} HarnessLikeness;

/* Mesa chooses its workarounds by the process's name, so the replay takes the program's. Call this before a driver is
 * loaded. */
void harness_device_take_program_name(void);

HarnessLikeness harness_device_likeness(HarnessDeviceName device);
/* Tells the user, unless this is the captured device. */
void harness_device_note_choice(HarnessDeviceName device);
