#include "capture/vulkan/objects/pools.h"

#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"
#include "capture/vulkan/objects/sync.h"

#include <stdlib.h>

/* A layout that a pool has made sets of. It holds one reference for them all. */
typedef struct PoolLayout {
    LayerSetLayout *layout;
    size_t set_count;
    LayerSet *spares; /* freed ones, whose memory the next sets take */
    struct PoolLayout *next;
} PoolLayout;

typedef struct LayerPool {
    LayerObject object;
    LayerSet *sets;    /* newest first */
    size_t spare_room; /* how many more it may keep */
    Map layouts;       /* by the layout's id */
    PoolLayout *layout_list;
    size_t sweep_at; /* the count of layouts at which the destroyed ones are next dropped */
} LayerPool;

static void drop_layouts(LayerPool *pool, bool all)
{
    for (PoolLayout **link = &pool->layout_list, *it; (it = *link);) {
        if (!all && (it->set_count || !it->layout->object.destroyed_at)) {
            link = &it->next;
            continue;
        }
        for (LayerSet *spare; (spare = it->spares); pool->spare_room++) {
            it->spares = spare->next;
            sets_delete(spare);
        }
        *link = it->next;
        map_remove(&pool->layouts, it->layout->object.id);
        objects_release(&it->layout->object);
        free(it);
    }
    pool->sweep_at = 2 * pool->layouts.count + 8;
}

static PoolLayout *use_layout(LayerPool *pool, LayerSetLayout *layout)
{
    PoolLayout *used = map_get(&pool->layouts, layout->object.id);
    if (used)
        return used;
    objects_escalate();
    if (pool->layouts.count >= pool->sweep_at)
        drop_layouts(pool, false);
    used = malloc(sizeof *used);
    if (!used || !map_put(&pool->layouts, layout->object.id, used)) {
        free(used);
        return NULL;
    }
    *used = (PoolLayout){.layout = layout, .next = pool->layout_list};
    objects_retain(&layout->object);
    return pool->layout_list = used;
}

static void free_set(LayerSet *set)
{
    LayerPool *pool = set->pool;
    LayerDevice *device = set->object.device;
    if (frame_has_made(&set->object) && !set->layout->host_only) {
        sync_record_use(device, set->reached);
        frame_record_ids(frame_tag(NULL, PHASE_FRAME), CMD_free_descriptor_set,
                         &(free_descriptor_set_args){ID(VkDescriptorSet, set)});
    }
    HandleSlot *slot = handles_slot(&device->objects[CLASS_VkDescriptorSet], set->object.handle);
    if (handles_value(slot) == set)
        handles_set(slot, NULL);
    *(set->previous ? &set->previous->next : &pool->sets) = set->next;
    if (set->next)
        set->next->previous = set->previous;
    PoolLayout *used = set->pool_layout;
    used->set_count--;
    if (pool->spare_room && sets_recycle(set)) {
        pool->spare_room--;
        set->next = used->spares;
        used->spares = set;
    } else {
        sets_delete(set);
    }
}

static void free_sets(LayerPool *pool)
{
    while (pool && pool->sets)
        free_set(pool->sets);
}

static void finish_pool(LayerObject *object)
{
    LayerPool *pool = (LayerPool *)object;
    free_sets(pool);
    drop_layouts(pool, true);
    map_finish(&pool->layouts);
}

void pools_create(const LayerCall *call)
{
    dispatch_forward(call, call->args);
    objects_lock();
    LayerPool *pool = lifetime_add_output(call, sizeof *pool);
    if (pool) {
        pool->object.finish = finish_pool;
        pool->spare_room = ((vkCreateDescriptorPool_args *)call->args)->pCreateInfo->maxSets;
    }
    objects_unlock();
}

void pools_reset(const LayerCall *call)
{
    const vkResetDescriptorPool_args *args = call->args;
    objects_share();
    free_sets(objects_find(call->device, CLASS_VkDescriptorPool, HANDLE(args->descriptorPool)));
    objects_unshare();
    dispatch_forward(call, call->args);
}

