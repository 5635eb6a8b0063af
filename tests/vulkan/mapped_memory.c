/* A program with a SIGSEGV handler of its own reads a file straight into mapped memory, and flushes what it wrote.
 * It also maps just part of an allocation for a moment, rewrites a buffer between two submissions, writes back the
 * bytes that were there before the device changed them, and reads what the device wrote. */
#include "tests/vulkan/kit/vulkan.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096, PART = 256 };

static KitBuffer from_file, briefly_mapped, source, copies[2], contested;
static volatile char *guarded;
static volatile sig_atomic_t faults;
static FILE *file;

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    if (info->si_addr != guarded)
        _exit(9);
    faults++;
    mprotect((void *)guarded, PAGE, PROT_READ | PROT_WRITE);
}

static void setup(void)
{
    KIT_CHECK(sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL) == 0);
    guarded = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    uint8_t bytes[4 * KIT_BYTES];
    kit_pattern(bytes, sizeof bytes, 1);
    file = tmpfile();
    KIT_CHECK(file && fwrite(bytes, sizeof bytes, 1, file) == 1 && fflush(file) == 0);

    from_file = kit_buffer(KIT_BYTES, 0, 2);
    briefly_mapped = kit_buffer(KIT_BYTES, 0, 3);
    vkUnmapMemory(kit.device, briefly_mapped.memory);
    source = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 4);
    for (int i = 0; i < 2; i++)
        copies[i] = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 5);
    contested = kit_buffer(KIT_BYTES, 0, 6);
}

static VkMappedMemoryRange range_of(KitBuffer buffer, VkDeviceSize offset, VkDeviceSize size)
{
    return (VkMappedMemoryRange){VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, NULL, buffer.memory, offset, size};
}

static void write_through_maps(int frame)
{
    KIT_CHECK(lseek(fileno(file), frame * 100, SEEK_SET) >= 0);
    KIT_CHECK(read(fileno(file), from_file.words, KIT_BYTES) == KIT_BYTES);
    VkMappedMemoryRange range = range_of(from_file, 0, VK_WHOLE_SIZE);
    KIT_VK(vkFlushMappedMemoryRanges(kit.device, 1, &range));

    void *part;
    range = range_of(briefly_mapped, frame % 4 * PART, PART);
    KIT_VK(vkMapMemory(kit.device, range.memory, range.offset, PART, 0, &part));
    kit_pattern(part, PART, 10 + frame);
    KIT_VK(vkFlushMappedMemoryRanges(kit.device, 1, &range));
    vkUnmapMemory(kit.device, range.memory);
}

static void take_turns(int frame)
{
    for (int i = 0; i < 2; i++) {
        kit_pattern(source.words, KIT_BYTES, 20 + 2 * frame + i);
        VkCommandBuffer commands = kit_start();
        vkCmdCopyBuffer(commands, source.buffer, copies[i].buffer, 1, &(VkBufferCopy){.size = KIT_BYTES});
        kit_barrier(commands);
        kit_run(commands);
    }

    uint32_t before[KIT_WORDS / 2];
    memcpy(before, contested.words, sizeof before);
    VkCommandBuffer commands = kit_start();
    kit_stir(commands, contested.set);
    kit_run(commands);
    VkMappedMemoryRange range = range_of(contested, 0, VK_WHOLE_SIZE);
    KIT_VK(vkInvalidateMappedMemoryRanges(kit.device, 1, &range));
    printf("the device wrote %08x\n", contested.words[KIT_WORDS - 1]);
    memcpy(contested.words, before, sizeof before);
}

static void draw(VkCommandBuffer commands, int frame)
{
    KIT_CHECK(mprotect((void *)guarded, PAGE, PROT_NONE) == 0);
    *guarded = 1;
    KIT_CHECK(faults == frame);

    kit_show_buffer(commands, 0, from_file.set);
    kit_show_buffer(commands, 1, briefly_mapped.set);
    kit_show_buffer(commands, 2, copies[0].set);
    kit_show_buffer(commands, 3, copies[1].set);
    kit_show_buffer(commands, 4, contested.set);
    take_turns(frame);
    write_through_maps(frame);
}

KIT_VULKAN_CASE(.setup = setup, .draw = draw)
