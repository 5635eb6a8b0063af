/* Writes payloads (common/wire/record.h), and reads them back inside the hook. Any thread may call these. */
#pragma once

#include "capture/vulkan/base/dispatch.h"
#include "common/wire/record.h"

/* An empty writer, whose measure functions look objects up on this device. */
Writer payload_writer(LayerDevice *device);

typedef void HandleVisitor(uint64_t *handle, const Field *field, void *user);

/* Points the payload's pointers at its own tails, so that it can be read as the command's NAME_args (but for strings,
 * which become null), and visits each handle that is not null. The visitor may be null. Nothing may be stashed. */
void payload_link(const Command *command, void *payload, HandleVisitor *visitor, void *user);
/* The same, but it visits each device address that is not 0. */
void payload_visit_addresses(const Command *command, void *payload, HandleVisitor *visitor, void *user);
