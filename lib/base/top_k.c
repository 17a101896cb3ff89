#include "base/top_k.h"

top_k top_k_take(memory_pool *pool, int64_t capacity) {
    return (top_k){pool_take(pool, capacity, sizeof(ranked_pair)), 0, capacity};
}

static bool is_worse(ranked_pair a, ranked_pair b) {
    if (a.score != b.score) {
        return a.score < b.score;
    }
    return a.source != b.source ? a.source > b.source : a.target > b.target;
}

/* Puts `pair` in the place of the top of a heap of `count`. */
static void replace_top(ranked_pair *heap, int64_t count, ranked_pair pair) {
    int64_t place = 0;
    for (int64_t child = 1; child < count; child = 2 * place + 1) {
        child += child + 1 < count && is_worse(heap[child + 1], heap[child]);
        if (!is_worse(heap[child], pair)) {
            break;
        }
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = pair;
}

void top_k_offer(top_k *best, ranked_pair pair) {
    if (best->count < best->capacity) {
        int64_t place = best->count++;
        for (; place > 0 && is_worse(pair, best->pairs[(place - 1) / 2]); place = (place - 1) / 2) {
            best->pairs[place] = best->pairs[(place - 1) / 2];
        }
        best->pairs[place] = pair;
    } else if (is_worse(best->pairs[0], pair)) {
        replace_top(best->pairs, best->count, pair);
    }
}

void top_k_absorb(top_k *best, top_k *other) {
    while (other->count > 0) {
        top_k_offer(best, other->pairs[--other->count]);
    }
}

void top_k_sort(top_k *best) {
    for (int64_t last = best->count - 1; last > 0; last--) {
        ranked_pair worst = best->pairs[0];
        replace_top(best->pairs, last, best->pairs[last]);
        best->pairs[last] = worst;
    }
}
