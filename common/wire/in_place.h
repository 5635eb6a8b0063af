/* For files that the hook maps. Where a file system copies on write, blocks that are allocated do not keep a later
 * store from raising SIGBUS on a full disk, unless that is turned off. */
#pragma once

#include <linux/fs.h>
#include <sys/ioctl.h>

/* The file must still be empty. It may change errno. */
static inline void in_place_request(int file)
{
    int attributes = 0;
    if (ioctl(file, FS_IOC_GETFLAGS, &attributes) == 0)
        ioctl(file, FS_IOC_SETFLAGS, &(int){attributes | FS_NOCOW_FL});
}
