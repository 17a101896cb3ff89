#include "evaluate/event_rules.h"

event_rules event_rules_take(memory_pool *pool, const dynemb_sequence *sequence) {
    const timeline *line = &sequence->time;
    event_rules rules = {.rows = row_log_all(&sequence->log),
                         .nodes = dynemb_nodes_count(sequence->nodes),
                         .is_symmetric =
                             sequence->directed == NULL && !nodes_are_bipartite(sequence->nodes),
                         .window = timeline_boundary(line, 1) - timeline_boundary(line, 0)};
    rules.last_chained = pool_take(pool, rules.nodes, sizeof(int64_t));
    rules.last_sent = pool_take(pool, rules.nodes, sizeof(int64_t));
    rules.sent_before = pool_take(pool, 2 * rules.rows.count, sizeof(int64_t));
    rules.last_visit = pool_take(pool, rules.nodes, sizeof(int64_t));
    rules.visits = pool_take(pool, rules.nodes, sizeof(int64_t));
    return rules;
}

static int32_t node_at(const event_rules *rules, int64_t end) {
    const edge_row *row = &rules->rows.rows[end / 2];
    return end % 2 == 0 ? row->source : row->target;
}

/* How many ends of a row count as its source. */
static int64_t sending_ends(const event_rules *rules, int64_t row) {
    return rules->rows.rows[row].weight > 0 ? 1 + rules->is_symmetric : 0;
}

static void chain_through(event_rules *rules, double now) {
    for (; rules->chained < rules->rows.count && rules->rows.rows[rules->chained].time <= now;
         rules->chained++) {
        for (int64_t i = 0; i < sending_ends(rules, rules->chained); i++) {
            int64_t from = 2 * rules->chained + i;
            rules->sent_before[from] = rules->last_chained[node_at(rules, from)];
            rules->last_chained[node_at(rules, from)] = from + 1;
        }
    }
}

void event_rules_advance(event_rules *rules, int64_t row) {
    double now = rules->rows.rows[row].time;
    chain_through(rules, now);
    for (; rules->rows.rows[rules->seen].time < now; rules->seen++) {
        for (int64_t i = 0; i < sending_ends(rules, rules->seen); i++) {
            int64_t from = 2 * rules->seen + i;
            int32_t target = node_at(rules, from ^ 1);
            rules->last_sent[node_at(rules, from)] = from + 1;
            rules->last_visit[target] = from + 1;
            rules->visits[target]++;
        }
    }
    for (; rules->rows.rows[rules->aged].time < now - rules->window; rules->aged++) {
        for (int64_t i = 0; i < sending_ends(rules, rules->aged); i++) {
            rules->visits[node_at(rules, (2 * rules->aged + i) ^ 1)]--;
        }
    }
}

void event_rules_mark_present(const event_rules *rules, int32_t source, bool mark, bool *marks) {
    for (int64_t end = rules->last_chained[source]; end > 2 * rules->seen;
         end = rules->sent_before[end - 1]) {
        marks[node_at(rules, (end - 1) ^ 1)] = mark;
    }
}

/* More than any end's number, so that it outweighs one. */
static double beyond_ends(const event_rules *rules) {
    return (double)(2 * rules->rows.count + 1);
}

void event_rules_recency(const event_rules *rules, int32_t source, double *scores) {
    for (int32_t node = 0; node < rules->nodes; node++) {
        scores[node] = (double)rules->last_visit[node];
    }
    for (int64_t end = rules->last_sent[source]; end > 0; end = rules->sent_before[end - 1]) {
        double *score = &scores[node_at(rules, (end - 1) ^ 1)];
        *score = fmax(*score, beyond_ends(rules) + (double)end);
    }
}

void event_rules_popularity(const event_rules *rules, double *scores) {
    for (int32_t node = 0; node < rules->nodes; node++) {
        scores[node] =
            (double)rules->visits[node] + (double)rules->last_visit[node] / beyond_ends(rules);
    }
}
