#include "capture/vulkan/objects/sparse.h"

/* A tile's number has its part, layer and level above its place in that level. */
enum { PLACE_BITS = 32, LEVEL_BITS = 6, LAYER_BITS = 20 };

/* The tiles of one level. */
typedef struct Grid {
    VkImageSubresource subresource;
    VkExtent3D texels, tile, tiles;
    uint64_t first;
} Grid;

static void finish_map(PageMap *map)
{
    spans_finish(&map->bound);
    spans_finish(&map->memory);
    spans_finish(&map->shift);
}

static void finish_sparse(LayerObject *object)
{
    LayerSparse *sparse = (LayerSparse *)object;
    if (sparse->memory.resources)
        memory_detach(sparse->memory.resources);
    finish_map(&sparse->bytes);
    finish_map(&sparse->tiles);
}

void sparse_add(LayerResource *resource, bool is_aliased)
{
    LayerDevice *device = resource->object.device;
    LayerSparse *sparse = objects_add(device, CLASS_VkDeviceMemory, (uintptr_t)resource, sizeof *sparse);
    if (!sparse)
        return;
    sparse->memory.object.finish = finish_sparse;
    sparse->memory.is_sparse = true;
    sparse->memory.has_foreign_pages = sparse->is_aliased = is_aliased;
    sparse->memory.properties = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    sparse->memory.size = resource->size;
    memory_attach(&sparse->memory, resource, 0);
    if (!image_of_resource(resource))
        return;
    VkImage image = (VkImage)resource->object.handle;
    sparse->part_count = MOST_SPARSE_PARTS;
    NEXT(device, vkGetImageMemoryRequirements)(device->handle, image, &sparse->needs);
    NEXT(device, vkGetImageSparseMemoryRequirements)(device->handle, image, &sparse->part_count, sparse->parts);
}

static uint32_t count_tiles(uint32_t texels, uint32_t side)
{
    return (texels + side - 1) / side;
}

static Grid grid_of(const LayerImage *image, uint32_t part, uint32_t layer, uint32_t level)
{
    const VkSparseImageFormatProperties *format = &sparse_of(&image->resource)->parts[part].formatProperties;
    VkExtent3D texels = image_extent(image, format->aspectMask, level), tile = format->imageGranularity;
    return (Grid){
        {format->aspectMask, level, layer},
        texels,
        tile,
        {count_tiles(texels.width, tile.width), count_tiles(texels.height, tile.height),
         count_tiles(texels.depth, tile.depth)},
        (((uint64_t)part << LAYER_BITS | layer) << LEVEL_BITS | level) << PLACE_BITS,
    };
}

/* False if the image has no such part. */
static bool find_grid(const SparseBind *bind, Grid *grid)
{
    const LayerSparse *sparse = sparse_of(bind->resource);
    VkImageSubresource named = bind->tiles->subresource;
    for (uint32_t part = 0; part < sparse->part_count; part++) {
        if (sparse->parts[part].formatProperties.aspectMask & named.aspectMask) {
            *grid = grid_of((LayerImage *)bind->resource, part, named.arrayLayer, named.mipLevel);
            return true;
        }
    }
    return false;
}

static VkExtent3D tiles_in(const Grid *grid, VkExtent3D texels)
{
    return (VkExtent3D){count_tiles(texels.width, grid->tile.width), count_tiles(texels.height, grid->tile.height),
                        count_tiles(texels.depth, grid->tile.depth)};
}

Range sparse_memory_range(const SparseBind *bind)
{
    if (bind->bytes)
        return (Range){bind->bytes->memoryOffset, bind->bytes->memoryOffset + bind->bytes->size};
    Grid grid;
    VkExtent3D count = find_grid(bind, &grid) ? tiles_in(&grid, bind->tiles->extent) : (VkExtent3D){0};
    VkDeviceSize size = sparse_of(bind->resource)->needs.alignment * count.width * count.height * count.depth;
    return (Range){bind->tiles->memoryOffset, bind->tiles->memoryOffset + size};
}

