#include "file/bulk.h"

#include "base/integers.h"
#include "base/parallel.h"

#include <unistd.h>
#include <zlib.h>

/* A part takes far longer than starting a thread, and a few threads use all of memory's speed. */
enum { LEAST_PART_BYTES = 8 << 20, MAX_PARTS = 64, MAX_BULK_THREADS = 8 };

typedef struct {
    int64_t size, parts;
    const uint8_t *summed;
    uLong checksums[MAX_PARTS];
    uint8_t *filled;
    int file;
    off_t position;
    atomic_bool fell_short;
} bulk_job;

static int64_t part_start(const bulk_job *job, int64_t part) {
    return min64(job->size, part * divide_up(job->size, job->parts));
}

static int64_t part_size(const bulk_job *job, int64_t part) {
    return part_start(job, part + 1) - part_start(job, part);
}

static void for_each_part(bulk_job *job, parallel_task task) {
    job->parts = max64(1, min64(job->size / LEAST_PART_BYTES, MAX_PARTS));
    thread_team team;
    team_start(&team, job->parts > 1 ? min32(team_size_for(0), MAX_BULK_THREADS) : 1);
    team_for(&team, job->parts, task, job);
    team_stop(&team);
}

static void sum_part(void *context, int64_t part, int32_t worker) {
    (void)worker;
    bulk_job *job = context;
    job->checksums[part] =
        crc32_z(0, job->summed + part_start(job, part), (size_t)part_size(job, part));
}

uint32_t bulk_checksum(uint32_t earlier, const void *bytes, int64_t size) {
    bulk_job job = {.size = size, .summed = bytes};
    uLong checksum = earlier;
    if (size > 0) {
        for_each_part(&job, sum_part);
    }
    for (int64_t part = 0; part < job.parts; part++) {
        checksum = crc32_combine(checksum, job.checksums[part], part_size(&job, part));
    }
    return (uint32_t)checksum;
}

static void read_part(void *context, int64_t part, int32_t worker) {
    (void)worker;
    bulk_job *job = context;
    int64_t end = part_start(job, part + 1);
    for (int64_t next = part_start(job, part); next < end && !job->fell_short;) {
        ssize_t got =
            pread(job->file, job->filled + next, (size_t)(end - next), job->position + next);
        if (got <= 0) {
            job->fell_short = true;
        }
        next += got;
    }
}

int64_t bulk_read(int file, void *bytes, int64_t size) {
    bulk_job job = {
        .size = size, .filled = bytes, .file = file, .position = lseek(file, 0, SEEK_CUR)};
    if (job.position < 0 || size <= 0) {
        return 0;
    }
    for_each_part(&job, read_part);
    return !job.fell_short && lseek(file, size, SEEK_CUR) >= 0 ? size : 0;
}
