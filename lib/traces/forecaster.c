#include "traces/state.h"

#include "base/integers.h"

#include <stdlib.h>

/* Of snapshots that were passed over; earlier ones would have little weight left. */
enum { MAX_LESSONS = 8 };

trace_forecaster *trace_forecaster_create(int64_t seed) {
    trace_forecaster *f = memory_zeroed(1, sizeof *f);
    if (f != NULL) {
        f->seed = seed;
    }
    return f;
}

trace_forecaster *trace_forecaster_copy(const trace_forecaster *original) {
    trace_forecaster *f = trace_forecaster_create(original->seed);
    if (f == NULL) {
        return NULL;
    }
    f->next_lesson = original->next_lesson;
    f->lessons = original->lessons;
    if (f->lessons > 0) {
        memcpy(f->heads, original->heads, sizeof f->heads);
    }
    if (traces_select(&f->past, &original->past, NULL) != DYNEMB_OK) {
        trace_forecaster_free(f);
        return NULL;
    }
    return f;
}

void trace_forecaster_free(trace_forecaster *f) {
    if (f == NULL) {
        return;
    }
    traces_release(&f->past);
    traces_release(&f->present);
    outlook_release(&f->view);
    free(f);
}

/* Replaces `history` with `from` and the snapshots that follow it, up to snapshots[end - 1]. */
static dynemb_status advance(pair_traces *history, const pair_traces *from,
                             const dynemb_sequence *sequence, int32_t end) {
    pair_traces next = {0};
    dynemb_status status = traces_extend(&next, from, sequence, end);
    traces_release(history);
    *history = next;
    return status;
}

static dynemb_status advance_present(trace_forecaster *f, const dynemb_sequence *sequence,
                                     int32_t end) {
    return advance(&f->present, f->present.end > f->past.end ? &f->present : &f->past, sequence,
                   end);
}

/* Takes the status of drawing the lesson, and releases it. */
static dynemb_status teach_heads(trace_forecaster *f, lesson *taught, dynemb_status status) {
    for (pair_kind kind = 0; status == DYNEMB_OK && kind < PAIR_KINDS; kind++) {
        status = trace_head_learn(&f->heads[kind], kind, &taught->examples[kind]);
    }
    lesson_release(taught);
    return status;
}

static dynemb_status take_lesson(trace_forecaster *f, const dynemb_sequence *sequence, int32_t t,
                                 matrix vectors, thread_team *team) {
    f->next_lesson = sequence->first + t + 1;
    dynemb_status status = advance_present(f, sequence, t);
    if (status != DYNEMB_OK || f->present.count == 0) {
        return status;
    }
    const snapshot *graph = &sequence->snapshots[t];
    outlook view = {0};
    keyed_item *links = memory_zeroed(graph->arcs / 2, sizeof *links);
    status = links == NULL ? DYNEMB_NO_MEMORY
                           : outlook_open(&view, &f->present, sequence->nodes,
                                          dynemb_nodes_count(sequence->nodes), vectors);
    if (status == DYNEMB_OK) {
        snapshot_to_pairs(graph, links);
        random_stream random = random_branch(random_seeded(f->seed), f->present.now);
        lesson drawn;
        status = lesson_draw(&drawn, &view, links, graph->arcs / 2, random, team);
        status = teach_heads(f, &drawn, status);
        f->lessons++;
    }
    outlook_release(&view);
    free(links);
    return status;
}

/* Learns from the last `most` snapshots before `end` that have edges and were passed over. */
static dynemb_status catch_up(trace_forecaster *f, const dynemb_sequence *sequence, int32_t end,
                              int32_t most, thread_team *team) {
    int32_t t = end;
    while (most > 0 && t > 0 && sequence->first + t > f->next_lesson) {
        most -= sequence->snapshots[--t].arcs > 0;
    }
    dynemb_status status = DYNEMB_OK;
    for (; status == DYNEMB_OK && t < end; t++) {
        if (sequence->snapshots[t].arcs > 0) {
            status = take_lesson(f, sequence, t, (matrix){0}, team);
        }
    }
    return status;
}

