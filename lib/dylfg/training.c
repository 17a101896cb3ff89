#include "dylfg/training.h"

#include "base/integers.h"

/* Earlier transitions are added only until they have this many edges. Each costs a basis. */
enum { ENOUGH_EDGES = 32768 };

/* From tuning. A transition is drawn this often for each time that the next is, and less if it has
 * under FULL_LINKS links. The prior adds PRIOR_WEIGHT |weights - start|^2 / (2 links) to the loss.
 */
static const double EARLIER_SHARE = 0.7, FULL_LINKS = 64, PRIOR_WEIGHT = 4;

/* Of a lone snapshot's edges, this share is hidden. As many others are both shown and asked for,
 * since nothing says how often pairs repeat. */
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

static dynemb_status split_edges(snapshot parts[2], const snapshot *graph, random_stream random) {
    memory_pool pool = {0};
    keyed_item *shown = pool_take(&pool, graph->arcs / 2, sizeof *shown);
    keyed_item *asked = pool_take(&pool, graph->arcs / 2, sizeof *asked);
    dynemb_status status = pool_status(&pool);
    int64_t shown_count = 0;
    int64_t asked_count = 0;
    if (status == DYNEMB_OK) {
        snapshot_to_pairs(graph, shown);
        for (int64_t i = 0; i < graph->arcs / 2; i++) {
            double lot = random_unit(&random);
            asked[asked_count] = shown[shown_count] = shown[i];
            shown_count += lot >= HIDDEN_SHARE;
            asked_count += lot < 2 * HIDDEN_SHARE;
        }
        status = snapshot_from_pairs(&parts[0], shown, shown_count);
    }
    if (status == DYNEMB_OK) {
        status = snapshot_from_pairs(&parts[1], asked, asked_count);
    }
    pool_release(&pool);
    return status;
}

static dynemb_status imagine_transition(dylfg_training *training) {
    const dylfg_history *history = training->history;
    contact_source source = {
        .nodes = history->index.nodes, .count = 2, .snapshots = training->parts, .elapsed = 1};
    dynemb_status status = split_edges(training->parts, history->index.graphs[0],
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
    double squares = 0;
    for (int64_t i = 0; i < matrix_size(weights->flat); i++) {
        real moved = weights->flat.data[i] - training->start.flat.data[i];
        gradient->flat.data[i] = (real)(PRIOR_WEIGHT / links) * moved;
        squares += moved * moved;
    }
    const transition_examples *examples = draw_transition(training, &random);
    return PRIOR_WEIGHT * squares / (2 * links) +
           link_loss(gradient, training->batch, weights, examples, random);
}