static void set_pages(PageMap *map, Range pages, VkDeviceMemory memory, uint64_t place)
{
    spans_set(&map->bound, pages, memory != VK_NULL_HANDLE);
    spans_set(&map->memory, pages, HANDLE(memory));
    spans_set(&map->shift, pages, memory ? place - pages.begin : 0);
}

static void apply_tiles(LayerSparse *sparse, const Grid *grid, const VkSparseImageMemoryBind *bind)
{
    VkExtent3D count = tiles_in(grid, bind->extent);
    uint64_t x = (uint32_t)bind->offset.x / grid->tile.width, y = (uint32_t)bind->offset.y / grid->tile.height,
             z = (uint32_t)bind->offset.z / grid->tile.depth, place = bind->memoryOffset / sparse->needs.alignment;
    for (uint32_t row = 0; row < count.height * count.depth; row++, place += count.width) {
        uint64_t first = grid->first +
                         ((z + row / count.height) * grid->tiles.height + y + row % count.height) * grid->tiles.width +
                         x;
        set_pages(&sparse->tiles, (Range){first, first + count.width}, bind->memory, place);
    }
}

void sparse_apply(const SparseBind *bind)
{
    LayerSparse *sparse = sparse_of(bind->resource);
    const VkSparseMemoryBind *bytes = bind->bytes;
    LayerMemory *memory = objects_find(bind->resource->object.device, CLASS_VkDeviceMemory,
                                       HANDLE(bytes ? bytes->memory : bind->tiles->memory));
    Grid grid;
    if (bytes && !(bytes->flags & VK_SPARSE_MEMORY_BIND_METADATA_BIT))
        set_pages(&sparse->bytes, (Range){bytes->resourceOffset, bytes->resourceOffset + bytes->size}, bytes->memory,
                  bytes->memoryOffset);
    else if (!bytes && find_grid(bind, &grid))
        apply_tiles(sparse, &grid, bind->tiles);
    if (!memory)
        return;
    memory->has_held_pages = true;
    sparse->memory.has_foreign_pages |=
        memory->properties & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT || memory->bind_count || memory->shared;
}

static void forget_pages(PageMap *map, uint64_t memory)
{
    EACH_SPAN (span, &map->memory, RANGE_EVERYTHING)
        if (span.value == memory)
            set_pages(map, span.range, VK_NULL_HANDLE, 0);
}

void sparse_forget_memory(const LayerMemory *memory)
{
    size_t cursor = 0;
    for (LayerSparse *it;
         memory->has_held_pages && (it = objects_next(memory->object.device, CLASS_VkDeviceMemory, &cursor));) {
        if (it->memory.is_sparse) {
            forget_pages(&it->bytes, memory->object.handle);
            forget_pages(&it->tiles, memory->object.handle);
        }
    }
}

static void visit_bytes(LayerResource *resource, uint32_t count, const VkSparseMemoryBind *binds,
                        SparseVisitor *visitor)
{
    for (uint32_t i = 0; sparse_of(resource) && i < count; i++)
        visitor(&(SparseBind){resource, .bytes = &binds[i]});
}

void sparse_visit_call(LayerDevice *device, const vkQueueBindSparse_args *args, SparseVisitor *visitor)
{
    for (uint32_t batch = 0; batch < args->bindInfoCount; batch++) {
        const VkBindSparseInfo *info = &args->pBindInfo[batch];
        for (uint32_t i = 0; i < info->bufferBindCount; i++) {
            const VkSparseBufferMemoryBindInfo *it = &info->pBufferBinds[i];
            visit_bytes(objects_find(device, CLASS_VkBuffer, HANDLE(it->buffer)), it->bindCount, it->pBinds, visitor);
        }
        for (uint32_t i = 0; i < info->imageOpaqueBindCount; i++) {
            const VkSparseImageOpaqueMemoryBindInfo *it = &info->pImageOpaqueBinds[i];
            visit_bytes(objects_find(device, CLASS_VkImage, HANDLE(it->image)), it->bindCount, it->pBinds, visitor);
        }
        for (uint32_t i = 0; i < info->imageBindCount; i++) {
            const VkSparseImageMemoryBindInfo *it = &info->pImageBinds[i];
            LayerResource *image = objects_find(device, CLASS_VkImage, HANDLE(it->image));
            for (uint32_t j = 0; sparse_of(image) && j < it->bindCount; j++)
                visitor(&(SparseBind){image, .tiles = &it->pBinds[j]});
        }
    }
}