dynemb_status trace_forecaster_learn(trace_forecaster *f, const dynemb_sequence *sequence,
                                     int32_t t, matrix vectors, thread_team *team) {
    if (t >= closed_snapshots(sequence) || sequence->first + t < f->next_lesson ||
        sequence->snapshots[t].arcs == 0) {
        return DYNEMB_OK;
    }
    dynemb_status status = catch_up(f, sequence, t, MAX_LESSONS - 1, team);
    return status == DYNEMB_OK ? take_lesson(f, sequence, t, vectors, team) : status;
}

static dynemb_status open_view(trace_forecaster *f, const dynemb_sequence *sequence,
                               matrix vectors) {
    dynemb_status status = advance_present(f, sequence, sequence->count);
    return status != DYNEMB_OK ? status
                               : outlook_open(&f->view, &f->present, sequence->nodes,
                                              dynemb_nodes_count(sequence->nodes), vectors);
}

dynemb_status trace_forecaster_finish(trace_forecaster *f, const dynemb_sequence *sequence,
                                      int32_t keep_from, matrix vectors, thread_team *team) {
    dynemb_status status = catch_up(f, sequence, closed_snapshots(sequence), MAX_LESSONS, team);
    if (status == DYNEMB_OK) {
        status = advance(&f->past, &f->past, sequence, keep_from);
    }
    if (status == DYNEMB_OK) {
        status = open_view(f, sequence, vectors);
    }
    if (status == DYNEMB_OK && f->lessons == 0) {
        lesson imagined;
        status =
            lesson_imagine(&imagined, &f->present, sequence->nodes, random_seeded(f->seed), team);
        status = teach_heads(f, &imagined, status);
    }
    return status == DYNEMB_OK ? rank_by_appeal(f) : status;
}

void trace_forecaster_remove_nodes(trace_forecaster *f, const int32_t *renumbered) {
    traces_renumber(&f->past, renumbered);
}

void trace_forecaster_store(const trace_forecaster *f, archive *store) {
    archive_put_integer(store, "forecast.seed", f->seed);
    archive_put_integer(store, "forecast.next_lesson", f->next_lesson);
    archive_put_integer(store, "forecast.lessons", f->lessons);
    for (pair_kind kind = 0; kind < PAIR_KINDS; kind++) {
        trace_head_store(&f->heads[kind], kind, store);
    }
    traces_store(&f->past, store);
}

static void restore_parts(trace_forecaster *f, archive *store, const dynemb_sequence *sequence) {
    f->next_lesson = archive_get_integer(store, "forecast.next_lesson", 0,
                                         sequence->first + closed_snapshots(sequence));
    f->lessons = archive_get_integer(store, "forecast.lessons", 0, f->next_lesson);
    for (pair_kind kind = 0; kind < PAIR_KINDS; kind++) {
        trace_head_restore(&f->heads[kind], kind, store);
    }
    traces_restore(&f->past, store, sequence);
}

trace_forecaster *trace_forecaster_restore(archive *store, const dynemb_sequence *sequence,
                                           matrix vectors) {
    int64_t seed = archive_get_integer(store, "forecast.seed", INT64_MIN, INT64_MAX);
    if (store->status != DYNEMB_OK) {
        return NULL;
    }
    trace_forecaster *f = trace_forecaster_create(seed);
    if (f == NULL) {
        store->status = DYNEMB_NO_MEMORY;
        return NULL;
    }
    restore_parts(f, store, sequence);
    if (store->status == DYNEMB_OK) {
        store->status = open_view(f, sequence, vectors);
    }
    if (store->status == DYNEMB_OK) {
        store->status = rank_by_appeal(f);
    }
    if (store->status != DYNEMB_OK) {
        trace_forecaster_free(f);
        return NULL;
    }
    return f;
}