void pools_destroy(const LayerCall *call)
{
    objects_lock();
    objects_remove(lifetime_find_destroyed(call));
    objects_unlock();
    dispatch_forward(call, call->args);
}

static void record_allocation(LayerSet *set)
{
    if (set->layout->host_only)
        return;
    allocate_descriptor_set_args args = {ID(VkDescriptorSetLayout, set->layout), set->variable_count,
                                         ID(VkDescriptorSet, set)};
    frame_record_ids(frame_tag(&set->object, frame_has_made(&set->object) ? PHASE_FRAME : PHASE_CREATE),
                     CMD_allocate_descriptor_set, &args);
}

/* A capture may begin in either of the first two steps. False if memory is out. */
static bool add_set(LayerPool *pool, LayerSetLayout *layout, VkDescriptorSet handle, uint32_t variable_count)
{
    LayerDevice *device = pool->object.device;
    PoolLayout *used = use_layout(pool, layout);
    HandleSlot *slot = used ? objects_slot(&device->objects[CLASS_VkDescriptorSet], HANDLE(handle)) : NULL;
    if (!slot)
        return false;
    LayerSet *set = used->spares;
    if (set) {
        used->spares = set->next;
        pool->spare_room++;
    } else if (!(set = sets_new(layout, variable_count))) {
        return false;
    }
    used->set_count++;
    set->object.handle = HANDLE(handle);
    set->object.device = device;
    set->object.class_index = CLASS_VkDescriptorSet;
    set->pool = pool;
    set->pool_layout = used;
    set->next = pool->sets;
    if (set->next)
        set->next->previous = set;
    pool->sets = set;
    if (frame_is_open()) {
        set->object.id = objects_tick();
        record_allocation(set);
    }
    handles_set(slot, set);
    return true;
}

void pools_allocate_sets(const LayerCall *call)
{
    const vkAllocateDescriptorSets_args *args = call->args;
    const VkDescriptorSetAllocateInfo *info = args->pAllocateInfo;
    dispatch_forward(call, call->args);
    const VkDescriptorSetVariableDescriptorCountAllocateInfo *counts =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO);
    bool tracked = true;
    objects_share();
    LayerPool *pool = objects_find(call->device, CLASS_VkDescriptorPool, HANDLE(info->descriptorPool));
    for (uint32_t i = 0; pool && args->result == VK_SUCCESS && i < info->descriptorSetCount; i++) {
        LayerSetLayout *layout = objects_find(call->device, CLASS_VkDescriptorSetLayout, HANDLE(info->pSetLayouts[i]));
        if (layout)
            tracked &= add_set(pool, layout, args->pDescriptorSets[i],
                               counts && counts->descriptorSetCount ? counts->pDescriptorCounts[i] : 0);
    }
    if (!tracked) {
        objects_escalate();
        session_lost_track("Vulkan objects");
    }
    objects_unshare();
}

void pools_free_sets(const LayerCall *call)
{
    const vkFreeDescriptorSets_args *args = call->args;
    objects_share();
    for (uint32_t i = 0; i < args->descriptorSetCount; i++) {
        LayerSet *set = objects_find(call->device, CLASS_VkDescriptorSet, HANDLE(args->pDescriptorSets[i]));
        if (set && set->pool->object.handle == HANDLE(args->descriptorPool))
            free_set(set);
    }
    objects_unshare();
    dispatch_forward(call, call->args);
}

/* In the order of the pools' creation, and then of their own. */
static void visit_sets(void (*visitor)(LayerSet *set))
{
    for (LayerObject *object = objects_oldest(); object; object = object->newer) {
        LayerSet *set = object->finish == finish_pool ? ((LayerPool *)object)->sets : NULL;
        while (set && set->next)
            set = set->next;
        for (; set; set = set->previous)
            visitor(set);
    }
}

static void number_set(LayerSet *set)
{
    if (!set->object.id)
        set->object.id = objects_tick();
}

void pools_number_sets(void)
{
    visit_sets(number_set);
}

static void snapshot_set(LayerSet *set)
{
    record_allocation(set);
    lifetime_record_label(&set->object);
}

void pools_snapshot_sets(void)
{
    visit_sets(snapshot_set);
}
