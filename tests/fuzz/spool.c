/* Any bytes as a spool: the reader takes them or refuses them. */
#include "serializer/load.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree uint8_t *aligned = g_memdup2(data, size);
    g_autoptr(GError) error = NULL;
    Capture capture = {0};
    bool loaded = load_bytes(&capture, aligned, size, &error);
    g_assert(loaded == !error);
    capture_finish(&capture);
    return 0;
}