static uint32_t least(uint64_t a, uint64_t b)
{
    return (uint32_t)(a < b ? a : b);
}

/* The largest box with which a run of tiles begins: whole rows, or a part of one. Returns its number of tiles. */
static uint64_t first_box(const LayerImage *image, Range run, VkSparseImageMemoryBind *box)
{
    uint64_t above = run.begin >> PLACE_BITS, place = (uint32_t)run.begin, length = run.end - run.begin;
    Grid grid = grid_of(image, (uint32_t)(above >> (LEVEL_BITS + LAYER_BITS)),
                        (above >> LEVEL_BITS) % (1U << LAYER_BITS), above % (1U << LEVEL_BITS));
    uint32_t x = place % grid.tiles.width, y = place / grid.tiles.width % grid.tiles.height,
             z = (uint32_t)(place / grid.tiles.width / grid.tiles.height);
    uint32_t columns = least(length, grid.tiles.width - x),
             rows = columns == grid.tiles.width ? least(length / columns, grid.tiles.height - y) : 1;
    x *= grid.tile.width;
    y *= grid.tile.height;
    z *= grid.tile.depth;
    box->subresource = grid.subresource;
    box->offset = (VkOffset3D){(int32_t)x, (int32_t)y, (int32_t)z};
    box->extent = (VkExtent3D){least((uint64_t)columns * grid.tile.width, grid.texels.width - x),
                               least((uint64_t)rows * grid.tile.height, grid.texels.height - y),
                               least(grid.tile.depth, grid.texels.depth - z)};
    return (uint64_t)columns * rows;
}

void sparse_visit_bound(LayerResource *resource, SparseVisitor *visitor)
{
    const LayerSparse *sparse = sparse_of(resource);
    const LayerImage *image = image_of_resource(resource);
    const PageMap *map = image ? &sparse->tiles : &sparse->bytes;
    EACH_SPAN (bound, &map->bound, RANGE_EVERYTHING) {
        for (Range left = bound.range; bound.value && !range_is_empty(left);) {
            Span memory = spans_first(&map->memory, left), shift = spans_first(&map->shift, memory.range);
            Range run = sparse->is_aliased ? shift.range : left;
            VkDeviceMemory handle = (VkDeviceMemory)(uintptr_t)memory.value;
            VkSparseMemoryBind bytes = {run.begin, run.end - run.begin, handle, run.begin + shift.value, 0};
            VkSparseImageMemoryBind tiles = {.memory = handle,
                                             .memoryOffset = bytes.memoryOffset * sparse->needs.alignment};
            left.begin += image ? first_box(image, run, &tiles) : bytes.size;
            visitor(&(SparseBind){resource, image ? NULL : &bytes, image ? &tiles : NULL});
        }
    }
}

Range sparse_tail(const LayerImage *image, const VkSparseImageMemoryRequirements *part, uint32_t layer)
{
    VkSparseImageFormatProperties format = part->formatProperties;
    if (part->imageMipTailFirstLod >= image->info.mipLevels || format.aspectMask & VK_IMAGE_ASPECT_METADATA_BIT)
        return (Range){0};
    VkDeviceSize begin =
        part->imageMipTailOffset +
        (format.flags & VK_SPARSE_IMAGE_FORMAT_SINGLE_MIPTAIL_BIT ? 0 : layer * part->imageMipTailStride);
    return (Range){begin, begin + part->imageMipTailSize};
}

bool sparse_is_all_bound(const LayerSparse *sparse)
{
    Span first = spans_first(&sparse->bytes.bound, (Range){0, sparse->needs.size});
    return first.value && first.range.end == sparse->needs.size;
}
