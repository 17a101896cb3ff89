#include "dylfg/training.h"

#include "base/integers.h"

#include <stdlib.h>

/* Earlier transitions are added only until they have this many edges. Each costs a basis. */
enum { ENOUGH_EDGES = 32768 };

/* From tuning. A transition is drawn this often for each time that the next is, and less if it has
 * under FULL_LINKS links. The prior adds to the loss
 *
 *     PRIOR_WEIGHT |weights - start|^2 / (2 links transitions)
 *
 * since the links of one transition share its quirks. */
static const double EARLIER_SHARE = 0.7, FULL_LINKS = 64, PRIOR_WEIGHT = 50;

/* All of a lone snapshot's edges are asked for, and this share of them is hidden from the inputs.
 */
static const double HIDDEN_SHARE = 0.15;

static void choose_transitions(dylfg_training *training, int32_t fewest) {
    const contact_index *index = &training->history->index;
    int32_t end = index->steps_before[closed_snapshots(training->history->sequence)];
    int32_t first = end;
    for (int64_t edges = 0; first > 1 && end - first < MOST_TRANSITIONS &&
                            (end - first < fewest || edges < ENOUGH_EDGES);) {
        edges += index->graphs[--first]->arcs / 2;
    }
    for (int32_t step = first; step < end; step++) {
        training->transitions[training->count++].step = step;
    }
}

static dynemb_status hide_edges(snapshot *shown, const snapshot *graph, random_stream random) {
    keyed_item *pairs = memory_zeroed(graph->arcs / 2, sizeof *pairs);
    if (pairs == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    snapshot_to_pairs(graph, pairs);
    int64_t count = 0;
    for (int64_t i = 0; i < graph->arcs / 2; i++) {
        pairs[count] = pairs[i];
        count += random_unit(&random) >= HIDDEN_SHARE;
    }
    dynemb_status status = snapshot_from_pairs(shown, pairs, count);
    free(pairs);
    return status;
}

static dynemb_status imagine_transition(dylfg_training *training) {
    const dylfg_history *history = training->history;
    contact_source source = {
        .nodes = history->index.nodes, .count = 2, .snapshots = training->parts, .elapsed = 1};
    training->parts[1] = snapshot_share(history->index.graphs[0]);
    dynemb_status status = hide_edges(&training->parts[0], &training->parts[1],
                                      random_branch(random_seeded(history->options->seed), -2));
    if (status == DYNEMB_OK) {
        status = contacts_build(&training->split, &source);
    }
    if (status == DYNEMB_OK && training->split.steps == 2) {
        training->transitions[training->count++].step = 1;
    }
    return status;
}

dynemb_status training_open(dylfg_training *training, const dylfg_history *history,
                            int32_t fewest) {
    const dynemb_options *options = history->options;
    *training = (dylfg_training){.history = history};
    training->batch = link_batch_take(&training->pool, options, history->index.nodes);
    matrix start =
        matrix_take(&training->pool, dylfg_weights_in(NULL, options).flat.rows, FLAT_WIDTH);
    if (training->pool.failed) {
        return DYNEMB_NO_MEMORY;
    }
    training->start = dylfg_weights_in(start.data, options);
    dylfg_weights_start(&training->start, options);
    choose_transitions(training, fewest);
    return training->count == 0 && history->index.steps > 0 ? imagine_transition(training)
                                                            : DYNEMB_OK;
}

void training_close(dylfg_training *training) {
    for (int32_t i = 0; i < training->count; i++) {
        examples_release(&training->transitions[i].examples);
    }
    contacts_release(&training->split);
    snapshot_release(&training->parts[0]);
    snapshot_release(&training->parts[1]);
    pool_release(&training->pool);
    *training = (dylfg_training){0};
}

static const contact_index *index_of(const dylfg_training *training) {
    return training->split.steps > 0 ? &training->split : &training->history->index;
}

dynemb_status training_draw(dylfg_training *training, const node_inputs *inputs,
                            thread_team *team) {
    dynemb_status status = DYNEMB_OK;
    for (int32_t i = 0; i < training->count; i++) {
        transition *own = &training->transitions[i];
        if (!own->is_drawn && own->step == inputs->view.end &&
            inputs->view.index == index_of(training)) {
            examples_release(&own->examples);
            status = examples_draw(&own->examples, inputs, team);
            own->is_drawn = status == DYNEMB_OK;
        }
    }
    return status;
}

dynemb_status training_prepare(dylfg_training *training, int32_t end, thread_team *team,
                               int64_t *links) {
    const contact_index *index = index_of(training);
    int32_t steps = index == &training->split ? index->steps : index->steps_before[end];
    dynemb_status status = DYNEMB_OK;
    *links = 0;
    training->in_use = 0;
    for (int32_t i = 0; i < training->count && training->transitions[i].step < steps; i++) {
        transition *own = &training->transitions[training->in_use++];
        node_inputs inputs = {0};
        if (status == DYNEMB_OK && !own->is_drawn) {
            status = dylfg_inputs(&inputs, training->history, index, own->step, team);
            status = status == DYNEMB_OK ? training_draw(training, &inputs, team) : status;
        }
        inputs_release(&inputs);
        *links += own->examples.link_count;
    }
    return status;
}

/* One of the transitions in use that has a link. */
static const transition_examples *draw_transition(const dylfg_training *training,
                                                  random_stream *random) {
    const transition_examples *drawn = NULL;
    double total = 0;
    for (int32_t i = 0; i < training->in_use; i++) {
        const transition_examples *examples = &training->transitions[i].examples;
        double share = fmin(1, examples->link_count / FULL_LINKS) * pow(EARLIER_SHARE, -i);
        total += share;
        if (share > 0 && random_unit(random) * total <= share) {
            drawn = examples;
        }
    }
    return drawn;
}

double training_gradient(dylfg_training *training, const dylfg_weights *gradient,
                         const dylfg_weights *weights, random_stream random) {
    double links = 0;
    for (int32_t i = 0; i < training->in_use; i++) {
        links += training->transitions[i].examples.link_count;
    }
    double pull = PRIOR_WEIGHT / (links * training->in_use);
    double squares = 0;
    for (int64_t i = 0; i < matrix_size(weights->flat); i++) {
        real moved = weights->flat.data[i] - training->start.flat.data[i];
        gradient->flat.data[i] = (real)pull * moved;
        squares += moved * moved;
    }
    const transition_examples *examples = draw_transition(training, &random);
    return pull * squares / 2 + link_loss(gradient, training->batch, weights, examples, random);
}
