#include "forecast/search_appeal.h"

/* What each decayed sum is worth, from the fastest. */
static const float WORTHS[RATES] = {0, 0, 0, 1, 1, 0.3F, 0.1F, 0.02F};

static const char *const NAMES[2] = {"search.favourites.0", "search.favourites.1"};

VECTORISED float node_appeal(const history *past, int32_t node, node_role role, double time) {
    const role_record *record = history_role(past, node, role);
    float sums[RATES];
    trace_sums_at(&record->events, past->rates, time, sums);
    float activity = 0;
#pragma omp simd reduction(+ : activity)
    for (int32_t k = 0; k < RATES; k++) {
        activity += WORTHS[k] * sums[k];
    }
    /* Events with the same few partners say little about strangers. */
    float variety = (float)record->partners / (1 + (float)record->events.count);
    float appeal = activity * sqrtf(variety);
    return appeal > 1e-6F ? fminf(appeal, 1e12F) : 1e-6F;
}

void favourites_choose(favourite_targets *favourites, const history *past) {
    for (int32_t side = 0; side < 2; side++) {
        ranked_pair heap[FAVOURITES];
        top_k best = {heap, 0, FAVOURITES};
        const int32_t *members = past->members[side].data;
        for (int64_t i = 0; i < past->members[side].count; i++) {
            float appeal = node_appeal(past, members[i], RECEIVER, past->newest);
            top_k_offer(&best, (ranked_pair){appeal, 0, members[i]});
        }
        favourites->counts[side] = best.count;
        for (int64_t i = 0; i < best.count; i++) {
            favourites->nodes[side][i] = heap[i].target;
        }
    }
}

void favourites_store(const favourite_targets *favourites, archive *store) {
    for (int32_t side = 0; side < 2; side++) {
        archive_put(store, NAMES[side], TENSOR_I32, favourites->counts[side], 1,
                    favourites->nodes[side]);
    }
}

void favourites_restore(favourite_targets *favourites, archive *store, int32_t nodes) {
    for (int32_t side = 0; side < 2; side++) {
        int64_t count = ANY_ROWS;
        const int32_t *stored = archive_get(store, NAMES[side], TENSOR_I32, &count, 1);
        bool is_sound = stored != NULL && count <= FAVOURITES;
        for (int64_t i = 0; is_sound && i < count; i++) {
            favourites->nodes[side][i] = stored[i];
            is_sound = stored[i] >= 0 && stored[i] < nodes;
        }
        favourites->counts[side] = archive_require(store, is_sound, NAMES[side]) ? count : 0;
    }
}
