/* What the files of the Vulkan back end share. The layer has already made each submission a recording of its own and
 * given every object a name that is never used again; what is left is to make the calls portable and safe to replay. */
#pragma once

#include "common/model/vulkan_model.h"
#include "serializer/identity.h"

#define TYPE(name) (&vulkan_api.types[TYPE_##name])

/* Who has set an event; for one that is not set, only the host can. */
typedef enum Setter { SETTER_EARLIER_FRAME, SETTER_DEVICE, SETTER_HOST } Setter;

/* What the back end knows of an object: its Tracked.state. */
typedef struct Facts {
    Call *creation;
    /* Buffers and images */
    bool host_written, aliased, presented;
    /* Fences and semaphores, as of the call being lowered */
    bool timeline, signalled, observed;
    uint64_t base;           /* a timeline's value when the frame began, which a replay counts from */
    uint64_t promised, seen; /* its highest value that was submitted, and that the host has waited for */

    /* Query pools */
    bool queried;
    uint64_t first_query;
    /* Events, likewise */
    Setter setter;
} Facts;

Facts *facts_of(Capture *capture, Object *object);
/* The pCreateInfo of the call that made the object that this value names, or null. */
Value *creation_info(Capture *capture, const Value *handle);
/* CMD_name of the call's command under its core name. */
uint32_t core_command(const Call *call);
/* The structure of this type in the holder's chain, or null. */
Value *chained(const Value *holder, const Type *type);
/* 0 for what is not a list. */
uint32_t list_length(const Value *list);

/* Each of these is one pass over capture->calls. */
void vulkan_make_portable(Capture *capture);
void vulkan_place_resources(Capture *capture);
void vulkan_relocate_addresses(Capture *capture);
void vulkan_settle_events(Capture *capture);
void vulkan_order_waits(Capture *capture);
void vulkan_number_queries(Capture *capture);
void vulkan_type_clears(Capture *capture);
void vulkan_mark_passes(Capture *capture);
void vulkan_extract_shaders(Capture *capture);

bool vulkan_write_assembly(Capture *capture, const GPtrArray *shaders, const char *folder, GString *meson,
                           GError **error);
