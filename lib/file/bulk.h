/* Reading and summing many bytes. Past a few MB, each spreads over threads that end with the call.
 */
#ifndef DYNEMB_FILE_BULK_H
#define DYNEMB_FILE_BULK_H

#include <stdint.h>

/* zlib's CRC-32 of earlier bytes, which starts at 0, continued over these. */
uint32_t bulk_checksum(uint32_t earlier, const void *bytes, int64_t size);

/* Reads `size` bytes from the file's position, moves past them, and returns `size`. Returns 0 and
 * stays where it was if it cannot, as for a pipe or a shorter file, which plain reads then handle.
 */
int64_t bulk_read(int file, void *bytes, int64_t size);

#endif
