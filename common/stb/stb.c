/* The functions of stb's PNG reader and writer, compiled once for frame2c and its tests. The hook does not link them.
 */
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#include <stb_image.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>
